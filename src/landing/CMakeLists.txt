wadi_library(landing wadi_clickhouse wadi_http)
