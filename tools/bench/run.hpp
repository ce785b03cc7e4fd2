#pragma once

// What a benchmark program needs: choose workloads, run them, print the figures.

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "kerf/context.hpp"

namespace kerf::bench {

class Bench;

struct Workload {
  std::string name;
  std::function<void(Bench&)> rows;
  /// Empty for kerf. Otherwise the CPU library that runs these rows; each of them is compared with
  /// kerf's row of the same name, which must come earlier.
  std::string peer;
};

struct Options {
  std::vector<std::string> selected;  ///< From selectable_names(). Empty: everything.
  double scale = 1;                   ///< Multiplies the numbers of triangles, rays and points.
  double seconds = 0.5;               ///< About how long a row is timed.
  bool json = false;
  std::function<void(const std::string& name)> after_row{};
};

std::vector<Workload> kerf_workloads();

/// Each workload's name, followed by its rows as "workload/row".
std::vector<std::string> selectable_names(const std::vector<Workload>& workloads);

/// Why `options` cannot be run, or nothing.
std::string problem_with(const Options& options, const std::vector<Workload>& workloads);

/// Runs the selected rows and prints them. Returns whether every one gave the right answer.
bool run(const Context& context, const std::vector<Workload>& workloads, const Options& options,
         std::ostream& out);

}  // namespace kerf::bench
