wadi_embed(embedded_config.xml)
wadi_library(clickhouse wadi_base chdb)
target_link_directories(wadi_clickhouse PUBLIC "${CMAKE_BINARY_DIR}/lib")
