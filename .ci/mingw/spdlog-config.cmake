# For the windows stage: Debian's spdlog and fmt as headers alone, which lie beside OpenCL's.
add_library(spdlog::spdlog INTERFACE IMPORTED)
target_compile_definitions(spdlog::spdlog INTERFACE SPDLOG_FMT_EXTERNAL FMT_HEADER_ONLY)
