#include "bench/report.hpp"

#include <spdlog/fmt/fmt.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>

#include "bench/bench.hpp"

namespace kerf::bench {
namespace {

using Json = nlohmann::ordered_json;

bool is_whole(double value) { return std::abs(value) < 0x1p53 && value == std::floor(value); }

// Four digits or more, and no exponent.
std::string figure_text(double value) {
  const int decimals = value >= 1000 ? 0 : value >= 100 ? 1 : value >= 10 ? 2 : value >= 1 ? 3 : 4;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string verdict(const Result& result) {
  if (!result.skipped.empty()) return "skipped: " + result.skipped;
  const bool right = result.failed.empty();
  std::string text = right ? "ok" : "FAILED";
  const char* separator = ": ";
  const auto add = [&](const std::string& item) {
    text += separator + item;
    separator = ", ";
  };
  for (const Quantity& quantity : result.answer) {
    add(quantity.name + " " + number_text(quantity.value));
  }
  if (!result.answer.empty()) separator = "; ";
  for (const std::string& claim : right ? result.passed : result.failed) add(claim);
  return text;
}

Json row_json(const Result& result) {
  Json row{{"name", result.name},
           {"library", result.peer.empty() ? "kerf" : result.peer},
           {"device", result.device}};
  if (!result.unit.empty()) {
    row["figure"] = result.figure;
    row["unit"] = result.unit;
  }
  if (result.timing) {
    row["median_ms"] = result.timing->median * 1e3;
    row["fastest_ms"] = result.timing->fastest * 1e3;
    row["runs"] = result.timing->runs;
  }
  if (result.device_bytes) row["device_bytes"] = *result.device_bytes;
  if (!result.skipped.empty()) row["skipped"] = result.skipped;
  if (result.kerf_speedup) row["kerf_speedup"] = *result.kerf_speedup;
  row["answer"] = Json::object();
  for (const auto& [name, value] : result.answer) {
    row["answer"][name] = is_whole(value) ? Json(std::llround(value)) : Json(value);
  }
  row["ok"] = result.failed.empty();
  row["passed"] = result.passed;
  row["failed"] = result.failed;
  return row;
}

}  // namespace

std::string number_text(double value) {
  return is_whole(value) ? fmt::format("{:.0f}", value) : fmt::format("{:.8g}", value);
}

void print_heading(std::ostream& out, const DeviceInfo& device, double scale) {
  out << fmt::format("kerf {} on {} ({}, driver {})\n", version(), device.name, device.platform,
                     device.driver)
      << "Times are wall clock, the median of warm runs.\n";
  if (!Scale(scale).listed()) {
    out << fmt::format("Scale {}: the listed answers do not apply; invariants are checked.\n",
                       scale);
  }
  out << std::endl;
}

void print_row(std::ostream& out, const Result& result) {
  std::string line = fmt::format(
      "{:<24}{:>9} {:<8} {}{}", result.name, result.unit.empty() ? "-" : figure_text(result.figure),
      result.unit, result.peer.empty() ? "" : result.peer + " on ", result.device);
  if (result.timing) {
    line += fmt::format("  [median {} ms, fastest {}, {} runs]",
                        figure_text(result.timing->median * 1e3),
                        figure_text(result.timing->fastest * 1e3), result.timing->runs);
  }
  if (result.device_bytes) {
    line += fmt::format("  {} MB", figure_text(static_cast<double>(*result.device_bytes) / 1e6));
  }
  if (result.kerf_speedup) line += fmt::format("  kerf: {:.2f}x this speed", *result.kerf_speedup);
  out << line << "\n    " << verdict(result) << std::endl;
}

void print_json(std::ostream& out, const DeviceInfo& device, double scale,
                const std::vector<Result>& results) {
  Json report{{"version", 1},
              {"kerf", version()},
              {"device", device.name},
              {"platform", device.platform},
              {"driver", device.driver},
              {"scale", scale},
              {"listed_answers_apply", Scale(scale).listed()},
              {"rows", Json::array()}};
  for (const Result& result : results) report["rows"].push_back(row_json(result));
  // A driver's names and build logs need not be UTF-8.
  out << report.dump(2, ' ', false, Json::error_handler_t::replace) << std::endl;
}

}  // namespace kerf::bench
