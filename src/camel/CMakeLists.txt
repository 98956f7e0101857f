wadi_embed(api_types.yaml storage/views.sql demo/shop.yaml)
wadi_library(camel wadi_landing wadi_reading)
