# The module kerf._core, and the whole package in python/kerf of the build folder.

if(NOT KERF_BUILD_TOOLS)
  message(FATAL_ERROR "KERF_BUILD_PYTHON needs KERF_BUILD_TOOLS, whose painter draws its pictures.")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package "${PROJECT_BINARY_DIR}/python/kerf")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(kerf_python NB_SUPPRESS_WARNINGS ${sources})
kerf_target_defaults(kerf_python)
target_include_directories(kerf_python PRIVATE ..)
target_link_libraries(kerf_python PRIVATE kerf::kerf kerf::io kerf_picture)
set_target_properties(kerf_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")
# nanobind's own sources are not kerf's to batch or to lint.
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF)

nanobind_add_stub(kerf_python_stub
  MODULE _core
  PYTHON_PATH "${package}"
  OUTPUT "${package}/_core.pyi"
  MARKER_FILE "${package}/py.typed"
  DEPENDS kerf_python)

file(GLOB modules CONFIGURE_DEPENDS kerf/*.py)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/kerf/*.hpp")
list(TRANSFORM modules REPLACE "^.*/" "${package}/" OUTPUT_VARIABLE documented)
add_custom_command(OUTPUT ${documented}
  COMMAND "${Python_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/docstrings.py"
    "${PROJECT_SOURCE_DIR}/include/kerf" "${CMAKE_CURRENT_SOURCE_DIR}/kerf" "${package}"
  DEPENDS docstrings.py ${modules} ${headers}
  COMMENT "Writing the package with the headers' comments as docstrings"
  VERBATIM)
add_custom_target(kerf_python_package ALL DEPENDS ${documented})
add_dependencies(kerf_python_package kerf_python kerf_python_stub)
