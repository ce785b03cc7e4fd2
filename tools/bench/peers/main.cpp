#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <iostream>

#include "bench/peers/peers.hpp"

namespace kerf::bench {
namespace {

// Each of kerf's workloads is followed by its peers, so that they run under the same conditions.
std::vector<Workload> workloads_with_peers() {
  std::vector<Workload> all;
  for (const Workload& own : kerf_workloads()) {
    all.push_back(own);
    for (const std::vector<Workload>& peer : all_peers()) {
      std::copy_if(peer.begin(), peer.end(), std::back_inserter(all),
                   [&](const Workload& workload) { return workload.name == own.name; });
    }
  }
  return all;
}

int run_with_peers(int argc, char** argv) {
  std::vector<Workload> workloads = workloads_with_peers();
  Options options;
  ContextOptions context;
  std::string file;
  CLI::App app("Runs 'kerf bench' beside CPU libraries that do the same work on all cores.");
  app.add_option("WORKLOAD", options.selected, "Workloads or single rows; all if none is given");
  app.add_option("--scale", options.scale, "Multiply the numbers of triangles, rays and points");
  app.add_option("--seconds", options.seconds, "About how long to time each row");
  app.add_flag("--json", options.json, "Write JSON");
  app.add_option("--device", context.device, "kerf's device, as for 'kerf bench'");
  app.add_option("--assembly", file, "Add the workload 'file', on the parts of this file");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!file.empty()) std::ranges::copy(file_workloads(file), std::back_inserter(workloads));
  if (const std::string problem = problem_with(options, workloads); !problem.empty()) {
    std::cerr << "kerf-peers: " << problem << '\n';
    return 2;
  }
  return run(Context(context), workloads, options, std::cout) ? 0 : 1;
}

}  // namespace
}  // namespace kerf::bench

int main(int argc, char** argv) {
  try {
    return kerf::bench::run_with_peers(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "kerf-peers: " << error.what() << '\n';
    return 1;
  }
}
