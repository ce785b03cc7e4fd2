#pragma once

// Only the runtime's own files include this header.

#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <string_view>

namespace kerf::detail {

[[noreturn]] void fail_opencl(cl_int status, std::string_view doing);

/// Turns an OpenCL status into an Error. `doing` completes "OpenCL failed while ...".
inline void check(cl_int status, std::string_view doing) {
  if (status != CL_SUCCESS) fail_opencl(status, doing);
}

}  // namespace kerf::detail
