find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_executable(wadi-load connection.cpp freight.cpp main.cpp sender.cpp shop.cpp spans.cpp)
target_compile_features(wadi-load PRIVATE cxx_std_23)
target_link_libraries(wadi-load PRIVATE CLI11::CLI11 fmt::fmt Threads::Threads wadi_base)
set_target_properties(wadi-load PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
