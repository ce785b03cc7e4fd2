#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "kerf/context.hpp"
#include "kerf/types.hpp"
#include "output.hpp"
#include "progress_bar.hpp"

namespace kerf::cli {

/// The flags of every command that uses a device.
struct QueryFlags {
  ContextOptions context;
  std::string trace;
  bool profile = false;
};

/// Adds --device, --chunk, --group-size, --memory-limit, --trace, --profile and -v.
void add_query_options(Command& command, QueryFlags& flags);

/// `--local-origin X,Y,Z`.
Option local_origin_option(std::optional<Double3>& origin);

/// "GPU", "CPU" or "other".
const char* kind_name(DeviceKind kind);

/// A command's use of a device.
class Query {
 public:
  explicit Query(const QueryFlags& flags);

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] ProgressBar& bar() { return bar_; }

  /// Writes the trace and the profile if they were asked for, and reports "SUMMARY on DEVICE
  /// (KIND)".
  void finish(const std::string& summary);

 private:
  ProgressBar bar_;
  Context context_;
  std::optional<Output> trace_;
  bool profile_;
};

}  // namespace kerf::cli
