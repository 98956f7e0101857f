wadi_embed(api_types.yaml postgres/catalog.sql)
wadi_library(cdc wadi_landing wadi_kafka PkgConfig::pq PkgConfig::mariadb ${freetds_library})
