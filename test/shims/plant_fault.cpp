// Preloaded, this stands for a faulty kernel or driver:
//
//   KERF_TEST_FILE, KERF_TEST_FIND, KERF_TEST_PUT  In the programs of that file below cl/, headers
//                    included, one text takes the place of another. If it is not there, the
//                    process says so and ends, so that nothing passes for want of a fault.
//   KERF_TEST_CRASH  The process that can remove this file aborts at its first launch.
//   KERF_TEST_HANG   Listing the platforms never returns.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#define NEXT(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

namespace {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void plant(std::string& source) {
  if (!source.starts_with("#line 1 \"" + setting("KERF_TEST_FILE") + '"')) return;
  const std::string find = setting("KERF_TEST_FIND");
  const std::string put = setting("KERF_TEST_PUT");
  std::size_t at = find.empty() ? std::string::npos : source.find(find);
  if (at == std::string::npos) {
    std::fprintf(stderr, "cannot plant the fault: there is no '%s'\n", find.c_str());
    std::_Exit(3);
  }
  for (; at != std::string::npos; at = source.find(find, at + put.size())) {
    source.replace(at, find.size(), put);
  }
  std::fputs("planted the fault\n", stderr);
}

}  // namespace

// NOLINTBEGIN(readability-*): OpenCL's own names.
[[gnu::visibility("default")]] cl_program clCreateProgramWithSource(
    cl_context context, cl_uint count, const char** parts, const size_t* sizes, cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source += sizes != nullptr && sizes[i] != 0 ? std::string(parts[i], sizes[i]) : parts[i];
  }
  plant(source);
  const char* text = source.c_str();
  return NEXT(clCreateProgramWithSource)(context, 1, &text, nullptr, status);
}

[[gnu::visibility("default")]] cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size,
                                                     const void* value) {
  const std::string token = setting("KERF_TEST_CRASH");
  if (!token.empty() && std::remove(token.c_str()) == 0) std::abort();
  return NEXT(clSetKernelArg)(kernel, index, size, value);
}

[[gnu::visibility("default")]] cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms,
                                                       cl_uint* count) {
  while (!setting("KERF_TEST_HANG").empty()) pause();
  return NEXT(clGetPlatformIDs)(room, platforms, count);
}
// NOLINTEND(readability-*)
