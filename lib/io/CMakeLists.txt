find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(gltf|png_|three_mf|tiff_)[^/]*\\.cpp$")
add_library(kerf_io ${kerf_library_type} ${sources})
add_library(kerf::io ALIAS kerf_io)
kerf_target_defaults(kerf_io)
kerf_use_exact_math(kerf_io)
target_include_directories(kerf_io PRIVATE ..)
target_compile_definitions(kerf_io PRIVATE KERF_IO_BUILDING)
target_link_libraries(kerf_io PUBLIC kerf::kerf PRIVATE Threads::Threads
  $<BUILD_INTERFACE:FastFloat::fast_float> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_target_properties(kerf_io PROPERTIES
  EXPORT_NAME io
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
kerf_export_api_alone(kerf_io)

# Formats that are read through other libraries, each if its option is on and those are found.
function(kerf_optional_format name libraries)
  set(wanted ${KERF_WITH_${name}})
  foreach(library IN LISTS libraries)
    if(NOT TARGET ${library})
      set(wanted OFF)
    endif()
  endforeach()
  if(wanted)
    target_sources(kerf_io PRIVATE ${ARGN})
    target_compile_definitions(kerf_io PRIVATE KERF_HAS_${name})
    target_link_libraries(kerf_io PRIVATE ${libraries})
  elseif(KERF_BUILD_TESTS)
    message(WARNING "kerf will not read ${name}, and the tests of that format will fail")
  else()
    message(STATUS "kerf will not read ${name}")
  endif()
endfunction()

option(KERF_WITH_GLTF "Read glTF and GLB, if uriparser and libsodium (for base64) are found" ON)
kerf_find_c_library(uriparser uriparser/Uri.h)
kerf_find_c_library(sodium sodium.h)
file(GLOB gltf_sources CONFIGURE_DEPENDS gltf*.cpp)
kerf_optional_format(GLTF "kerf_uriparser;kerf_sodium" ${gltf_sources})

option(KERF_WITH_PNG "Read PNG height maps, if libpng is found" ON)
find_package(PNG QUIET)
kerf_optional_format(PNG PNG::PNG png_map.cpp)

option(KERF_WITH_TIFF "Read GeoTIFF height maps, if libtiff 4.5 is found" ON)
find_package(TIFF 4.5 QUIET)
file(GLOB tiff_sources CONFIGURE_DEPENDS tiff_*.cpp)
kerf_optional_format(TIFF TIFF::TIFF ${tiff_sources})

option(KERF_WITH_3MF "Read 3MF, if libzip, pugixml and uriparser are found" ON)
kerf_find_c_library(zip zip.h)
find_package(pugixml QUIET)
file(GLOB three_mf_sources CONFIGURE_DEPENDS three_mf*.cpp)
kerf_optional_format(3MF "kerf_zip;pugixml::pugixml;kerf_uriparser" ${three_mf_sources})

# The library knows the module's name even if that is not built here, since it may be added later.
option(KERF_WITH_STEP "Build the module that reads STEP, if Open CASCADE is found"
  ${PROJECT_IS_TOP_LEVEL})
if(NOT KERF_STATIC)
  set(step_module "kerf_step-${PROJECT_VERSION}")
  target_compile_definitions(kerf_io PRIVATE
    KERF_STEP_MODULE="${step_module}${CMAKE_SHARED_MODULE_SUFFIX}")
  target_link_libraries(kerf_io PRIVATE ${CMAKE_DL_LIBS})
  kerf_sources_with_windows_h(step_loader.cpp)
  if(KERF_WITH_STEP)
    add_subdirectory(step)
  endif()
  if(TARGET kerf_step)
    add_dependencies(kerf_io kerf_step)
  endif()
endif()
