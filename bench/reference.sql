-- The reference design. Values that start with a dollar sign come from the workload's shape in reference.py.

CREATE DATABASE IF NOT EXISTS reference;

CREATE TABLE IF NOT EXISTS reference.executions (
    executionId     String,
    exchangeId      String,
    correlationId   String,
    applicationId   LowCardinality(String),
    instanceId      LowCardinality(String),
    routeId         LowCardinality(String),
    status          LowCardinality(String),
    startTime       DateTime64(3, 'UTC'),
    durationMs      Nullable(Int64),
    errorType       String,
    errorMessage    String,
    errorStackTrace String,
    attributes      Map(String, String),
    inputHeaders    Map(String, String),
    inputBody       String
)
ENGINE = ReplacingMergeTree
PARTITION BY toYYYYMMDD(startTime)
ORDER BY (instanceId, status, startTime, executionId);

CREATE TABLE IF NOT EXISTS reference.steps (
    executionId   String,
    applicationId LowCardinality(String),
    routeId       LowCardinality(String),
    $step_columns
)
ENGINE = MergeTree
PARTITION BY toYYYYMMDD(startTime)
ORDER BY (startTime, executionId);

CREATE TABLE IF NOT EXISTS reference.incoming AS reference.executions ENGINE = Null;

ALTER TABLE reference.incoming ADD COLUMN IF NOT EXISTS processors $processors_type;

CREATE MATERIALIZED VIEW IF NOT EXISTS reference.to_executions TO reference.executions AS
SELECT * EXCEPT processors FROM reference.incoming;

CREATE MATERIALIZED VIEW IF NOT EXISTS reference.to_steps TO reference.steps AS
SELECT executionId, applicationId, routeId, $step_values
FROM reference.incoming
ARRAY JOIN $all_steps AS step
