wadi_library(base PkgConfig::deflate PkgConfig::zstd OpenSSL::Crypto CURL::libcurl)
