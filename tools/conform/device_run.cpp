#include "conform/device_run.hpp"

#include <chrono>
#include <limits>
#include <map>

#include "conform/checks.hpp"
#include "kerf/error.hpp"
#include "kerf/tune.hpp"

namespace kerf::conform {
namespace {

struct Setup {
  std::string_view name;
  unsigned only_for = 0;  // Bits of Check::setups.
  KernelChoice kernels{};
  std::size_t group_size = 0;
  std::uint64_t chunk = 0;
  std::uint64_t memory_limit = 0;
};

constexpr std::uint64_t every_ray = std::numeric_limits<std::uint64_t>::max();

// A simulator's time goes by the size of a tile, however few items it has.
std::vector<Setup> setups_for(Size size) {
  if (size == Size::small) {
    return {{"default", 0, {}, 32},
            {"per-item", 0, {true, 0, 0}, 32, 17},
            {"groups-of-37", other_groups, {false, 0}, 37},
            {"little-memory", little_memory, {true}, 32, 0, 64 << 10}};
  }
  return {{"default"},
          {"per-item", 0, {true, 0, 0}, 0, 4099},
          {"cooperative", 0, {false, every_ray}, 0, 509},
          {"groups-of-37", other_groups, {false, 0}, 37},
          {"groups-of-256", other_groups, {std::nullopt, 0}, 256, 10007},
          {"little-memory", little_memory, {}, 0, 0, 2 << 20}};
}

bool runs_in(const Check& check, const Setup& setup) {
  if ((check.setups & not_cooperative) != 0 && setup.kernels.few_rays == every_ray) return false;
  return (setup.only_for & ~check.setups) == 0;
}

// A context for each setup, opened when it is first needed.
class Contexts {
 public:
  explicit Contexts(ContextOptions options) : options_(std::move(options)) {
    options_.trace = true;
  }

  Context& get(const Setup& setup) {
    if (const auto known = opened_.find(setup.name); known != opened_.end()) return known->second;
    ContextOptions own = options_;
    own.group_size = setup.group_size;
    own.chunk = setup.chunk;
    own.memory_limit = setup.memory_limit;
    // Meshes are meant to go out of core under this limit, so that is no cause for a warning.
    if (setup.memory_limit != 0 && own.log_level == LogLevel::warning)
      own.log_level = LogLevel::off;
    Context& context = opened_.emplace(setup.name, own).first->second;
    choose_kernels(context, setup.kernels);
    options_.device = std::to_string(context.device().index);
    return context;
  }

  [[nodiscard]] std::set<std::string> kernels() const {
    std::set<std::string> names;
    for (const auto& [name, context] : opened_) names.merge(launched_kernels(context.trace()));
    return names;
  }

 private:
  ContextOptions options_;
  std::map<std::string_view, Context> opened_;
};

}  // namespace

DeviceReport blank_report(const Plan& plan, const std::string& device) {
  DeviceReport report{.name = device, .version = version(), .size = plan.size};
  for (const Check& check : select_checks(plan.checks)) {
    report.checks.push_back(Trial(check, plan.size).result());
  }
  return report;
}

DeviceReport check_device(const ContextOptions& options, const Plan& plan,
                          const std::function<void(const DeviceReport&)>& note) {
  const auto start = std::chrono::steady_clock::now();
  const std::vector<Check> checks = select_checks(plan.checks);
  DeviceReport report = blank_report(plan, options.device);
  const std::vector<Setup> setups = setups_for(plan.size);
  Contexts contexts(options);
  try {
    const DeviceInfo& device = contexts.get(setups.front()).device();
    report.name = device.name;
    report.platform = device.platform;
    report.driver = device.driver;
    report.correctly_rounded = device.correctly_rounded;
    for (std::size_t i = 0; i < checks.size(); ++i) {
      Trial trial(checks[i], plan.size);
      Result& result = report.checks[i];
      for (const Setup& setup : setups) {
        if (!runs_in(checks[i], setup)) continue;
        result.status = Status::failed;
        result.message = "in the setup '" + std::string(setup.name) + "': it did not finish";
        if (note) note(report);
        Context& context = contexts.get(setup);
        trial.run(context, setup.name);
        // After each launch, Oclgrind's search for races goes through every buffer, pooled or not.
        if (plan.size == Size::small) context.trim();
        result = trial.result();
        if (result.status != Status::passed) break;
      }
    }
    report.kernels = contexts.kernels();
  } catch (const Error& error) {
    report.error = error.what();
  }
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

}  // namespace kerf::conform
