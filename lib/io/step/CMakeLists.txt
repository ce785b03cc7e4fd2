# The module that reads STEP through Open CASCADE. kerf::io loads it when it meets such a file.

# Open CASCADE's own CMake package asks for the development files of everything that it uses.
find_path(KERF_OCCT_INCLUDE_DIR STEPCAFControl_Reader.hxx PATH_SUFFIXES opencascade inc)
set(version 0)
if(EXISTS "${KERF_OCCT_INCLUDE_DIR}/Standard_Version.hxx")
  file(STRINGS "${KERF_OCCT_INCLUDE_DIR}/Standard_Version.hxx" version
    REGEX "^#define OCC_VERSION_COMPLETE ")
  string(REGEX MATCH "[0-9.]+" version "${version}")
endif()
set(toolkits TKernel TKMath TKG3d TKBRep TKTopAlgo TKPrim TKMesh TKCDF TKLCAF TKXCAF TKXSBase)
if(version VERSION_LESS 7.8)
  list(APPEND toolkits TKSTEPBase TKSTEP TKXDESTEP)
else()
  list(APPEND toolkits TKDESTEP)
endif()
set(libraries "")
foreach(toolkit IN LISTS toolkits)
  find_library(KERF_${toolkit}_LIBRARY ${toolkit})
  list(APPEND libraries "${KERF_${toolkit}_LIBRARY}")
endforeach()
if(version VERSION_LESS 7.6 OR libraries MATCHES "-NOTFOUND")
  message(STATUS "kerf will not read STEP, which needs Open CASCADE 7.6 or later")
  return()
endif()

add_library(kerf_occt INTERFACE)
target_include_directories(kerf_occt SYSTEM INTERFACE "${KERF_OCCT_INCLUDE_DIR}")
target_link_libraries(kerf_occt INTERFACE ${libraries})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kerf_step MODULE ${sources})
kerf_target_defaults(kerf_step)
kerf_export_api_alone(kerf_step)
target_include_directories(kerf_step PRIVATE ../.. "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(kerf_step PRIVATE KERF_IO_BUILDING)
target_link_libraries(kerf_step PRIVATE kerf_occt Threads::Threads)
set_target_properties(kerf_step PROPERTIES
  PREFIX ""
  OUTPUT_NAME "${step_module}"
  LIBRARY_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:kerf_io>"
  INSTALL_RPATH_USE_LINK_PATH ON)
