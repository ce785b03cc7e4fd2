// Preloaded, this makes every OpenCL device pose as an AMD GPU with waves of $KERF_TEST_WAVE.

#include <dlfcn.h>

#include <cstdlib>

#include "support/amd_pose.hpp"

// NOLINTBEGIN(readability-*): OpenCL's own name.
[[gnu::visibility("default")]] cl_int clGetDeviceInfo(cl_device_id device, cl_device_info question,
                                                      size_t room, void* value, size_t* size) {
  kerf::test::AmdPose pose;
  if (const char* wave = std::getenv("KERF_TEST_WAVE")) pose.wave = std::atoi(wave);
  if (const auto status = pose.answer(question, room, value, size)) return *status;
  const auto real = reinterpret_cast<decltype(&clGetDeviceInfo)>(dlsym(RTLD_NEXT, __func__));
  return real(device, question, room, value, size);
}
// NOLINTEND(readability-*)
