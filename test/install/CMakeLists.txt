# An outside project that uses kerf: an installed copy, or with -DKERF_GIT_URL a fetched one.
cmake_minimum_required(VERSION 3.21)
project(outside LANGUAGES C CXX)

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

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Werror)

add_executable(outside outside.cpp)
target_link_libraries(outside PRIVATE kerf::kerf kerf::io)

add_executable(plain plain.c)
target_link_libraries(plain PRIVATE kerf::kerf)

add_executable(operations operations.cpp)
target_link_libraries(operations PRIVATE kerf::kerf)

if(WIN32)
  add_executable(code_page code_page.cpp)
  target_link_libraries(code_page PRIVATE kerf::kerf kerf::io)
  return()
endif()

add_library(plugin MODULE plain.c)
target_compile_definitions(plugin PRIVATE PLUGIN)
target_link_libraries(plugin PRIVATE kerf::kerf)
add_executable(plugin_host plugin_host.c)
target_compile_definitions(plugin_host PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})

find_package(OpenCL REQUIRED)
add_executable(own_opencl own_opencl.cpp)
target_link_libraries(own_opencl PRIVATE kerf::kerf OpenCL::OpenCL)
