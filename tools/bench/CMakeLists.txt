find_package(Threads REQUIRED)

# The generated scenes, for benchmarks and tests: #include "bench/workloads.hpp".
add_library(kerf_workloads STATIC plant.cpp tubes.cpp turned_parts.cpp workloads.cpp)
kerf_target_defaults(kerf_workloads)
target_include_directories(kerf_workloads
  PUBLIC "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/tools")
target_link_libraries(kerf_workloads PUBLIC Threads::Threads)

if(KERF_BUILD_TOOLS)
  find_package(benchmark REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(spdlog REQUIRED)

  # The runner and kerf's rows, behind `kerf bench` and kerf-peers.
  file(GLOB suite CONFIGURE_DEPENDS suite/*.cpp)
  add_library(kerf_bench STATIC
    bench.cpp catalog.cpp point_checks.cpp ray_checks.cpp report.cpp run.cpp timer.cpp ${suite})
  kerf_target_defaults(kerf_bench)
  target_link_libraries(kerf_bench
    PUBLIC kerf::kerf kerf_operations kerf_workloads
    PRIVATE kerf::io benchmark::benchmark nlohmann_json::nlohmann_json spdlog::spdlog)

  add_executable(kerf_demo_input demo_input.cpp)
  kerf_program_defaults(kerf_demo_input)
  target_include_directories(kerf_demo_input PRIVATE "${PROJECT_SOURCE_DIR}/lib")
  target_link_libraries(kerf_demo_input PRIVATE kerf::io kerf_workloads)
  set_target_properties(kerf_demo_input PROPERTIES OUTPUT_NAME kerf-demo-input)

  # Peak memory is that of a process, so this benchmark is a program of its own.
  if(UNIX AND KERF_BUILD_TESTS)
    find_package(FastFloat REQUIRED)
    add_executable(kerf_loading loading.cpp)
    kerf_target_defaults(kerf_loading)
    target_link_libraries(kerf_loading PRIVATE FastFloat::fast_float kerf::io kerf_workloads)
    set_target_properties(kerf_loading PROPERTIES
      OUTPUT_NAME kerf-loading
      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  endif()

  if(KERF_BUILD_PEERS)
    add_subdirectory(peers)
  endif()
endif()
