file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kerf_io SHARED ${sources})
add_library(kerf::io ALIAS kerf_io)
kerf_target_defaults(kerf_io)
target_include_directories(kerf_io PRIVATE ..)
target_compile_definitions(kerf_io PRIVATE KERF_IO_BUILDING)
target_link_libraries(kerf_io PUBLIC kerf::kerf PRIVATE Threads::Threads)
set_target_properties(kerf_io PROPERTIES
  EXPORT_NAME io
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
kerf_export_api_alone(kerf_io)
