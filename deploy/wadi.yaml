# Wadi's settings; `wadi settings` lists them all. Restart the service after a change.
data-dir: /var/lib/wadi/data

server:
  # Any other address needs a token, and TLS or `tls-proxy: true`.
  listen: 127.0.0.1:8081
  # tls-cert: /etc/wadi/chain.pem
  # tls-key: /etc/wadi/key.pem

# Without this, ClickHouse is embedded.
# clickhouse:
#   url: https://clickhouse.example.com:8443
#   user: wadi
#   password: ...
