"""Change data capture, through Kafka and directly from PostgreSQL."""
