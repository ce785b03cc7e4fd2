# What a Python wheel holds: the package, and in its folder the libraries and the command.

install(DIRECTORY "${PROJECT_BINARY_DIR}/python/kerf" DESTINATION .
  FILES_MATCHING PATTERN *.py PATTERN *.pyi PATTERN py.typed PATTERN __pycache__ EXCLUDE)

# A wheel has no symbolic links, so each library is one file, with the name that others ask for.
set_target_properties(kerf kerf_io PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
set(binaries kerf kerf_io kerf_python kerf_cli)
set_target_properties(${binaries} PROPERTIES INSTALL_RPATH "${kerf_origin}")
if(TARGET kerf_step)
  list(APPEND binaries kerf_step)
endif()
install(TARGETS ${binaries} RUNTIME DESTINATION kerf LIBRARY DESTINATION kerf NAMELINK_SKIP)

# A library with a RUNPATH ignores its program's RPATH, by which conda's Python leads to the OpenCL
# loader and the C++ runtime of its environment. One with an RPATH adds to that.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  set_property(TARGET ${binaries} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
endif()

if(KERF_FONT_LICENSE)
  install(FILES "${KERF_FONT_LICENSE}" DESTINATION "${SKBUILD_METADATA_DIR}/licenses"
    RENAME LICENSE.font)
endif()
