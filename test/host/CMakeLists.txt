# kerf as a host meets it: through the shared library and its public headers alone.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
find_package(OpenCL REQUIRED)
add_executable(kerf_host_tests ${sources})
kerf_target_defaults(kerf_host_tests)
target_include_directories(kerf_host_tests PRIVATE ..)
target_link_libraries(kerf_host_tests PRIVATE kerf::kerf OpenCL::OpenCL GTest::gtest_main)
add_test(NAME host COMMAND kerf_host_tests)
# For the test of a context with two devices.
set_tests_properties(host PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread pthread")
