#pragma once

#include <vector>

#include "bench/run.hpp"

namespace kerf::bench {

// Each peer has a file of its name.
std::vector<Workload> embree_workloads();
std::vector<Workload> fcl_workloads();
std::vector<Workload> nanoflann_workloads();
std::vector<Workload> plain_loop_workloads();

/// One of Embree's workloads, in a file of its own.
void embree_plant(Bench& bench);

/// kerf's workload `file` on the assembly at `path`, and then FCL's.
std::vector<Workload> file_workloads(const std::string& path);

inline std::vector<std::vector<Workload>> all_peers() {
  return {
      embree_workloads(),
      fcl_workloads(),
      nanoflann_workloads(),
      plain_loop_workloads(),
  };
}

}  // namespace kerf::bench
