# For the windows and portability stages: spdlog and fmt as headers alone.
if(NOT TARGET spdlog::spdlog)
  find_path(spdlog_INCLUDE_DIR spdlog/logger.h REQUIRED)
  add_library(spdlog::spdlog INTERFACE IMPORTED)
  target_include_directories(spdlog::spdlog INTERFACE "${spdlog_INCLUDE_DIR}")
  target_compile_definitions(spdlog::spdlog INTERFACE SPDLOG_FMT_EXTERNAL FMT_HEADER_ONLY)
endif()
