# The C API, through the shared library. test/install compiles it as C.
kerf_public_tests(c)
