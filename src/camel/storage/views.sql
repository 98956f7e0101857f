-- The names that users query. Wadi replaces a view at start-up when its text here has changed.

CREATE VIEW executions AS
SELECT * FROM direct_executions
UNION ALL
SELECT * FROM tracked_executions FINAL;

-- Still RUNNING when their agent shut down, or died and did not come back.
CREATE VIEW abandoned_executions AS
SELECT start_time, identity, environment, application_id, route_id, instance_id, execution_id
FROM (
    SELECT start_time, identity, environment, application_id, route_id, instance_id, execution_id, server_received_at
    FROM tracked_executions FINAL
    WHERE finished = 0
) AS running
INNER JOIN (
    SELECT environment, application_id, instance_id, max(timestamp) AS gone_at
    FROM (
        SELECT environment, application_id, instance_id, timestamp, status,
               leadInFrame(event_type = 'RECOVERED') OVER (
                   PARTITION BY instance_id ORDER BY timestamp, batch, sequence ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING
               ) AS came_back
        FROM agent_events
    )
    WHERE status IN ('DEAD', 'SHUTDOWN') AND NOT came_back
    GROUP BY environment, application_id, instance_id
) AS agents USING (environment, application_id, instance_id)
WHERE least(start_time, server_received_at) <= gone_at;

-- An application's spans of one trace whose execution has not come, in the shape of an execution. Its steps are
-- in processor_executions, and `steps.id` is only there to be searched.
CREATE VIEW incomplete_executions AS
SELECT tenant_id, environment, application_id, any(span.instance_id) AS instance_id, '(unknown)' AS route_id,
       trace_id AS execution_id, '' AS exchange_id, trace_id AS correlation_id, trace_id, '' AS span_id,
       'INCOMPLETE' AS status, 2 AS finished, min(span.start_time) AS start_time,
       CAST(NULL, 'Nullable(DateTime64(3, \'UTC\'))') AS end_time, CAST(NULL, 'Nullable(Int64)') AS duration_ms,
       argMinIf(span.error_type, end_nanos, failed) AS error_type,
       argMinIf(span.error_message, end_nanos, failed) AS error_message,
       argMinIf(span.error_stack_trace, end_nanos, failed) AS error_stack_trace,
       '' AS input_body, '' AS output_body, anyMap(CAST(span.attributes, 'Map(String, String)')) AS attributes,
       CAST(map(), 'Map(String, String)') AS input_headers, input_headers AS output_headers,
       groupUniqArray(processor_id) AS `steps.id`, emptyArrayString() AS `steps.type`, emptyArrayString() AS `steps.status`,
       emptyArrayUInt32() AS `steps.seq`, emptyArrayUInt32() AS `steps.parent`, emptyArrayInt32() AS `steps.iteration`,
       emptyArrayInt32() AS `steps.offset`, emptyArrayUInt32() AS `steps.duration`,
       trace_key AS identity, max(span.server_received_at) AS server_received_at
FROM loose_spans AS span FINAL
WHERE NOT joined
GROUP BY tenant_id, environment, application_id, trace_id, trace_key;

CREATE VIEW processor_executions AS
SELECT tenant_id, environment, application_id, instance_id, route_id, execution_id,
       execution.start_time AS execution_start_time,
       step_seq AS seq,
       if(step_parent = 0, NULL, execution.`steps.seq`[step_parent]) AS parent_seq,
       step_id AS processor_id,
       step_type AS processor_type,
       step_status AS status,
       nullIf(step_iteration, -1) AS iteration,
       addMilliseconds(execution.start_time, nullIf(step_offset, -2147483648)) AS start_time,
       toInt64(nullIf(step_duration, 4294967295)) AS duration_ms,
       addMilliseconds(start_time, duration_ms) AS end_time,
       identity, place, execution.finished AS finished, server_received_at
FROM executions AS execution
ARRAY JOIN `steps.seq` AS step_seq, `steps.parent` AS step_parent, `steps.id` AS step_id, `steps.type` AS step_type,
           `steps.status` AS step_status, `steps.iteration` AS step_iteration, `steps.offset` AS step_offset,
           `steps.duration` AS step_duration, arrayEnumerate(`steps.seq`) AS place
UNION ALL
SELECT tenant_id, environment, application_id, instance_id, route_id, execution_id, start_time,
       place, nullIf(parent, 0), processor_id, processor_type, status, NULL,
       addMilliseconds(start_time, nullIf(step_offset, -2147483648)) AS step_start,
       toInt64(nullIf(step_duration, 4294967295)) AS duration_ms, addMilliseconds(step_start, duration_ms),
       identity, place, 1, server_received_at
FROM late_steps
UNION ALL
SELECT tenant_id, environment, application_id, instance_id, '(unknown)', trace_id, start_time,
       0, NULL, processor_id, processor_type, CAST(2 + failed, 'Enum8(\'RUNNING\' = 1, \'COMPLETED\' = 2, \'FAILED\' = 3)'),
       NULL, start_time,
       if(end_nanos = 0, NULL, intDiv(greatest(end_nanos, start_nanos), 1000000) - intDiv(start_nanos, 1000000)) AS duration_ms,
       addMilliseconds(start_time, duration_ms), trace_key, 0, 2, server_received_at
FROM loose_spans FINAL
WHERE NOT joined;

-- Like any AggregatingMergeTree, these may have several rows for a key, which a query sums. Merging them here would
-- cost far more than that query.
CREATE VIEW stats_1m_all AS
SELECT tenant_id, environment, time AS minute,
       total_count, failed_count, running_count, duration_count, duration_sum, duration_max, durations
FROM execution_sums
WHERE per_route = 0 AND span_seconds = 60;

CREATE VIEW stats_1m_app AS
SELECT tenant_id, environment, application_id, time AS minute,
       total_count, failed_count, running_count, duration_count, duration_sum, duration_max, durations
FROM execution_sums
WHERE per_route = 0 AND span_seconds = 60;

CREATE VIEW stats_1m_route AS
SELECT tenant_id, environment, application_id, route_id, time AS minute,
       total_count, failed_count, running_count, duration_count, duration_sum, duration_max, durations
FROM execution_sums
WHERE per_route = 1 AND span_seconds = 60;

CREATE VIEW stats_1m_processor AS
SELECT tenant_id, environment, application_id, processor_type, time AS minute,
       total_count, failed_count, running_count, duration_count, duration_sum, duration_max, durations
FROM step_sums
WHERE span_seconds = 60;

CREATE VIEW stats_1m_processor_detail AS
SELECT tenant_id, environment, application_id, route_id, processor_id, processor_type, time AS minute,
       total_count, failed_count, running_count, duration_count, duration_sum, duration_max, durations
FROM step_sums
WHERE span_seconds = 60;

CREATE VIEW route_catalog AS
SELECT tenant_id, environment, application_id, route_id, min(first_seen) AS first_seen, max(last_seen) AS last_seen
FROM route_sightings
GROUP BY tenant_id, environment, application_id, route_id;

CREATE VIEW route_diagrams AS
SELECT tenant_id, environment, application_id, route_id, content_hash, definition, server_received_at
FROM (
    SELECT tenant_id, environment, application_id, route_id, content_hash, min(server_received_at) AS server_received_at
    FROM diagram_uses
    GROUP BY tenant_id, environment, application_id, route_id, content_hash
) AS uses
INNER JOIN (SELECT content_hash, definition FROM diagram_definitions FINAL) AS definitions USING content_hash;
