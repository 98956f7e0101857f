wadi_library(backup wadi_clickhouse wadi_http)
