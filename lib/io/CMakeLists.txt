find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(gltf|png_|three_mf|tiff_)[^/]*\\.cpp$")
add_library(kerf_io SHARED ${sources})
add_library(kerf::io ALIAS kerf_io)
kerf_target_defaults(kerf_io)
target_include_directories(kerf_io PRIVATE ..)
target_compile_definitions(kerf_io PRIVATE KERF_IO_BUILDING)
target_link_libraries(kerf_io PUBLIC kerf::kerf PRIVATE Threads::Threads nlohmann_json::nlohmann_json)
set_target_properties(kerf_io PROPERTIES
  EXPORT_NAME io
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
kerf_export_api_alone(kerf_io)

# Formats that are read through another library, each if its option is on and the library is found.
function(kerf_optional_format name library)
  if(KERF_WITH_${name} AND TARGET ${library})
    target_sources(kerf_io PRIVATE ${ARGN})
    target_compile_definitions(kerf_io PRIVATE KERF_HAS_${name})
    target_link_libraries(kerf_io PRIVATE ${library})
  elseif(KERF_BUILD_TESTS)
    message(WARNING "kerf will not read ${name}, and the tests of that format will fail")
  else()
    message(STATUS "kerf will not read ${name}")
  endif()
endfunction()

option(KERF_WITH_GLTF "Read glTF and GLB, if tinygltf is found" ON)
find_package(TinyGLTF QUIET)
kerf_optional_format(GLTF TinyGLTF::TinyGLTF gltf.cpp gltf_model.cpp gltf_uri.cpp)

option(KERF_WITH_PNG "Read PNG height maps, if libpng is found" ON)
find_package(PNG QUIET)
kerf_optional_format(PNG PNG::PNG png_map.cpp)

option(KERF_WITH_TIFF "Read GeoTIFF height maps, if libtiff is found" ON)
find_package(TIFF QUIET)
file(GLOB tiff_sources CONFIGURE_DEPENDS tiff_*.cpp)
kerf_optional_format(TIFF TIFF::TIFF ${tiff_sources})

# The pkg-config file of lib3mf 1.8 asks for libraries that a program does not need.
option(KERF_WITH_3MF "Read 3MF, if lib3mf 1.8 is found" ON)
find_path(KERF_3MF_INCLUDE_DIR Model/COM/NMR_DLLInterfaces.h PATH_SUFFIXES lib3mf)
find_library(KERF_3MF_LIBRARY 3MF)
if(KERF_3MF_INCLUDE_DIR AND KERF_3MF_LIBRARY)
  add_library(kerf_lib3mf UNKNOWN IMPORTED)
  set_target_properties(kerf_lib3mf PROPERTIES
    IMPORTED_LOCATION "${KERF_3MF_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${KERF_3MF_INCLUDE_DIR}")
endif()
kerf_optional_format(3MF kerf_lib3mf three_mf.cpp)
