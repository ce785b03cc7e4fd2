#pragma once

// What `kerf conform` found, and its forms as text, JSON and JUnit XML.

#include <cstddef>
#include <set>
#include <string>
#include <vector>

namespace kerf::conform {

enum class Size {
  standard,
  small,  ///< For a simulator.
};

enum class Status { passed, failed, skipped };

struct Result {
  std::string name;
  Status status = Status::skipped;
  std::string message{};  ///< Why it did not pass.
  std::string digest{};   ///< 16 hexadecimal digits. Empty if no answer was complete.
  std::string expected{};
  std::vector<std::string> setups{};  ///< Those that it ran in.
  double seconds = 0;
};

struct DeviceReport {
  std::string name{};
  std::string platform{};
  std::string driver{};
  bool correctly_rounded = false;
  std::string version{};  ///< kerf's.
  Size size = Size::standard;
  double seconds = 0;
  std::string error{};  ///< What went wrong with the device or its process.
  std::vector<Result> checks{};
  std::set<std::string> kernels{};  ///< Those that were launched.
};

using Report = std::vector<DeviceReport>;

/// Why the report is not a pass, a line for each reason. It is one only if there is a device, every
/// check passed on each, and those that round correctly agree on every digest. A check that a
/// device's report lacks does not apply to it, but any two devices must have a check in common.
std::vector<std::string> problems_of(const Report& report);

/// How many checks the reports of all devices have.
std::size_t common_check_count(const Report& report);

/// The devices, and a Markdown table of checks by devices.
std::string report_text(const Report& report, bool with_digests);

std::string report_junit(const Report& report);

/// On one line, unless `indented`.
std::string report_json(const Report& report, bool indented = true);

/// Throws if `json` is not a report of this version.
Report parse_report(const std::string& json);

/// The kernels that Context::trace() names.
std::set<std::string> launched_kernels(const std::string& trace);

}  // namespace kerf::conform
