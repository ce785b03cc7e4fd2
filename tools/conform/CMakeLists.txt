# The checks of `kerf conform` with their host references, which the tests share. Whoever links
# this also links kerf: the shared library and kerf_operations, or else its objects.
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(KERF_CONFORM REQUIRED IMPORTED_TARGET libuv)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kerf_conform STATIC ${sources})
kerf_target_defaults(kerf_conform)
target_link_libraries(kerf_conform PUBLIC kerf_workloads
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::KERF_CONFORM)
target_include_directories(kerf_conform PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_include_directories(kerf_conform SYSTEM PRIVATE "${KERF_XXHASH_INCLUDE_DIR}")

# The plain loop runs the kernels' own triangle test.
target_include_directories(kerf_conform PRIVATE "${PROJECT_SOURCE_DIR}/cl")
if(NOT MSVC)
  set_source_files_properties(plain_loop.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
kerf_sources_with_windows_h(process.cpp)
