#include <iostream>
#include <memory>
#include <utility>

#include "bench/run.hpp"
#include "command.hpp"
#include "profile_table.hpp"
#include "query.hpp"

namespace kerf::cli {
namespace {

struct BenchArguments {
  bench::Options options;
  QueryFlags query;
};

Setter set_bench_number(double& target) {
  return [&target](const std::string& text) { parse_numbers(text, {&target, 1}); };
}

std::string bench_details() {
  std::string text = "Workloads and their rows:";
  for (const std::string& name : bench::selectable_names(bench::kerf_workloads())) {
    const std::size_t slash = name.find('/');
    text += slash == std::string::npos ? "\n  " + name + ":" : " " + name.substr(slash + 1);
  }
  return text +
         "\n\nEvery row checks its answer, and the exit status is 1 if one is wrong.\n\n"
         "Examples:\n"
         "  kerf bench part scatter/closest\n"
         "  kerf bench --scale 0.01 --json";
}

void run_bench(const BenchArguments& arguments) {
  const std::vector<bench::Workload> workloads = bench::kerf_workloads();
  const std::string problem = bench::problem_with(arguments.options, workloads);
  if (!problem.empty()) throw UsageError(problem);

  ProgressBar::yield_to_output();
  QueryFlags flags = arguments.query;
  const bool profile = std::exchange(flags.profile, false);  // A table for each row instead.
  Query query(flags);
  bench::Options options = arguments.options;
  if (profile) {
    options.after_row = [&](const std::string& row) {
      report_profile(query.context(), "profile of " + row);
    };
  }
  const bool right = bench::run(query.context(), workloads, options, std::cout);
  query.finish("ran the benchmarks");
  if (!std::cout) throw std::runtime_error("cannot write to standard output");
  if (!right) throw std::runtime_error("a row failed or gave a wrong answer");
}

Command bench_command() {
  const auto arguments = std::make_shared<BenchArguments>();
  bench::Options& options = arguments->options;
  Command command{
      "bench",
      "Time generated workloads on a device, and check their answers",
      bench_details(),
      {{.names = "WORKLOAD",
        .help = "Workloads, or single rows as WORKLOAD/ROW; all if none is given",
        .set = [&options](const std::string& name) { options.selected.push_back(name); },
        .repeated = true},
       {"--scale", "FACTOR", "Multiply the numbers of triangles, rays and points (default 1)",
        set_bench_number(options.scale)},
       {"--seconds", "S", "About how long to time each row, in at least 3 runs (default 0.5)",
        set_bench_number(options.seconds)},
       {"--json", "", "Write JSON", set_flag(options.json)}},
      [arguments] { run_bench(*arguments); }};
  add_query_options(command, arguments->query);
  return command;
}

const CommandEntry bench_entry(110, bench_command);

}  // namespace
}  // namespace kerf::cli
