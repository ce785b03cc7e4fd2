#include "conform/worker.hpp"

#include <chrono>
#include <stdexcept>
#include <utility>

#include "conform/process.hpp"

namespace kerf::conform {
namespace {

constexpr std::string_view line_mark = "kerf-report ";

}  // namespace

std::string worker_line(const Report& report) {
  return '\n' + std::string(line_mark) + report_json(report, false);
}

Report run_worker(const std::vector<std::string>& command, double seconds, DeviceReport so_far) {
  const auto start = std::chrono::steady_clock::now();
  std::string last;
  std::string trouble = run_process(command, seconds, [&](const std::string& line) {
    if (line.starts_with(line_mark)) last = line.substr(line_mark.size());
  });
  Report report;
  try {
    report = parse_report(last);
  } catch (const std::exception&) {
    if (trouble.empty()) trouble = "wrote no report";
  }
  if (trouble.empty()) return report;
  if (report.empty()) report.push_back(std::move(so_far));
  DeviceReport& device = report.back();
  device.error += (device.error.empty() ? "its process " : "; its process ") + trouble;
  device.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

}  // namespace kerf::conform
