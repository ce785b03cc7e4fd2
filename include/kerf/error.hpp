#pragma once

#include <stdexcept>
#include <string>

#include "kerf/export.hpp"

namespace kerf {

enum class ErrorCode {
  invalid_argument,  ///< The message names the argument or item. Objects keep their state.
  no_device,         ///< No OpenCL platform, or none of its devices is the wanted one.
  build_failed,      ///< A kernel did not compile. The message carries the build log.
  out_of_memory,     ///< The memory limit or the device is too small. The context stays usable.
  device_failure,    ///< An OpenCL call failed.
  file,              ///< A file could not be read, understood or written.
  cancelled,         ///< By ContextOptions::cancel. The context stays usable.
};

/// The exception that kerf throws.
class KERF_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace kerf
