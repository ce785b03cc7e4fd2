include("${CMAKE_CURRENT_LIST_DIR}/kerf-targets.cmake")
