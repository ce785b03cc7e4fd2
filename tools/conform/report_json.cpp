#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "conform/report.hpp"

namespace kerf::conform {
namespace {

using Json = nlohmann::ordered_json;

constexpr int report_version = 1;
constexpr std::array<const char*, 2> size_names = {"standard", "small"};
constexpr std::array<const char*, 3> status_names = {"passed", "failed", "skipped"};

template <class Enum, class Names>
Enum parse_name(const Json& object, const char* key, const Names& names) {
  const auto name = object.at(key).get<std::string>();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw std::runtime_error("'" + name + "' is not a " + key);
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string report_json(const Report& report, bool indented) {
  Json devices = Json::array();
  for (const DeviceReport& device : report) {
    Json checks = Json::array();
    for (const Result& check : device.checks) {
      checks.push_back({{"name", check.name},
                        {"status", status_names.at(static_cast<std::size_t>(check.status))},
                        {"message", check.message},
                        {"digest", check.digest},
                        {"expected", check.expected},
                        {"setups", check.setups},
                        {"seconds", check.seconds}});
    }
    devices.push_back({{"name", device.name},
                       {"platform", device.platform},
                       {"driver", device.driver},
                       {"correctly_rounded", device.correctly_rounded},
                       {"kerf", device.version},
                       {"size", size_names.at(static_cast<std::size_t>(device.size))},
                       {"seconds", device.seconds},
                       {"error", device.error},
                       {"checks", std::move(checks)},
                       {"kernels", device.kernels}});
  }
  const Json whole = {{"version", report_version},
                      {"passed", problems_of(report).empty()},
                      {"devices", std::move(devices)}};
  return whole.dump(indented ? 2 : -1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Report parse_report(const std::string& json) {
  const Json whole = Json::parse(json);
  if (whole.at("version") != report_version) {
    throw std::runtime_error("its version is not " + std::to_string(report_version));
  }
  Report report;
  for (const Json& stored : whole.at("devices").get_ref<const Json::array_t&>()) {
    DeviceReport& device = report.emplace_back();
    stored.at("name").get_to(device.name);
    stored.at("platform").get_to(device.platform);
    stored.at("driver").get_to(device.driver);
    stored.at("correctly_rounded").get_to(device.correctly_rounded);
    stored.at("kerf").get_to(device.version);
    device.size = parse_name<Size>(stored, "size", size_names);
    stored.at("seconds").get_to(device.seconds);
    stored.at("error").get_to(device.error);
    stored.at("kernels").get_to(device.kernels);
    for (const Json& check : stored.at("checks").get_ref<const Json::array_t&>()) {
      Result& result = device.checks.emplace_back();
      check.at("name").get_to(result.name);
      result.status = parse_name<Status>(check, "status", status_names);
      check.at("message").get_to(result.message);
      check.at("digest").get_to(result.digest);
      check.at("expected").get_to(result.expected);
      check.at("setups").get_to(result.setups);
      check.at("seconds").get_to(result.seconds);
    }
  }
  return report;
}

std::set<std::string> launched_kernels(const std::string& trace) {
  std::set<std::string> names;
  const Json whole = Json::parse(trace);
  for (const Json& event : whole.at("traceEvents")) {
    if (event.value("cat", "") == "launch") names.insert(event.at("name").get<std::string>());
  }
  return names;
}

}  // namespace kerf::conform
