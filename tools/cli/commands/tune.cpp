#include "kerf/tune.hpp"

#include <chrono>
#include <iomanip>
#include <memory>
#include <sstream>

#include "command.hpp"
#include "json.hpp"
#include "kerf/error.hpp"
#include "query.hpp"

namespace kerf::cli {
namespace {

struct TuneFlags {
  TuneOptions options;
  QueryFlags query;
  bool json = false;
};

Json trial_json(const TuneTrial& trial) {
  return Json::object({{"group", trial.group},
                       {"items", trial.items},
                       {"seconds", trial.rejected ? Json() : Json(trial.seconds)},
                       {"rejected", trial.rejected}});
}

std::string tuning_json(const TuneReport& tuned, double seconds) {
  std::vector<Json> kernels;
  for (const KernelTuning& kernel : tuned.kernels) {
    std::vector<Json> trials;
    trials.reserve(kernel.trials.size());
    for (const TuneTrial& trial : kernel.trials) trials.push_back(trial_json(trial));
    kernels.push_back(Json::object({{"name", kernel.name},
                                    {"operation", kernel.operation},
                                    {"before", trial_json(kernel.before)},
                                    {"chosen", trial_json(kernel.chosen)},
                                    {"trials", Json::array(trials)}}));
  }
  return Json::object({{"version", 1},
                       {"device", tuned.device.name},
                       {"driver", tuned.device.driver},
                       {"file", tuned.file.empty() ? Json() : Json(tuned.file)},
                       {"seconds", seconds},
                       {"few_rays", tuned.few_rays},
                       {"kernels", Json::array(kernels)}})
      .text();
}

std::string tuning_text(const TuneReport& tuned) {
  std::ostringstream text;
  const auto row = [&](const auto& name, const auto&... cells) {
    text << std::left << std::setw(28) << name << std::right;
    ((text << std::setw(11) << cells), ...);
    text << '\n';
  };
  text << std::fixed << std::setprecision(3);
  row("kernel", "group", "items", "ms", "ms before");
  for (const KernelTuning& kernel : tuned.kernels) {
    const TuneTrial& chosen = kernel.chosen;
    row(kernel.name, chosen.group, chosen.items == 0 ? "loop" : std::to_string(chosen.items),
        1e3 * chosen.seconds, 1e3 * kernel.before.seconds);
  }
  if (tuned.few_rays != 0)
    text << "Up to " << counted(tuned.few_rays, "ray") << " get a group each.\n";
  return text.str();
}

void run_tune(const TuneFlags& flags) {
  ProgressBar bar;
  const auto start = std::chrono::steady_clock::now();
  TuneReport tuned;
  try {
    tuned = tune(bar.attach(flags.query.context), flags.options);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) throw UsageError(error.what());
    throw;
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  print(flags.json ? tuning_json(tuned, took.count()) : tuning_text(tuned));
  report("tuned " + counted(tuned.kernels.size(), "kernel") + " on " + tuned.device.name + " (" +
         kind_name(tuned.device.kind) + "); " +
         (tuned.file.empty() ? "nothing was saved" : "saved in " + tuned.file));
}

Command tune_command() {
  const auto flags = std::make_shared<TuneFlags>();
  TuneOptions& options = flags->options;
  Command command{
      "tune",
      "Find and save the fastest way to launch each kernel on a device",
      "Later runs, and programs that use the library, read the result from tuning.json in the\n"
      "cache folder. Answers do not depend on it. Leave the device otherwise idle.\n\n"
      "Examples:\n"
      "  kerf tune\n"
      "  kerf tune closest_hits all_hits --exhaustive --dry-run --json",
      {{.names = "OPERATION",
        .help = "Operations to tune, such as build_mesh or closest_hits; all if none is given",
        .set = [&options](const std::string& name) { options.operations.push_back(name); },
        .repeated = true},
       {"--scale", "FACTOR", "Multiply the size of the generated scenes (default 1)",
        [&options](const std::string& text) {
          parse_numbers(text, {&options.scale, 1});
        }},
       {"--exhaustive", "", "Try every pair of group size and items", set_flag(options.exhaustive)},
       {"--dry-run", "", "Save nothing", [&options](const std::string&) { options.save = false; }},
       {"--json", "", "Write JSON", set_flag(flags->json)}},
      [flags] { run_tune(*flags); }};
  add_query_options(command, flags->query);
  std::erase_if(command.options, [](const Option& option) {
    return option.names == "--chunk" || option.names == "--group-size" ||
           option.names == "--trace" || option.names == "--profile";
  });
  return command;
}

const CommandEntry tune_entry(100, tune_command);

}  // namespace
}  // namespace kerf::cli
