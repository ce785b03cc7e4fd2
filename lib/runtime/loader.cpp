#include "runtime/loader.hpp"

#ifndef _WIN32
#include <dlfcn.h>
#endif

#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

#if defined(_WIN32)
constexpr const char* loader_name = "OpenCL.dll";
constexpr const char* loader_advice = "It comes with your GPU's driver: install or update that.";
#elif defined(__APPLE__)
constexpr const char* loader_name = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
constexpr const char* loader_advice = "It is a part of macOS.";
#else
constexpr const char* loader_name = "libOpenCL.so.1";
constexpr const char* loader_advice =
    "Install it with your GPU's OpenCL driver or with PoCL (on Debian and Ubuntu: apt install "
    "ocl-icd-libopencl1 pocl-opencl-icd; in a conda environment: conda install -c conda-forge "
    "pocl).";
#endif

ForeignFunction find_opencl(const char* name) {
#ifndef _WIN32
  // As for a linked library, a preloaded layer or the host's own loader goes first. A layer passes
  // calls on by name, so the loader's names must then be global too.
  if (void* first = dlsym(RTLD_DEFAULT, name)) {
    dlopen(loader_name, RTLD_LAZY | RTLD_GLOBAL);
    return reinterpret_cast<ForeignFunction>(first);
  }
#endif
  return find_function(loader_name, LibraryLoad::by_search, name);
}

}  // namespace

bool has_opencl() { return find_opencl("clGetPlatformIDs") != nullptr; }

ForeignFunction opencl_function(const char* name) {
  if (const ForeignFunction found = find_opencl(name)) return found;
  if (has_opencl()) {
    fail(ErrorCode::no_device, "the OpenCL loader, {}, is too old to have {}. {}", loader_name,
         name, loader_advice);
  }
  fail(ErrorCode::no_device, "the OpenCL loader, {}, is missing or cannot be loaded. {}",
       loader_name, loader_advice);
}

}  // namespace kerf::detail
