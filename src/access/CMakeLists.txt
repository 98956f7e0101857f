wadi_embed(api_types.yaml)
wadi_library(access wadi_landing OpenSSL::Crypto)
