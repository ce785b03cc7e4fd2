#include "conform/device_run.hpp"

#include <array>
#include <chrono>
#include <limits>
#include <optional>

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
  std::array<std::uint64_t, 2> chunk{};  // By Size.
  std::array<std::uint64_t, 2> memory_limit{};
};

constexpr std::uint64_t every_ray = std::numeric_limits<std::uint64_t>::max();

constexpr std::array setups = {
    Setup{"default"},
    Setup{"solo", 0, {true, 0}, 0, {4099, 29}},
    Setup{"teams", 0, {false, every_ray}, 0, {509, 17}},
    Setup{"groups-of-37", other_groups, {false, 0}, 37},
    Setup{"groups-of-256", other_groups, {std::nullopt, 0}, 256, {10007, 0}},
    Setup{"little-memory", little_memory, {}, 0, {}, {2 << 20, 64 << 10}},
};

// A context for each setup, opened when it is first needed.
class Contexts {
 public:
  Contexts(ContextOptions options, Size size)
      : options_(std::move(options)), size_(static_cast<std::size_t>(size)) {
    options_.trace = true;
  }

  const Context& get(std::size_t number) {
    std::optional<Context>& context = opened_.at(number);
    if (!context) {
      const Setup& setup = setups.at(number);
      options_.group_size = setup.group_size;
      options_.chunk = setup.chunk.at(size_);
      options_.memory_limit = setup.memory_limit.at(size_);
      choose_kernels(context.emplace(options_), setup.kernels);
      options_.device = std::to_string(context->device().index);
    }
    return *context;
  }

  [[nodiscard]] std::set<std::string> kernels() const {
    std::set<std::string> names;
    for (const std::optional<Context>& context : opened_) {
      if (context) names.merge(launched_kernels(context->trace()));
    }
    return names;
  }

 private:
  ContextOptions options_;
  std::size_t size_;
  std::array<std::optional<Context>, setups.size()> opened_;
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
  Contexts contexts(options, plan.size);
  try {
    const DeviceInfo& device = contexts.get(0).device();
    report.name = device.name;
    report.platform = device.platform;
    report.driver = device.driver;
    report.correctly_rounded = device.correctly_rounded;
    for (std::size_t i = 0; i < checks.size(); ++i) {
      Trial trial(checks[i], plan.size);
      Result& result = report.checks[i];
      for (std::size_t k = 0; k < setups.size(); ++k) {
        const Setup& setup = setups.at(k);
        if ((setup.only_for & ~checks[i].setups) != 0) continue;
        result.status = Status::failed;
        result.message = "in the setup '" + std::string(setup.name) + "': it did not finish";
        if (note) note(report);
        trial.run(contexts.get(k), setup.name);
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
