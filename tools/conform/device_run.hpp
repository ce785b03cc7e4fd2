#pragma once

#include <functional>
#include <string>
#include <vector>

#include "conform/report.hpp"
#include "kerf/context.hpp"

namespace kerf::conform {

struct Plan {
  std::vector<std::string> checks{};  ///< As select_checks() takes them.
  Size size = Size::standard;
};

/// The report of a device on which nothing has run yet.
DeviceReport blank_report(const Plan& plan, const std::string& device);

/// Runs the checks in this process, each in its setups: `options` with other chunks, groups, kernel
/// variants or memory limits. Before each check, `note` gets the report to keep if that check never
/// returns.
DeviceReport check_device(const ContextOptions& options, const Plan& plan,
                          const std::function<void(const DeviceReport&)>& note = {});

}  // namespace kerf::conform
