export const EXAMPLES = {
  "Busiest routes": `SELECT application_id, route_id, count() AS executions, countIf(status = 'FAILED') AS failed
FROM executions
WHERE start_time > now() - INTERVAL 1 DAY
GROUP BY application_id, route_id
ORDER BY executions DESC`,
  "Slowest steps": `SELECT route_id, processor_id, count() AS runs, round(avg(duration_ms), 1) AS average_ms
FROM processor_executions
WHERE start_time > now() - INTERVAL 1 HOUR
GROUP BY route_id, processor_id
ORDER BY average_ms DESC
LIMIT 20`,
  "Latest failures": `SELECT start_time, route_id, execution_id, error_message
FROM executions
WHERE status = 'FAILED'
ORDER BY start_time DESC
LIMIT 50`,
  Tables: "SHOW TABLES",
  Columns: "DESCRIBE executions",
};
