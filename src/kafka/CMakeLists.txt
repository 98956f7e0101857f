wadi_library(kafka wadi_landing PkgConfig::rdkafka)
