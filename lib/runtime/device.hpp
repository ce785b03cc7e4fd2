#pragma once

#include <string>

#include "runtime/device_traits.hpp"
#include "runtime/environment.hpp"
#include "runtime/log.hpp"
#include "runtime/opencl.hpp"

namespace kerf::detail {

struct Device : DeviceTraits {
  cl::Device handle;
};

/// Whether `one` makes the better default.
bool is_preferred(const DeviceTraits& one, const DeviceTraits& other);

/// The device that ContextOptions::device describes. Logs the choice.
Device choose_device(std::string wanted, const Log& log);

/// Describes the application's own device. A sub-device has the index of its parent device.
Device adopt_device(const cl::Device& handle, const Log& log);

}  // namespace kerf::detail
