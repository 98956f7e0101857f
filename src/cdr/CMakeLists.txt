wadi_embed(api_types.yaml files/profiles/asterisk.yaml files/profiles/freeswitch.yaml)
wadi_library(cdr wadi_landing wadi_reading wadi_kafka phonenumber PkgConfig::zlib)
