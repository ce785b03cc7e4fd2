find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kerf_io_tests ${sources})
kerf_light_test_defaults(kerf_io_tests)
set_target_properties(kerf_io_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(kerf_io_tests PRIVATE KERF_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
target_link_libraries(kerf_io_tests PRIVATE kerf::io GTest::gtest_main TIFF::TIFF ZLIB::ZLIB)
add_test(NAME io COMMAND kerf_io_tests)

# A locale with decimal commas, where the system has its source.
find_program(KERF_LOCALEDEF localedef)
if(KERF_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(OUTPUT de_DE/LC_NUMERIC
    COMMAND "${KERF_LOCALEDEF}" -i de_DE -f ISO-8859-1 ./de_DE VERBATIM)
  target_sources(kerf_io_tests PRIVATE de_DE/LC_NUMERIC)
  set_tests_properties(io PROPERTIES ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR}")
endif()

if(TARGET kerf_step)
  add_subdirectory(step)
endif()
