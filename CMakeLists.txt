cmake_minimum_required(VERSION 3.21)
project(kerf VERSION 0.1.0 DESCRIPTION "Geometry queries on OpenCL" LANGUAGES CXX)

option(KERF_BUILD_TOOLS "Build the kerf command" ${PROJECT_IS_TOP_LEVEL})
option(KERF_BUILD_TESTS "Build the tests and the manual's examples" OFF)
option(KERF_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(GNUInstallDirs)
include(tools/cmake/target_defaults.cmake)
include(tools/cmake/embed_kernels.cmake)

add_subdirectory(lib)
if(KERF_BUILD_TOOLS OR KERF_BUILD_TESTS)
  add_subdirectory(tools/bench)
endif()
if(KERF_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
