wadi_embed(api_types.yaml)
wadi_library(app wadi_access wadi_backup wadi_camel wadi_cdc wadi_cdr CLI11::CLI11)

add_executable(wadi main.cpp)
target_link_libraries(wadi PRIVATE wadi_app)
