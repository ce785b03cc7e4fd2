#pragma once

#include <functional>

#include "bench/result.hpp"

namespace kerf::bench {

/// Runs `work` twice to warm up, and then times it for about `seconds`, but at least three times.
Timing time_warm_runs(const std::function<void()>& work, double seconds);

}  // namespace kerf::bench
