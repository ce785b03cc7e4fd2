# pytest, on the package and the command as they are built.
find_package(Python REQUIRED COMPONENTS Interpreter)
add_test(NAME python WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PROJECT_BINARY_DIR}/python"
    "PATH=${PROJECT_BINARY_DIR}:$ENV{PATH}" "${Python_EXECUTABLE}" -m pytest)
set_tests_properties(python PROPERTIES COST 900)
