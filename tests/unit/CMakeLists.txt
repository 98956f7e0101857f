find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(wadi-unit-tests ${sources})
target_link_libraries(wadi-unit-tests PRIVATE wadi_app GTest::gtest_main GTest::gmock rapidcheck)
target_precompile_headers(wadi-unit-tests REUSE_FROM wadi_base)
