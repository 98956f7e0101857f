# Example alerts over Wadi's /metrics. Load them with `rule_files` in prometheus.yml, and suit the numbers to your routes.
groups:
  - name: wadi-routes
    rules:
      - alert: RouteFailing
        expr: wadi_route_recent_failures / wadi_route_recent_executions > 0.05 and wadi_route_recent_failures >= 5
        for: 2m
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.application }}/{{ $labels.route }} fails"
      - alert: RouteMissesSla
        expr: wadi_route_recent_sla_ratio < 0.95 and wadi_route_recent_executions >= 20
        for: 10m
        annotations:
          summary: "Only {{ $value | humanizePercentage }} of {{ $labels.application }}/{{ $labels.route }} is on time"
      - alert: ApplicationSilent
        expr: wadi_agents{status="LIVE"} == 0 and ignoring (status) wadi_agents{status="DEAD"} > 0
        annotations:
          summary: "{{ $labels.application }} in {{ $labels.environment }} has dead agents and no live one"
  - name: wadi-server
    rules:
      - alert: WadiFallsBehind
        expr: wadi_buffer_lag_seconds > 60 or wadi_buffer_records / wadi_buffer_capacity_records > 0.8
        for: 2m
        annotations:
          summary: Accepted records are not being stored; see `wadi status`
      - alert: WadiRejectsRecords
        expr: rate(wadi_rejects_total[10m]) > 0
        for: 15m
        annotations:
          summary: "Records of {{ $labels.feed }} are rejected as {{ $labels.reason }}; see the table `rejects`"
      - alert: WadiDiskFills
        expr: predict_linear(wadi_disk_free_bytes[6h], 86400) < wadi_disk_min_free_bytes
        for: 30m
        annotations:
          summary: At this rate, Wadi will refuse records within a day
      - alert: WadiSpoolDamaged
        expr: increase(wadi_spool_damaged_bytes_total[1h]) > 0
        annotations:
          summary: The disk has damaged records in the spool
      - alert: WadiConnectorDown
        expr: wadi_cdc_connector_up == 0
        for: 5m
        annotations:
          summary: "The connector {{ $labels.connector }} is not reading its source; see `wadi status`"
      - alert: WadiCopyMayBeWrong
        expr: wadi_cdc_table_healthy == 0
        annotations:
          summary: "{{ $labels.table }} of {{ $labels.connector }} is halted or needs a resync"
      - alert: WadiSlotKeepsLog
        expr: wadi_cdc_retained_wal_bytes > 10e9
        for: 15m
        annotations:
          summary: "PostgreSQL keeps over 10 GB of log for {{ $labels.connector }}"
