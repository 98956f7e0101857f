wadi_library(http wadi_base yaml-cpp OpenSSL::SSL)
