find_package(CLI11 REQUIRED)
find_package(embree REQUIRED)
find_package(fcl REQUIRED)
find_package(nanoflann REQUIRED)
find_package(TBB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kerf_peers ${sources})
kerf_program_defaults(kerf_peers)
target_compile_definitions(kerf_peers PRIVATE KERF_EMBREE_MAJOR=${embree_VERSION_MAJOR})
target_link_libraries(kerf_peers
  PRIVATE kerf::io kerf_bench CLI11::CLI11 embree fcl nanoflann::nanoflann TBB::tbb)
set_target_properties(kerf_peers PROPERTIES
  OUTPUT_NAME kerf-peers
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
