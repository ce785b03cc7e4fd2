// Devices and contexts.

#include <algorithm>

#include "arrays.hpp"

namespace kerf::python {
namespace {

Fields describe(const DeviceInfo& device) {
  Fields fields;
  fields["index"] = device.index;
  fields["name"] = device.name;
  fields["vendor"] = device.vendor;
  fields["platform"] = device.platform;
  fields["driver"] = device.driver;
  fields["kind"] = device.kind == DeviceKind::gpu   ? "gpu"
                   : device.kind == DeviceKind::cpu ? "cpu"
                                                    : "other";
  fields["compute_units"] = device.compute_units;
  fields["memory"] = device.memory;
  fields["largest_buffer"] = device.largest_buffer;
  fields["largest_group"] = device.largest_group;
  fields["has_double"] = device.has_double;
  fields["correctly_rounded"] = device.correctly_rounded;
  return fields;
}

Fields usage_of(const Context& context) {
  const Usage usage = result_of([&] { return context.usage(); });
  Fields fields;
  fields["bytes_in_use"] = usage.bytes_in_use;
  fields["bytes_held"] = usage.bytes_held;
  fields["peak_bytes_held"] = usage.peak_bytes_held;
  fields["allocations"] = usage.allocations;
  fields["programs_compiled"] = usage.programs_compiled;
  fields["programs_from_cache"] = usage.programs_from_cache;
  fields["launches"] = usage.launches;
  return fields;
}

std::shared_ptr<Context> open_context(const std::string& device, std::uint64_t memory_limit,
                                      double launch_budget, const std::optional<nb::bytes>& cache,
                                      bool trace) {
  ContextOptions options;
  options.device = device;
  options.memory_limit = memory_limit;
  const auto usual_budget = options.launch_budget;
  options.launch_budget = std::chrono::duration<double>(launch_budget);
  if (cache) options.cache_directory.emplace(cache->c_str(), cache->size());
  options.trace = trace;
  options.log_level = LogLevel::debug;
  options.log = [](LogLevel level, std::string_view message) { log(level, message); };
  // Launches aim at half of the budget, so Ctrl-C is seen within one.
  options.progress = [interval = std::min(options.launch_budget, usual_budget) /
                                 4](const Progress& progress) { checkpoint(progress, interval); };
  return owned([&] { return Context(options); });
}

}  // namespace

void bind_context(nb::module_& module) {
  module.def("version", version);
  module.def("devices", [] {
    std::vector<Fields> all;
    for (const DeviceInfo& device : result_of([] { return devices(); })) {
      all.push_back(describe(device));
    }
    return all;
  });
  nb::class_<Context>(module, "Context")
      .def_static("open", open_context)
      .def("device", [](const Context& context) { return describe(context.device()); })
      .def("usage", usage_of)
      .def("trim", [](Context& context) { work([&] { context.trim(); }); })
      .def("trace", released(&Context::trace));
}

}  // namespace kerf::python
