find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(PNG REQUIRED)
kerf_find_c_library(sodium sodium.h)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kerf_cli_tests ${sources})
kerf_light_test_defaults(kerf_cli_tests)
set_target_properties(kerf_cli_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(kerf_cli_tests PRIVATE ..)
target_compile_definitions(kerf_cli_tests PRIVATE
  KERF_CLI_DIR="$<TARGET_FILE_DIR:kerf_cli>"
  KERF_PLANT_FAULT="$<TARGET_FILE:plant_fault>"
  KERF_RANGE_COLLECTOR="$<TARGET_FILE:range_collector>"
  KERF_RELEASED_DIR="${PROJECT_SOURCE_DIR}/test/released"
  KERF_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
target_link_libraries(kerf_cli_tests PRIVATE kerf::io GTest::gtest_main nlohmann_json::nlohmann_json)
target_link_libraries(kerf_cli_tests PRIVATE PNG::PNG kerf_workloads nanoflann::nanoflann)
target_link_libraries(kerf_cli_tests PRIVATE pugixml::pugixml kerf_lettering kerf_sodium)
add_dependencies(kerf_cli_tests kerf_cli plant_fault range_collector)
add_test(NAME cli COMMAND kerf_cli_tests)
# They take longest, so they start first rather than run alone at the end.
set_tests_properties(cli PROPERTIES COST 1000)
