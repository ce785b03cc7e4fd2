find_package(OpenCASCADE REQUIRED)

add_library(example_occt_host STATIC host.cpp model.cpp)
kerf_target_defaults(example_occt_host)
target_include_directories(example_occt_host SYSTEM PUBLIC "${OpenCASCADE_INCLUDE_DIR}")
# Open CASCADE 7.8 renamed its STEP library.
target_link_libraries(example_occt_host PUBLIC kerf::kerf TKMesh TKXCAF
  $<IF:$<TARGET_EXISTS:TKDESTEP>,TKDESTEP,TKXDESTEP>)

foreach(name IN ITEMS clashes part picks)
  add_executable(example_step_${name} step_${name}.cpp)
  kerf_target_defaults(example_step_${name})
  target_link_libraries(example_step_${name} PRIVATE example_occt_host)
  set_target_properties(example_step_${name} PROPERTIES
    OUTPUT_NAME step-${name}
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endforeach()
