#pragma once

#include <memory>
#include <string_view>

#include "kerf/context.hpp"

namespace spdlog {
class logger;
}

namespace kerf::detail {

/// A context's own spdlog logger. It is not in spdlog's global registry.
class Log {
 public:
  explicit Log(const ContextOptions& options);

  void write(LogLevel level, std::string_view message) const;

 private:
  std::shared_ptr<spdlog::logger> logger_;
};

}  // namespace kerf::detail
