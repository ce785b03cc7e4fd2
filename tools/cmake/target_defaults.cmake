# The language level, warnings and floating-point rules of every target in the project.
function(kerf_target_defaults target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  if(KERF_STATIC)
    target_compile_definitions(${target} PRIVATE KERF_STATIC)
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  endif()
  if(MSVC)
    # MSVC contracts nothing unless it is asked to, but clang-cl does.
    target_compile_options(${target} PRIVATE /bigobj /utf-8 /permissive- /Zc:__cplusplus
      $<IF:$<CXX_COMPILER_ID:MSVC>,/Zc:preprocessor,/clang:-ffp-contract=off>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # No contraction: the host must round as the kernels do.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
      -Wno-missing-field-initializers -ffp-contract=off $<$<BOOL:${KERF_WERROR}>:-Werror>)
  endif()
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  endif()
  # GCC 12 reports overlapping copies inside `"text" + std::string`, where there are none.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

# For sources that may include <windows.h>, whose macros must not reach the rest of a batch.
function(kerf_sources_with_windows_h)
  if(WIN32)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
endfunction()

# For each binary whose answers rest on std::fma or std::sqrt.
function(kerf_use_exact_math target)
  if(MINGW)
    set(source "${PROJECT_SOURCE_DIR}/lib/runtime/mingw_math.cpp")
    target_sources(${target} PRIVATE "${source}")
    kerf_sources_with_windows_h("${source}")
  endif()
endfunction()

# On Windows a manifest makes UTF-8 the program's code page, and so that of its arguments, its
# environment and its paths.
function(kerf_program_defaults target)
  kerf_target_defaults(${target})
  kerf_use_exact_math(${target})
  if(MINGW)
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/utf8.rc")
  elseif(WIN32)
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/utf8.manifest")
  endif()
endfunction()

# Hidden visibility leaves the standard library's templates exported. The host's own copies could
# then stand in for kerf's, and their unique symbols would keep the library from being unloaded.
function(kerf_export_api_alone target)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT KERF_STATIC)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${script}")
  endif()
endfunction()
