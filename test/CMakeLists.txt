find_package(GTest REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(embree REQUIRED)
find_library(KERF_GMP_LIBRARY gmp REQUIRED)
find_package(nanoflann REQUIRED)

# The core's tests are one program, with a CTest entry for each subject: each folder of tests that
# has no CMakeLists.txt of its own.
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
foreach(subject IN LISTS folders)
  if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${subject}/CMakeLists.txt")
    file(GLOB own CONFIGURE_DEPENDS ${subject}/*.cpp)
    list(APPEND sources ${own})
    add_test(NAME ${subject} COMMAND kerf_core_tests ${subject})
  endif()
endforeach()
add_executable(kerf_core_tests ${sources})
kerf_target_defaults(kerf_core_tests)
# The spy on OpenCL is found as a preloaded layer is, and sees the true names of the functions.
target_link_options(kerf_core_tests PRIVATE "LINKER:--export-dynamic-symbol=cl[A-Z]*")
set_source_files_properties(support/opencl_spy.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The tests take longer to optimise further than they would gain.
target_compile_options(kerf_core_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_include_directories(kerf_core_tests PRIVATE .)
target_compile_definitions(kerf_core_tests PRIVATE
  KERF_RELEASED_DIR="${CMAKE_CURRENT_SOURCE_DIR}/released"
  KERF_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
target_link_libraries(kerf_core_tests PRIVATE kerf_objects kerf_workloads GTest::gtest)
target_link_libraries(kerf_core_tests PRIVATE nanoflann::nanoflann nlohmann_json::nlohmann_json)
target_link_libraries(kerf_core_tests PRIVATE TinyGLTF::TinyGLTF)

# The references for rays: the plain loop of `kerf conform`, exact integers, and Embree.
target_link_libraries(kerf_core_tests PRIVATE kerf_conform)
target_include_directories(kerf_core_tests PRIVATE ../cl)
target_compile_definitions(kerf_core_tests PRIVATE KERF_EMBREE_MAJOR=${embree_VERSION_MAJOR})
target_link_libraries(kerf_core_tests PRIVATE kerf::io embree ${KERF_GMP_LIBRARY})

# For tests that only drive other code, and would take longer to optimise than to run.
function(kerf_light_test_defaults target)
  kerf_target_defaults(${target})
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -O0 -U_FORTIFY_SOURCE)
  endif()
endfunction()

# The tests of the calling folder, which see only the shared library and OpenCL.
function(kerf_public_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  find_package(OpenCL REQUIRED)
  add_executable(kerf_${name}_tests ${sources})
  kerf_light_test_defaults(kerf_${name}_tests)
  target_include_directories(kerf_${name}_tests PRIVATE ..)
  target_link_libraries(kerf_${name}_tests PRIVATE kerf::kerf OpenCL::OpenCL GTest::gtest_main)
  add_test(NAME ${name} COMMAND kerf_${name}_tests)
endfunction()

add_subdirectory(c)
add_subdirectory(guest)
add_subdirectory(host)
add_subdirectory(io)
if(KERF_BUILD_TOOLS)
  add_subdirectory(bench)
  add_subdirectory(shims)
  add_subdirectory(cli)
endif()
if(KERF_BUILD_PYTHON)
  add_subdirectory(python)
endif()
