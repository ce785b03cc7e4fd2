find_package(OpenCASCADE REQUIRED)

add_executable(example_step_part step_part.cpp part.cpp)
kerf_target_defaults(example_step_part)
target_include_directories(example_step_part SYSTEM PRIVATE "${OpenCASCADE_INCLUDE_DIR}")
# Open CASCADE 7.8 renamed its STEP library.
target_link_libraries(example_step_part PRIVATE kerf::kerf TKMesh
  $<IF:$<TARGET_EXISTS:TKDESTEP>,TKDESTEP,TKSTEP>)
set_target_properties(example_step_part PROPERTIES
  OUTPUT_NAME step-part
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
