find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(KERF_CLHPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)
find_path(KERF_OPENCL_INCLUDE_DIR CL/cl.h HINTS "${KERF_CLHPP_INCLUDE_DIR}" REQUIRED)
find_path(KERF_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# The core as objects, so that tests can reach what the shared library hides.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER sources EXCLUDE REGEX "^(io|python)/")
if(KERF_STATIC)
  set(kerf_library_type STATIC)
  # A linker takes from an archive only the members that something names, and nothing names a
  # registration. So the operations and their register are one member.
  file(GLOB operations CONFIGURE_DEPENDS operations/*.cpp)
  list(TRANSFORM operations REPLACE ".+" "#include \"\\0\"\n")
  string(JOIN "" operations ${operations})
  file(CONFIGURE OUTPUT all_operations.cpp CONTENT "${operations}" @ONLY)
  list(FILTER sources EXCLUDE REGEX "^operations/")
  list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/all_operations.cpp")
else()
  set(kerf_library_type SHARED)
endif()
add_library(kerf_objects OBJECT ${sources})
kerf_target_defaults(kerf_objects)
kerf_sources_with_windows_h(
  runtime/environment.cpp runtime/log.cpp runtime/mingw_math.cpp runtime/shared_library.cpp)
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

add_library(kerf ${kerf_library_type})
add_library(kerf::kerf ALIAS kerf)
target_link_libraries(kerf PRIVATE $<BUILD_INTERFACE:kerf_objects>)
target_compile_features(kerf PUBLIC cxx_std_17)
target_include_directories(kerf PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(kerf PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
kerf_export_api_alone(kerf)

if(KERF_STATIC)
  target_compile_definitions(kerf INTERFACE KERF_STATIC)
  target_link_libraries(kerf PRIVATE spdlog::spdlog Threads::Threads ${CMAKE_DL_LIBS})
  add_library(kerf_operations INTERFACE)
else()
  # The register of operations once more, for programs that link the shared library, which hides its
  # own. As objects, since a linker would drop registrations that nothing names from an archive.
  file(GLOB sources CONFIGURE_DEPENDS operations/*.cpp)
  add_library(kerf_operations OBJECT EXCLUDE_FROM_ALL ${sources})
  kerf_target_defaults(kerf_operations)
  target_include_directories(kerf_operations PRIVATE "${PROJECT_SOURCE_DIR}/include" .)
  target_include_directories(kerf_operations SYSTEM PRIVATE "${KERF_XXHASH_INCLUDE_DIR}")
  target_sources(kerf_operations INTERFACE $<TARGET_OBJECTS:kerf_operations>)
endif()
target_include_directories(kerf_operations INTERFACE "${PROJECT_SOURCE_DIR}/include" .)

add_subdirectory(io)
