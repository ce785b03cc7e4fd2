# What kerf does to the process that embeds it. A driver starts once in a process, so each test has
# one of its own. This program does not link OpenCL.
add_executable(kerf_guest_tests guest_test.cpp)
kerf_light_test_defaults(kerf_guest_tests)
target_include_directories(kerf_guest_tests PRIVATE ..)
target_link_libraries(kerf_guest_tests PRIVATE kerf::kerf kerf::io GTest::gtest_main)
add_test(NAME guest COMMAND kerf_guest_tests)
