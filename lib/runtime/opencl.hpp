#pragma once

// Only the runtime's own files include this header.

#include <string_view>

#include "runtime/loader.hpp"

// The bindings get a namespace of their own. Otherwise a static link would mix their inline
// functions with those of the host's copy, which may be another version.
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define cl kerf_cl  // NOLINT(readability-identifier-naming)
#include <CL/opencl.hpp>
#undef cl

namespace kerf {
namespace cl = ::kerf_cl;
}

namespace kerf::detail {

[[noreturn]] void fail_opencl(cl_int status, std::string_view doing);

/// Turns an OpenCL status into an Error. `doing` completes "OpenCL failed while ...".
inline void check(cl_int status, std::string_view doing) {
  if (status != CL_SUCCESS) fail_opencl(status, doing);
}

}  // namespace kerf::detail
