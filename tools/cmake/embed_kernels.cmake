# kerf_embed_kernels(<target> <folder>) compiles every .cl and .h file below <folder> into
# <target>, as the table behind kerf::detail::embedded_files(). Editing or adding one rebuilds it.
# The build runs this same file as a script to write the table.

if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*.cl" "${FOLDER}/*.h")
  set(arrays "")
  set(rows "")
  set(number 0)
  # Arrays of characters, since MSVC limits the length of a string literal.
  foreach(name IN LISTS names)
    file(READ "${FOLDER}/${name}" hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," text "${hex}")
    math(EXPR number "${number} + 1")
    string(APPEND arrays "  static constexpr char text_${number}[] = {${text}0};\n")
    string(APPEND rows "      {\"${name}\", {text_${number}, sizeof text_${number} - 1}},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "#include \"runtime/programs/embedded.hpp\"

std::span<const kerf::detail::EmbeddedFile> kerf::detail::embedded_files() {
${arrays}  static constexpr EmbeddedFile files[] = {
${rows}  };
  return files;
}
")
  return()
endif()

function(kerf_embed_kernels target folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*.cl" "${folder}/*.h")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DOUTPUT=${output}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding the kernels"
    VERBATIM)
  set_source_files_properties("${output}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE "${output}")
endfunction()
