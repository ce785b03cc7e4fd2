# The language level, warnings and floating-point rules of every target in the project.
function(kerf_target_defaults target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # No contraction: the host must round as the kernels do.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
      -Wno-missing-field-initializers -ffp-contract=off $<$<BOOL:${KERF_WERROR}>:-Werror>)
  endif()
  # GCC 12 reports overlapping copies inside `"text" + std::string`, where there are none.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

# Hidden visibility leaves the standard library's templates exported. The host's own copies could
# then stand in for kerf's, and their unique symbols would keep the library from being unloaded.
function(kerf_export_api_alone target)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${script}")
  endif()
endfunction()
