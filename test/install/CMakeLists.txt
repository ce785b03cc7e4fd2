# An outside project that uses kerf: an installed copy, or with -DKERF_GIT_URL a fetched one.
cmake_minimum_required(VERSION 3.21)
project(outside LANGUAGES CXX)

if(KERF_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(kerf GIT_REPOSITORY "${KERF_GIT_URL}" GIT_TAG "${KERF_GIT_TAG}")
  FetchContent_MakeAvailable(kerf)
  foreach(target kerf_cli kerf_workloads)
    if(TARGET ${target})
      message(FATAL_ERROR "A fetched kerf should build only its libraries, but has ${target}")
    endif()
  endforeach()
else()
  find_package(kerf 0.1 REQUIRED)
endif()

add_executable(outside outside.cpp)
set_target_properties(outside PROPERTIES
  CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
target_compile_options(outside PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Werror)
target_link_libraries(outside PRIVATE kerf::kerf kerf::io)
