# The C API, through the shared library. test/install compiles it as C.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
find_package(OpenCL REQUIRED)
add_executable(kerf_c_tests ${sources})
kerf_target_defaults(kerf_c_tests)
target_include_directories(kerf_c_tests PRIVATE ..)
target_link_libraries(kerf_c_tests PRIVATE kerf::kerf OpenCL::OpenCL GTest::gtest_main)
add_test(NAME c COMMAND kerf_c_tests)
