#include "bench/run.hpp"

namespace kerf::bench {

// Each of these has a file of its name in suite/.
void aligned(Bench& bench);
void cad(Bench& bench);
void closest(Bench& bench);
void frames(Bench& bench);
void launches(Bench& bench);
void neighbors(Bench& bench);
void operations(Bench& bench);
void part(Bench& bench);
void scatter(Bench& bench);
void swirl(Bench& bench);
void terrain(Bench& bench);

std::vector<Workload> kerf_workloads() {
  return {
      {"part", part},     {"scatter", scatter},   {"terrain", terrain},       {"swirl", swirl},
      {"cad", cad},       {"aligned", aligned},   {"neighbors", neighbors},   {"closest", closest},
      {"frames", frames}, {"launches", launches}, {"operations", operations},
  };
}

}  // namespace kerf::bench
