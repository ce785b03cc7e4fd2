#pragma once

// What the drivers say of their devices.

#include <string>
#include <vector>

#include "runtime/device.hpp"

namespace kerf::detail {

struct DeviceList {
  std::vector<Device> usable;
  std::vector<std::string> skipped;  ///< For each device that is too old, a sentence that says so.
};

/// Throws `no_device` if OpenCL cannot be loaded.
DeviceList list_devices();

Device describe_device(const cl::Device& handle, std::size_t index);

template <cl_device_info Name>
auto ask_device(const cl::Device& device) {
  cl_int status = CL_SUCCESS;
  auto value = device.getInfo<Name>(&status);
  check(status, "asking a device for its properties");
  return value;
}

}  // namespace kerf::detail
