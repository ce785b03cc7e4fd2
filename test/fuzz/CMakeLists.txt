# A libFuzzer program for each of kerf's file readers. It is a project of its own, since it needs
# Clang and sanitizers but no OpenCL: see docs/contributing/development.md.
cmake_minimum_required(VERSION 3.21)
project(kerf_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(root "${PROJECT_SOURCE_DIR}/../..")
set(checks -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only ${checks} -D_GLIBCXX_ASSERTIONS)
add_link_options(${checks} -fsanitize=fuzzer)
include_directories("${root}/include" "${root}/lib")

find_package(FastFloat REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS "${root}/lib/io/*.cpp")
list(FILTER sources EXCLUDE REGEX "/(output_file|table_writer|grid_writer)[^/]*[.]cpp$")
add_library(parsers OBJECT ${sources} read_anything.cpp)
target_compile_definitions(parsers PRIVATE KERF_HAS_3MF KERF_HAS_GLTF KERF_HAS_PNG KERF_HAS_TIFF
  FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
target_link_libraries(parsers PUBLIC PNG::PNG TIFF::TIFF ZLIB::ZLIB nlohmann_json::nlohmann_json
  FastFloat::fast_float pugixml::pugixml sodium uriparser zip)
target_compile_options(parsers PRIVATE -fsanitize=fuzzer-no-link)
set_target_properties(parsers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# A folder of seeds names each target, and is the extension of the files that it reads.
file(GLOB formats CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/seeds" seeds/*)
foreach(format IN LISTS formats)
  add_executable(fuzz_${format} target.cpp)
  target_compile_definitions(fuzz_${format} PRIVATE KERF_FUZZ_FORMAT="${format}")
  target_link_libraries(fuzz_${format} PRIVATE parsers)
endforeach()
