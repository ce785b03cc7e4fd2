find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
kerf_find_c_library(sodium sodium.h)
if(NOT TARGET kerf_sodium)
  message(FATAL_ERROR "The kerf command needs libsodium (libsodium-dev on Debian), for base64.")
endif()
include(picture/font.cmake)

# Models and their pictures, with no flags, files or terminal. The Python module links this too.
file(GLOB picture_sources CONFIGURE_DEPENDS model/*.cpp picture/*.cpp number_text.cpp)
list(FILTER picture_sources EXCLUDE REGEX "/picture/lettering[.]cpp$")
add_library(kerf_picture STATIC ${picture_sources})
kerf_target_defaults(kerf_picture)
target_include_directories(kerf_picture PUBLIC . PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_link_libraries(kerf_picture PUBLIC kerf::kerf kerf::io PRIVATE PNG::PNG kerf_lettering)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${picture_sources} "${CMAKE_CURRENT_SOURCE_DIR}/picture/lettering.cpp")
add_executable(kerf_cli ${sources})
kerf_program_defaults(kerf_cli)
kerf_sources_with_windows_h(console.cpp)
target_include_directories(kerf_cli PRIVATE . "${PROJECT_SOURCE_DIR}/lib")
target_link_libraries(kerf_cli PRIVATE kerf::kerf kerf::io CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(kerf_cli PRIVATE kerf_bench kerf_conform kerf_lettering kerf_picture)
target_link_libraries(kerf_cli PRIVATE FastFloat::fast_float kerf_sodium pugixml::pugixml)
set_target_properties(kerf_cli PROPERTIES
  OUTPUT_NAME kerf
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(MSVC)
  # The linker's kerf.pdb and kerf.ilk are those of kerf.dll, in the same folder.
  set_target_properties(kerf_cli PROPERTIES PDB_NAME kerf-command)
  target_link_options(kerf_cli PRIVATE /INCREMENTAL:NO)
endif()

# Parsing arguments takes no time, and optimising CLI11 and nlohmann takes much.
if(NOT MSVC)
  set_source_files_properties(parser.cpp json.cpp PROPERTIES COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE")
endif()
