// Preloaded, this makes every OpenCL device pose as an AMD GPU.

#include <dlfcn.h>

#include "support/amd_pose.hpp"

// NOLINTBEGIN(readability-*): OpenCL's own name.
[[gnu::visibility("default")]] cl_int clGetDeviceInfo(cl_device_id device, cl_device_info question,
                                                      size_t room, void* value, size_t* size) {
  const kerf::test::AmdPose pose;
  if (const auto status = pose.answer(question, room, value, size)) return *status;
  const auto real = reinterpret_cast<decltype(&clGetDeviceInfo)>(dlsym(RTLD_NEXT, __func__));
  return real(device, question, room, value, size);
}
// NOLINTEND(readability-*)
