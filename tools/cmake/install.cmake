# What `cmake --install` and CPack deliver. Every installed file finds the others by a relative
# path, so the prefix can be moved.

include(CMakePackageConfigHelpers)

install(TARGETS kerf kerf_io EXPORT kerf)
if(TARGET kerf_step)
  # Beside kerf::io. A component of its own makes it a Debian package of its own.
  if(WIN32)
    install(TARGETS kerf_step LIBRARY DESTINATION "${CMAKE_INSTALL_BINDIR}" COMPONENT step)
  else()
    install(TARGETS kerf_step LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT step)
  endif()
endif()
install(DIRECTORY include/kerf TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

set_property(TARGET kerf_io APPEND PROPERTY INSTALL_RPATH "${kerf_origin}")
if(KERF_BUILD_TOOLS)
  file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_property(TARGET kerf_cli APPEND PROPERTY INSTALL_RPATH "${kerf_origin}/${bin_to_lib}")
  install(TARGETS kerf_cli)

  # The command holds a copy of a font, whose licence asks for its notice to go with every copy.
  if(KERF_FONT_LICENSE)
    install(FILES "${KERF_FONT_LICENSE}" TYPE DOC RENAME LICENSE.font)
  else()
    install(CODE [[message(WARNING "Set KERF_FONT_LICENSE to install the font's licence too")]])
  endif()
endif()

# The headers include no other library's, so a user of the shared libraries needs no development
# files of OpenCL or spdlog.
set(generated "${PROJECT_BINARY_DIR}/package")
set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/kerf")
foreach(variable find_dependencies pc_cflags pc_libs pc_requires pc_io_requires)
  set(${variable} "")
endforeach()
if(KERF_STATIC)
  include(tools/cmake/static_dependencies.cmake)
endif()
configure_file(tools/cmake/kerf-config.cmake.in "${generated}/kerf-config.cmake" @ONLY)
install(EXPORT kerf NAMESPACE kerf:: FILE kerf-targets.cmake DESTINATION "${cmake_folder}")
write_basic_package_version_file("${generated}/kerf-config-version.cmake"
  COMPATIBILITY SameMajorVersion)
install(FILES "${generated}/kerf-config.cmake" "${generated}/kerf-config-version.cmake"
  DESTINATION "${cmake_folder}")

file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
foreach(name kerf kerf-io)
  configure_file(tools/cmake/${name}.pc.in "${generated}/${name}.pc" @ONLY)
  install(FILES "${generated}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_VENDOR "The kerf project")
  set(CPACK_PACKAGE_CONTACT "The kerf project")
  set(CPACK_PACKAGE_DESCRIPTION "The kerf libraries, their headers and the kerf command.")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)  # Also makes the package run ldconfig.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1")  # It is opened at run time.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
  if(TARGET kerf_step)
    # Only this second package depends on Open CASCADE.
    set(CPACK_DEB_COMPONENT_INSTALL ON)
    set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_NAME kerf)
    set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_SUGGESTS kerf-step)
    set(CPACK_DEBIAN_STEP_PACKAGE_DEPENDS "kerf (= ${PROJECT_VERSION})")
    set(CPACK_DEBIAN_STEP_DESCRIPTION "The module with which kerf reads STEP files.")
  endif()
  include(CPack)
endif()
