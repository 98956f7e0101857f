# What every folder compiles with. One precompiled header serves them all.
add_library(wadi_common INTERFACE)
target_include_directories(wadi_common INTERFACE "${CMAKE_SOURCE_DIR}/src" "${CMAKE_BINARY_DIR}/embedded")
target_compile_definitions(wadi_common INTERFACE WADI_VERSION="${PROJECT_VERSION}")
target_link_libraries(wadi_common INTERFACE Boost::json Boost::url fmt::fmt spdlog::spdlog simdjson::simdjson
                      absl::flat_hash_map absl::flat_hash_set absl::strings absl::time Threads::Threads
                      PkgConfig::prometheus)

# wadi_library(NAME dependency...) makes the library wadi_NAME from every source file below the current folder.
function(wadi_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(wadi_${name} STATIC ${sources})
  target_link_libraries(wadi_${name} PUBLIC wadi_common ${ARGN})
  if(name STREQUAL "base")
    target_precompile_headers(wadi_base PRIVATE <algorithm> <chrono> <condition_variable> <deque> <filesystem>
        <functional> <map> <memory> <mutex> <optional> <ranges> <set> <span> <string> <thread> <vector>
        <absl/container/flat_hash_map.h> <boost/json.hpp> <fmt/format.h> <spdlog/spdlog.h>)
  else()
    target_precompile_headers(wadi_${name} REUSE_FROM wadi_base)
  endif()
endfunction()

# wadi_embed(FILE...) turns each text file into a string literal, for `#include "folder/FILE.inc"`.
function(wadi_embed)
  foreach(name ${ARGN})
    set(path "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    file(RELATIVE_PATH relative "${CMAKE_SOURCE_DIR}/src" "${path}")
    file(READ "${path}" text)
    file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/embedded/${relative}.inc" CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
  endforeach()
endfunction()
