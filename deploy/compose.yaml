# Wadi with a ClickHouse server, at https://127.0.0.1:8081. docs/install.md says how to start it.
services:
  wadi:
    build: { context: .., dockerfile: deploy/Dockerfile }
    image: wadi:local
    environment:
      WADI_CLICKHOUSE_URL: http://clickhouse:8123
      WADI_CLICKHOUSE_USER: wadi
      WADI_CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?choose one in deploy/.env}
      WADI_SERVER_TLS_CERT: /var/lib/wadi/chain.pem
      WADI_SERVER_TLS_KEY: /var/lib/wadi/key.pem
    ports: ["127.0.0.1:8081:8081"]
    volumes: ["wadi:/var/lib/wadi"]
    depends_on:
      certificate: { condition: service_completed_successfully }
      clickhouse: { condition: service_healthy }
    restart: unless-stopped
    stop_grace_period: 2m

  # Makes a self-signed certificate, unless the volume has one.
  certificate:
    build: { context: .., dockerfile: deploy/Dockerfile }
    entrypoint: [sh, -c]
    command:
      - >-
        test -e key.pem || openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 825
        -subj /CN=wadi -addext subjectAltName=DNS:localhost,DNS:wadi,IP:127.0.0.1 -keyout key.pem -out chain.pem
    volumes: ["wadi:/var/lib/wadi"]

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    environment:
      CLICKHOUSE_USER: wadi
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?choose one in deploy/.env}
    volumes: ["clickhouse:/var/lib/clickhouse"]
    ulimits:
      nofile: 262144
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8123/ping"]
      interval: 5s
      retries: 30
    restart: unless-stopped

volumes:
  wadi:
  clickhouse:
