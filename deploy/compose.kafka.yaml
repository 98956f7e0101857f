# Adds Kafka, Connect with Debezium, and a sample PostgreSQL to compose.yaml. Kafka and Connect have no credentials, so
# their ports are not published.
services:
  wadi:
    environment:
      WADI_KAFKA_BROKERS: kafka:9092
      WADI_KAFKA_CONNECT_URL: http://connect:8083
      WADI_CONNECTORS_DIR: /etc/wadi/connectors
      SHOP_PASSWORD: ${SHOP_PASSWORD:?choose one in deploy/.env}
    volumes: ["./sample/connectors:/etc/wadi/connectors:ro"]

  kafka:
    image: apache/kafka:4.1.2
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped

  connect:
    build: { context: ., dockerfile: connect.Dockerfile }
    depends_on: [kafka]
    restart: unless-stopped

  postgres:
    image: postgres:15
    command: [postgres, -c, wal_level=logical, -c, max_slot_wal_keep_size=10GB]
    environment:
      POSTGRES_DB: shop
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one in deploy/.env}
      SHOP_PASSWORD: ${SHOP_PASSWORD:?choose one in deploy/.env}
    ports: ["127.0.0.1:5432:5432"]
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./sample/shop.sql:/docker-entrypoint-initdb.d/shop.sql:ro
    restart: unless-stopped

volumes:
  kafka:
  postgres:
