# Makes the library kerf_lettering, with the file KERF_FONT compiled into it, so that the command
# reads no font at run time. The build runs this same file as a script to write the font's bytes.

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${FONT}" hex HEX)
  if(NOT hex MATCHES "^(00010000|74727565|4f54544f)")
    message(FATAL_ERROR "KERF_FONT must be a TrueType or OpenType font, which ${FONT} is not")
  endif()
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  file(WRITE "${OUTPUT}" "#include \"picture/font.hpp\"

const unsigned char* kerf::cli::font_bytes() {
  static const unsigned char bytes[] = {${bytes}};
  return bytes;
}
")
  return()
endif()

find_package(pugixml REQUIRED)
find_path(KERF_STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
find_file(KERF_FONT DejaVuSans.ttf PATHS /usr/share/fonts NO_CMAKE_FIND_ROOT_PATH
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu truetype TTF
  DOC "The TrueType font that the kerf command embeds for the text in pictures")
if(NOT EXISTS "${KERF_FONT}")
  message(FATAL_ERROR "The kerf command needs a font for its pictures. Install DejaVu Sans "
    "(fonts-dejavu-core on Debian), or set KERF_FONT to the path of a .ttf file.")
endif()

set(font_source "${CMAKE_CURRENT_BINARY_DIR}/font_bytes.cpp")
add_custom_command(
  OUTPUT "${font_source}"
  COMMAND "${CMAKE_COMMAND}" "-DFONT=${KERF_FONT}" "-DOUTPUT=${font_source}"
          -P "${CMAKE_CURRENT_LIST_FILE}"
  DEPENDS "${KERF_FONT}" "${CMAKE_CURRENT_LIST_FILE}"
  COMMENT "Embedding the font"
  VERBATIM)
set_source_files_properties("${font_source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(kerf_lettering STATIC "${CMAKE_CURRENT_LIST_DIR}/lettering.cpp" "${font_source}")
kerf_target_defaults(kerf_lettering)
target_include_directories(kerf_lettering PUBLIC "${CMAKE_CURRENT_LIST_DIR}/..")
target_include_directories(kerf_lettering SYSTEM PRIVATE "${KERF_STB_INCLUDE_DIR}")
target_link_libraries(kerf_lettering PRIVATE pugixml::pugixml)
