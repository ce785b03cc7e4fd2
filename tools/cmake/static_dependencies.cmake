# What a program must link beside the static libraries, for the installed package. It sets
# `find_dependencies` for kerf-config.cmake, and the variables of the two .pc files.

set(find_dependencies [[
include(CMakeFindDependencyMacro)
include("${CMAKE_CURRENT_LIST_DIR}/find_c_library.cmake")
find_dependency(Threads)
find_dependency(spdlog)
]])
install(FILES "${CMAKE_CURRENT_LIST_DIR}/find_c_library.cmake" DESTINATION "${cmake_folder}")

set(pc_cflags " -DKERF_STATIC")
set(pc_requires " spdlog")
# A C compiler does not add the C++ library.
set(system_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER system_libraries INCLUDE REGEX "^(stdc[+][+]|c[+][+]|m)$")
list(APPEND system_libraries ${CMAKE_DL_LIBS})
list(TRANSFORM system_libraries PREPEND " -l")
string(JOIN "" pc_libs ${system_libraries} " ${CMAKE_THREAD_LIBS_INIT}")

get_target_property(io_libraries kerf_io LINK_LIBRARIES)
macro(kerf_note_if_linked target module find)
  if("${target}" IN_LIST io_libraries)
    string(APPEND find_dependencies "${find}\n")
    string(APPEND pc_io_requires ", ${module}")
  endif()
endmacro()
kerf_note_if_linked(PNG::PNG libpng "find_dependency(PNG)")
kerf_note_if_linked(TIFF::TIFF libtiff-4 "find_dependency(TIFF 4.5)")
kerf_note_if_linked(pugixml::pugixml pugixml "find_dependency(pugixml)")
kerf_note_if_linked(kerf_sodium libsodium "kerf_find_c_library(sodium sodium.h)")
kerf_note_if_linked(kerf_uriparser liburiparser "kerf_find_c_library(uriparser uriparser/Uri.h)")
kerf_note_if_linked(kerf_zip libzip "kerf_find_c_library(zip zip.h)")
