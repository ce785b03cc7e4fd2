# A program of its own, since it writes its files with Open CASCADE.
find_library(KERF_TKBO_LIBRARY TKBO REQUIRED)
add_executable(kerf_step_tests sections_test.cpp step_test.cpp)
kerf_light_test_defaults(kerf_step_tests)
target_include_directories(kerf_step_tests PRIVATE ..)
target_compile_definitions(kerf_step_tests PRIVATE KERF_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
target_link_libraries(kerf_step_tests PRIVATE kerf::io kerf_occt "${KERF_TKBO_LIBRARY}" GTest::gtest_main)
add_test(NAME step COMMAND kerf_step_tests)
