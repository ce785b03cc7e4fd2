# Each example is linked as a user would, with the shared library, and run as a test.
file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(example_${name} "${source}")
  kerf_target_defaults(example_${name})
  target_link_libraries(example_${name} PRIVATE kerf::kerf)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()
