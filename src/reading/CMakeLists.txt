wadi_library(reading wadi_clickhouse wadi_http)
