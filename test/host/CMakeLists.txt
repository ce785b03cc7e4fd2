# kerf as a host meets it: through the shared library and its public headers alone.
kerf_public_tests(host)
# For the test of a context with two devices.
set_tests_properties(host PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread pthread")
