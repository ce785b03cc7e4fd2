#include "bench/run.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <thread>

#include "bench/bench.hpp"
#include "bench/report.hpp"

namespace kerf::bench {
namespace {

// Peers round where kerf is exact, so they gain or lose a few hits near edges.
constexpr double peer_tolerance = 1e-3;

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

template <class Named>
const Named* find_named(const std::vector<Named>& items, const std::string& name) {
  const auto found = std::find_if(items.begin(), items.end(),
                                  [&](const Named& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

void compare_with_kerf(Row& row, Result& peer, const Result* ours) {
  if (ours == nullptr || !ours->peer.empty())
    return row.expect(false, "a row of kerf's to compare");
  if (peer.timing && ours->timing) peer.kerf_speedup = peer.timing->median / ours->timing->median;
  for (const auto& [name, value] : peer.answer) {
    const Quantity* own = find_named(ours->answer, name);
    const bool agrees =
        own != nullptr && std::abs(value - own->value) <= peer_tolerance * std::abs(own->value);
    row.expect(agrees, agrees ? "within 0.1% of kerf" : name + " within 0.1% of kerf");
  }
}

}  // namespace

std::vector<std::string> selectable_names(const std::vector<Workload>& workloads) {
  std::vector<std::string> names;
  for (const Workload& workload : workloads) {
    if (!workload.peer.empty()) continue;
    names.push_back(workload.name);
    Bench bench(nullptr, Scale(1), [&](const std::string& row, const Bench::Body& /*body*/) {
      names.push_back(workload.name + "/" + row);
    });
    workload.rows(bench);
  }
  return names;
}

std::string problem_with(const Options& options, const std::vector<Workload>& workloads) {
  // The largest scene has 10M triangles, and triangle numbers have 32 bits.
  if (!(options.scale > 0 && options.scale <= 400))
    return "--scale must be above 0 and at most 400";
  if (!(options.seconds >= 0)) return "--seconds must be 0 or more";
  const std::vector<std::string> names = selectable_names(workloads);
  const auto unknown =
      std::find_if(options.selected.begin(), options.selected.end(),
                   [&](const std::string& name) { return !contains(names, name); });
  if (unknown == options.selected.end()) return {};
  std::string problem = "there is no workload or row '" + *unknown + "'; the names are";
  for (const std::string& name : names) problem.append(" ").append(name);
  return problem;
}

bool run(const Context& context, const std::vector<Workload>& workloads, const Options& options,
         std::ostream& out) {
  const Scale scale(options.scale);
  const std::string cpu = std::to_string(std::thread::hardware_concurrency()) + " CPU threads";
  if (!options.json) print_heading(out, context.device(), options.scale);

  std::vector<Result> results;
  for (const Workload& workload : workloads) {
    const bool whole = options.selected.empty() || contains(options.selected, workload.name);
    Bench bench(&context, scale, [&](const std::string& name, const Bench::Body& body) {
      Result result{.name = workload.name + "/" + name,
                    .peer = workload.peer,
                    .device = workload.peer.empty() ? context.device().name : cpu};
      if (!whole && !contains(options.selected, result.name)) return;
      Row row(result, scale, options.seconds, workload.peer.empty() ? &context : nullptr);
      try {
        body(row);
        if (!result.peer.empty()) compare_with_kerf(row, result, find_named(results, result.name));
      } catch (const std::exception& error) {
        result.failed.emplace_back(error.what());
      }
      if (!options.json) print_row(out, result);
      if (options.after_row) options.after_row(result.name);
      results.push_back(std::move(result));
    });
    workload.rows(bench);
    Context(context).trim();  // The next workload has other sizes.
  }

  if (options.json) print_json(out, context.device(), options.scale, results);
  return std::all_of(results.begin(), results.end(),
                     [](const Result& result) { return result.failed.empty(); });
}

}  // namespace kerf::bench
