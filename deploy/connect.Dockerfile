# Kafka Connect with Debezium's PostgreSQL connector, in the versions that Wadi's tests run.
FROM maven:3-eclipse-temurin-17 AS plugin
RUN mvn -B -q dependency:copy -DoutputDirectory=/download \
      -Dartifact=io.debezium:debezium-connector-postgres:3.6.1.Final:tar.gz:plugin \
    && mkdir /plugins && tar -xzf /download/*.tar.gz -C /plugins

FROM apache/kafka:4.1.2
COPY --from=plugin /plugins /opt/plugins
COPY sample/connect.properties /opt/connect.properties
CMD ["/opt/kafka/bin/connect-distributed.sh", "/opt/connect.properties"]
