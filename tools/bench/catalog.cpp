#include "bench/run.hpp"

namespace kerf::bench {

// These are in suite/.
void aligned(Bench& bench);
void cad(Bench& bench);
void clearances(Bench& bench);
void closest(Bench& bench);
void crossing(Bench& bench);
void fits(Bench& bench);
void frames(Bench& bench);
void grid(Bench& bench);
void launches(Bench& bench);
void neighbors(Bench& bench);
void operations(Bench& bench);
void part(Bench& bench);
void pipes(Bench& bench);
void plant(Bench& bench);
void scatter(Bench& bench);
void self(Bench& bench);
void shaft(Bench& bench);
void slices(Bench& bench);
void swirl(Bench& bench);
void terrain(Bench& bench);
void walls(Bench& bench);

std::vector<Workload> kerf_workloads() {
  return {
      {"part", part},
      {"scatter", scatter},
      {"terrain", terrain},
      {"swirl", swirl},
      {"cad", cad},
      {"pipes", pipes},
      {"shaft", shaft},
      {"plant", plant},
      {"fits", fits},
      {"crossing", crossing},
      {"self", self},
      {"clearance", clearances},
      {"aligned", aligned},
      {"neighbors", neighbors},
      {"closest", closest},
      {"frames", frames},
      {"walls", walls},
      {"slices", slices},
      {"grid", grid},
      {"launches", launches},
      {"operations", operations},
  };
}

}  // namespace kerf::bench
