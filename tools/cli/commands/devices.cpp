#include <memory>
#include <optional>

#include "command.hpp"
#include "json.hpp"
#include "kerf/context.hpp"
#include "kerf/error.hpp"
#include "output.hpp"
#include "query.hpp"

namespace kerf::cli {
namespace {

/// The device that a query would take. With no device at all, the context's error says what to
/// install; a wrong $KERF_DEVICE must not hide the list that would put it right.
std::optional<std::size_t> default_device(bool any_device) {
  ContextOptions options;
  options.log_level = LogLevel::off;
  options.cache_directory = "";
  try {
    return Context(options).device().index;
  } catch (const Error& error) {
    if (!any_device) throw;
    report(error.what());
    return std::nullopt;
  }
}

Json device_json(const DeviceInfo& device, bool is_default) {
  const char* const other = device.kind == DeviceKind::cpu ? "cpu" : "other";
  return Json::object({{"index", device.index},
                       {"name", device.name},
                       {"kind", device.kind == DeviceKind::gpu ? "gpu" : other},
                       {"default", is_default},
                       {"vendor", device.vendor},
                       {"platform", device.platform},
                       {"driver", device.driver},
                       {"compute_units", device.compute_units},
                       {"memory", device.memory},
                       {"largest_buffer", device.largest_buffer},
                       {"largest_group", device.largest_group},
                       {"has_double", device.has_double},
                       {"correctly_rounded", device.correctly_rounded}});
}

std::string device_text(const DeviceInfo& device, bool is_default) {
  std::string text = std::to_string(device.index) + ": " + device.name + " (" +
                     kind_name(device.kind) + (is_default ? ", the default)\n" : ")\n");
  text += "   " + device.platform + ", driver " + device.driver + '\n';
  text += "   " + counted(device.compute_units, "compute unit") + ", " +
          std::to_string(device.memory >> 20) + " MiB of memory, buffers of up to " +
          std::to_string(device.largest_buffer >> 20) + " MiB\n";
  if (!device.correctly_rounded) {
    text +=
        "   Division and square root are not correctly rounded, or denormal floats are flushed to\n"
        "   zero: the last bits of an answer may differ from other devices'.\n";
  }
  return text;
}

void run_devices(bool as_json) {
  const std::vector<DeviceInfo> found = devices();
  const std::optional<std::size_t> chosen = default_device(!found.empty());
  std::vector<Json> list;
  std::string text;
  for (const DeviceInfo& device : found) {
    list.push_back(device_json(device, device.index == chosen));
    text += device_text(device, device.index == chosen);
  }
  print(as_json ? Json::object({{"version", 1}, {"devices", Json::array(list)}}).text() : text);
}

Command devices_command() {
  const auto as_json = std::make_shared<bool>(false);
  return {"devices",
          "List the OpenCL devices, and say which is the default",
          "A query takes the device that --device or else $KERF_DEVICE names, and otherwise the\n"
          "best one, GPUs first.",
          {{"--json", "", "Write JSON", set_flag(*as_json)}},
          [as_json] { run_devices(*as_json); }};
}

const CommandEntry devices_entry(90, devices_command);

}  // namespace
}  // namespace kerf::cli
