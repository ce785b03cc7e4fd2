#pragma once

#include <string>

#include "kerf/context.hpp"
#include "runtime/environment.hpp"
#include "runtime/log.hpp"
#include "runtime/opencl.hpp"

namespace kerf::detail {

struct Device {
  cl::Device handle;
  DeviceInfo info;
  bool nvidia = false;           ///< NVIDIA's own driver, which takes inline PTX.
  bool rounds_division = false;  ///< It can round division and square root correctly.
  bool integrated = false;       ///< It shares the host's memory.
  std::string architecture{};  ///< Such as "sm_90" or "gfx1030". Empty if the driver does not say.
  std::uint32_t wave = 32;     ///< Work-items that run in lockstep.
};

/// The device that ContextOptions::device describes. Logs the choice.
Device choose_device(std::string wanted, const Log& log);

/// Describes the application's own device. A sub-device has the index of its parent device.
Device adopt_device(const cl::Device& handle, const Log& log);

}  // namespace kerf::detail
