#pragma once

// What an AMD GPU says of itself under ROCm, for a device that is to pose as one. The later
// members can make it another driver's GPU.

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl_ext.h>

#include <cstring>
#include <optional>
#include <string>

namespace kerf::test {

struct AmdPose {
  std::string name = "gfx906:sramecc+:xnack-";
  std::string board = "AMD Radeon VII";
  cl_uint wave = 64;
  bool denormals = true;  ///< From gfx900 on.
  cl_uint units = 1;      ///< So that few items count as many.
  cl_uint vendor_id = 0x1002;
  std::string extensions = "cl_khr_fp64 cl_amd_device_attribute_query";
  std::string version = "OpenCL 2.0";
  cl_uint nvidia_major = 0;
  bool integrated = false;
  bool fast_fma = true;

  /// As clGetDeviceInfo. Unset where the real device is to answer.
  std::optional<cl_int> answer(cl_device_info question, std::size_t room, void* value,
                               std::size_t* size) const {
    const auto bytes = [&](const void* data, std::size_t count) {
      if (value != nullptr && room < count) return CL_INVALID_VALUE;
      if (value != nullptr) std::memcpy(value, data, count);
      if (size != nullptr) *size = count;
      return CL_SUCCESS;
    };
    const auto text = [&](const std::string& all) { return bytes(all.c_str(), all.size() + 1); };
    const auto number = [&](auto one) { return bytes(&one, sizeof(one)); };
    switch (question) {
      case CL_DEVICE_NAME:
        return text(name);
      case CL_DEVICE_BOARD_NAME_AMD:
        return text(board);
      case CL_DEVICE_VENDOR:
        return text("Advanced Micro Devices, Inc.");
      case CL_DEVICE_VENDOR_ID:
        return number(vendor_id);
      case CL_DEVICE_EXTENSIONS:
        return text(extensions);
      case CL_DEVICE_VERSION:
        return text(version);
      case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV:
        return number(nvidia_major);
      case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return number(cl_bool{integrated});
      case CL_DEVICE_TYPE:
        return number(cl_device_type{CL_DEVICE_TYPE_GPU});
      case CL_DEVICE_WAVEFRONT_WIDTH_AMD:
        return number(wave);
      case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return number(std::size_t{256});
      case CL_DEVICE_MAX_COMPUTE_UNITS:
        return number(units);
      case CL_DEVICE_SINGLE_FP_CONFIG:
        return number(cl_device_fp_config{CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN |
                                          CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT} |
                      (denormals ? CL_FP_DENORM : 0) | (fast_fma ? CL_FP_FMA : 0));
      default:
        return std::nullopt;
    }
  }
};

}  // namespace kerf::test
