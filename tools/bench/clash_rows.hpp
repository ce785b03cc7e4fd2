#pragma once

#include "bench/bench.hpp"

namespace kerf::bench {

/// The rows of `plant` that are in suite/clashes.cpp.
void add_plant_clash_rows(Bench& bench);

}  // namespace kerf::bench
