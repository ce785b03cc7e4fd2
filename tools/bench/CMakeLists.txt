find_package(Threads REQUIRED)

# The generated scenes, for benchmarks and tests: #include "bench/workloads.hpp".
add_library(kerf_workloads STATIC workloads.cpp)
kerf_target_defaults(kerf_workloads)
target_include_directories(kerf_workloads
  PUBLIC "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/tools")
target_link_libraries(kerf_workloads PUBLIC Threads::Threads)
