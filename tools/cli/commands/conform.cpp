#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <optional>
#include <sstream>

#include "command.hpp"
#include "conform/checks.hpp"
#include "conform/device_run.hpp"
#include "conform/process.hpp"
#include "conform/worker.hpp"
#include "output.hpp"
#include "runtime/path_text.hpp"

namespace kerf::cli {
namespace {

struct ConformArguments {
  conform::Plan plan;
  std::string device;
  std::vector<std::string> compared;
  std::string output;
  std::string junit;
  std::string worker;
  double time_limit = 1800;
  bool no_doubles = false;
  bool json = false;
  bool verbose = false;
};

Setter add_text(std::vector<std::string>& target) {
  return [&target](const std::string& text) { set_text(target.emplace_back())(text); };
}

void work_on_device(const ConformArguments& arguments) {
  ContextOptions options;
  options.device = arguments.device;
  options.log_level = arguments.verbose ? LogLevel::debug : LogLevel::warning;
  const auto write = [](const conform::DeviceReport& device) {
    print(conform::worker_line({device}));
  };
  write(conform::check_device(options, arguments.plan, write));
}

void work_on_list() {
  conform::Report found;
  for (const DeviceInfo& device : devices()) found.push_back({.name = device.name});
  if (found.empty()) {
    // A context's error says what to install.
    try {
      const Context context;
    } catch (const std::exception& error) {
      found.push_back({.name = "no device", .error = error.what()});
    }
  }
  print(conform::worker_line(found));
}

conform::Report check_devices(const ConformArguments& arguments) {
  const std::string program = conform::own_program();
  const char* const usual = std::getenv("KERF_DEVICE");
  const std::string chosen =
      arguments.device.empty() && usual != nullptr ? usual : arguments.device;
  std::vector<std::string> wanted;
  if (!chosen.empty()) wanted.push_back(chosen);
  std::vector<std::string> names = wanted;
  if (wanted.empty()) {
    // Even listing the devices runs the drivers' code.
    conform::Report found = conform::run_worker({program, "conform", "--worker=list"},
                                                arguments.time_limit, {.name = "the drivers"});
    for (const conform::DeviceReport& device : found) {
      if (!device.error.empty()) {
        conform::DeviceReport failed = conform::blank_report(arguments.plan, device.name);
        failed.error = device.error;
        return {failed};
      }
      wanted.push_back(std::to_string(wanted.size()));
      names.push_back(device.name);
    }
  }

  conform::Report all;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    std::vector<std::string> command = {program, "conform"};
    command.insert(command.end(), arguments.plan.checks.begin(), arguments.plan.checks.end());
    command.insert(command.end(), {"--worker=check", "--device=" + wanted[i]});
    if (arguments.plan.size == conform::Size::small) command.emplace_back("--small");
    if (arguments.verbose) command.emplace_back("--verbose");
    report("checking " + names[i] + "; compiling its kernels may take some minutes");
    all.push_back(conform::run_worker(command, arguments.time_limit,
                                      conform::blank_report(arguments.plan, names[i]))
                      .at(0));
  }
  return all;
}

conform::Report read_reports(const std::vector<std::string>& paths) {
  conform::Report all;
  for (const std::string& path : paths) {
    std::ifstream file(detail::path_from_text(path), std::ios::binary);
    std::ostringstream text;
    if (!(text << file.rdbuf())) throw std::runtime_error("cannot read a report from " + path);
    try {
      const conform::Report one = conform::parse_report(text.str());
      if (one.empty()) throw std::runtime_error("it has no device");
      all.insert(all.end(), one.begin(), one.end());
    } catch (const std::exception& error) {
      throw std::runtime_error(path + " is not a report of 'kerf conform': " + error.what());
    }
  }
  if (all.size() == 2 && all[0].size != all[1].size) {
    throw std::runtime_error("only one report was made with --small, so no digests compare");
  }
  return all;
}

void refuse_wrong_usage(const ConformArguments& arguments) {
  try {
    conform::select_checks(arguments.plan.checks);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
  if (!(arguments.time_limit > 0)) throw UsageError("--time-limit must be more than 0");
  if (arguments.compared.size() == 1) throw UsageError("--compare needs two reports or more");
  if (!arguments.compared.empty() &&
      (!arguments.plan.checks.empty() || !arguments.device.empty() ||
       arguments.plan.size == conform::Size::small || arguments.no_doubles)) {
    throw UsageError(
        "--compare runs nothing, so it takes no checks, --device, --small or --no-doubles");
  }
  if (arguments.output == "-" || arguments.junit == "-") {
    throw UsageError("--output and --junit need files; --json writes to standard output");
  }
  refuse_overwrite(arguments.output, arguments.compared);
  refuse_overwrite(arguments.junit, arguments.compared);
  refuse_overwrite(arguments.junit, {arguments.output});
}

std::vector<std::string> without_doubles(const std::vector<std::string>& chosen) {
  std::vector<std::string> names;
  for (const conform::Check& check : conform::select_checks(chosen)) {
    if (!check.needs_double) names.push_back(check.name);
  }
  if (names.empty()) throw UsageError("--no-doubles leaves none of these checks");
  return names;
}

void run_conform(ConformArguments arguments) {
  refuse_wrong_usage(arguments);
  if (arguments.no_doubles) arguments.plan.checks = without_doubles(arguments.plan.checks);
  if (arguments.worker == "list") return work_on_list();
  if (arguments.worker == "check") return work_on_device(arguments);

  // A path that cannot be written is refused before the work.
  std::optional<Output> json;
  std::optional<Output> junit;
  if (!arguments.output.empty()) json.emplace(arguments.output);
  if (!arguments.junit.empty()) junit.emplace(arguments.junit);
  const bool comparing = !arguments.compared.empty();
  const conform::Report found =
      comparing ? read_reports(arguments.compared) : check_devices(arguments);
  const auto save = [](std::optional<Output>& output, const std::string& text) {
    if (!output) return;
    output->file().write(text);
    output->file().commit();
  };
  save(json, conform::report_json(found));
  save(junit, conform::report_junit(found));
  print(arguments.json ? conform::report_json(found) : conform::report_text(found, comparing));

  const std::vector<std::string> problems = conform::problems_of(found);
  if (!problems.empty()) {
    throw std::runtime_error(counted(problems.size(), "problem") + "; the first: " + problems[0]);
  }
  report(counted(conform::common_check_count(found), "check") + " passed on " +
         counted(found.size(), "device"));
}

std::string conform_details() {
  std::string text = "Families and their checks:";
  std::string family;
  for (const conform::Check& check : conform::all_checks()) {
    const std::size_t slash = check.name.find('/');
    if (family != check.name.substr(0, slash)) {
      family = check.name.substr(0, slash);
      text.append("\n  ").append(family).append(":");
    }
    text.append(" ").append(check.name.substr(slash + 1));
  }
  return text +
         "\n\nThe exit status is 0 only if every check ran and passed on every device.\n"
         "With --compare, a check that one report lacks does not apply, but any two\n"
         "reports must have a check in common.\n\n"
         "Examples:\n"
         "  kerf conform -o here.json --junit here.xml\n"
         "  kerf conform rays/hard --device gpu\n"
         "  kerf conform --compare here.json there.json";
}

Command conform_command() {
  const auto arguments = std::make_shared<ConformArguments>();
  ConformArguments& set = *arguments;
  return {
      "conform",
      "Check every operation on every device against references and expected bits",
      conform_details(),
      {{.names = "CHECK",
        .help = "Families, or single checks as FAMILY/CHECK; all if none is given",
        .set = add_text(set.plan.checks),
        .repeated = true},
       {"--device", "TEXT|INDEX",
        "Only gpu, cpu, or an index or part of a name from 'kerf devices'", set_text(set.device)},
       {"--small", "", "Use tiny inputs, for a simulator such as Oclgrind",
        [&set](const std::string&) { set.plan.size = conform::Size::small; }},
       {"--no-doubles", "", "Leave out the checks that need doubles", set_flag(set.no_doubles)},
       {"--time-limit", "S", "The seconds that one device may take (default 1800)",
        [&set](const std::string& text) {
          parse_numbers(text, {&set.time_limit, 1});
        }},
       {"--json", "", "Write JSON in place of the table", set_flag(set.json)},
       {"-o,--output", "FILE", "Also save the report as JSON", set_text(set.output)},
       {"--junit", "FILE", "Also save it as JUnit XML", set_text(set.junit)},
       {.names = "--compare",
        .value = "FILE",
        .help = "Run nothing, and compare saved reports",
        .set = add_text(set.compared),
        .repeated = true},
       {"--worker", "list|check",
        "Be the process that lists the devices or checks one, to debug it",
        set_choice(set.worker, {"list", "check"})},
       {"-v,--verbose", "", "Log what kerf does to standard error", set_flag(set.verbose)}},
      [arguments] { run_conform(*arguments); }};
}

const CommandEntry conform_entry(120, conform_command);

}  // namespace
}  // namespace kerf::cli
