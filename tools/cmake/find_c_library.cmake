# Makes the target kerf_NAME of a library for which Debian has no CMake package that works alone.
function(kerf_find_c_library name header)
  find_path(KERF_${name}_INCLUDE_DIR ${header})
  find_library(KERF_${name}_LIBRARY NAMES ${name} lib${name})
  if(KERF_${name}_INCLUDE_DIR AND KERF_${name}_LIBRARY AND NOT TARGET kerf_${name})
    add_library(kerf_${name} UNKNOWN IMPORTED)
    set_target_properties(kerf_${name} PROPERTIES
      IMPORTED_LOCATION "${KERF_${name}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${KERF_${name}_INCLUDE_DIR}")
  endif()
endfunction()
