find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(KERF_CLHPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)
find_path(KERF_OPENCL_INCLUDE_DIR CL/cl.h HINTS "${KERF_CLHPP_INCLUDE_DIR}" REQUIRED)
find_path(KERF_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# The core as objects, so that tests can reach what the shared library hides.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER sources EXCLUDE REGEX "^io/")
add_library(kerf_objects OBJECT ${sources})
kerf_target_defaults(kerf_objects)
# It may include <windows.h>, whose macros must not reach other files.
set_source_files_properties(runtime/shared_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
kerf_embed_kernels(kerf_objects "${PROJECT_SOURCE_DIR}/cl")
target_include_directories(kerf_objects PUBLIC "${PROJECT_SOURCE_DIR}/include" .)
target_include_directories(kerf_objects PRIVATE "${PROJECT_SOURCE_DIR}/cl")
target_include_directories(kerf_objects SYSTEM
  PUBLIC "${KERF_CLHPP_INCLUDE_DIR}" "${KERF_OPENCL_INCLUDE_DIR}"
  PRIVATE "${KERF_XXHASH_INCLUDE_DIR}")
target_compile_definitions(kerf_objects PRIVATE KERF_BUILDING KERF_VERSION="${PROJECT_VERSION}")
target_link_libraries(kerf_objects
  PUBLIC spdlog::spdlog Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE nlohmann_json::nlohmann_json)

add_library(kerf SHARED)
add_library(kerf::kerf ALIAS kerf)
target_link_libraries(kerf PRIVATE $<BUILD_INTERFACE:kerf_objects>)
target_compile_features(kerf PUBLIC cxx_std_17)
target_include_directories(kerf PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(kerf PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
kerf_export_api_alone(kerf)

# The register of operations once more, for programs that link the shared library, which hides its
# own. As objects, since a linker would drop registrations that nothing names from an archive.
file(GLOB sources CONFIGURE_DEPENDS operations/*.cpp)
add_library(kerf_operations OBJECT EXCLUDE_FROM_ALL ${sources})
kerf_target_defaults(kerf_operations)
target_include_directories(kerf_operations PUBLIC "${PROJECT_SOURCE_DIR}/include" .)
target_include_directories(kerf_operations SYSTEM PRIVATE "${KERF_XXHASH_INCLUDE_DIR}")
target_sources(kerf_operations INTERFACE $<TARGET_OBJECTS:kerf_operations>)

add_subdirectory(io)
