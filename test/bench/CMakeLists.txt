add_executable(kerf_bench_tests run_test.cpp)
kerf_light_test_defaults(kerf_bench_tests)
target_link_libraries(kerf_bench_tests PRIVATE kerf_bench GTest::gtest_main)
add_test(NAME bench COMMAND kerf_bench_tests)
