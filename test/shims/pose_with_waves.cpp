// Preloaded, this makes Intel's CPU runtime pose as a GPU, whose waves are real sub-groups of
// $KERF_TEST_WAVE work-items. A program that could vote and does not fails to compile.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdlib>
#include <string>

#define NEXT(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

// NOLINTBEGIN(readability-*): OpenCL's own names.
[[gnu::visibility("default")]] cl_int clGetDeviceInfo(cl_device_id device, cl_device_info question,
                                                      size_t room, void* value, size_t* size) {
  const cl_int status = NEXT(clGetDeviceInfo)(device, question, room, value, size);
  if (question == CL_DEVICE_TYPE && value != nullptr) {
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  }
  return status;
}

// kerf passes a program as one string.
[[gnu::visibility("default")]] cl_program clCreateProgramWithSource(cl_context context,
                                                                    cl_uint /*count*/,
                                                                    const char** parts,
                                                                    const size_t* /*sizes*/,
                                                                    cl_int* status) {
  std::string source = *parts;
  const char* const wave = std::getenv("KERF_TEST_WAVE");
  if (wave != nullptr && source.find("WAVE_VOTES") != std::string::npos) {
    source = std::string("#define kernel __attribute__((intel_reqd_sub_group_size(") + wave +
             "))) __kernel\n" + source + "#if !WAVE_VOTES\n#error no votes\n#endif\n";
  }
  const char* text = source.c_str();
  return NEXT(clCreateProgramWithSource)(context, 1, &text, nullptr, status);
}
// NOLINTEND(readability-*)
