# kerf as a host meets it: through the shared library and its public headers alone.
kerf_public_tests(host)
# For the test of a context with two devices.
set_tests_properties(host PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread pthread")

find_package(Eigen3 REQUIRED NO_MODULE)
target_link_libraries(kerf_host_tests PRIVATE Eigen3::Eigen)
