#pragma once

// A device is checked by a process of its own, so that a driver that crashes or hangs spoils only
// that device's results. That worker writes its report so far as a line, again and again, and the
// last one counts.

#include <string>
#include <vector>

#include "conform/report.hpp"

namespace kerf::conform {

/// What a worker writes to standard output, where a driver may write too.
std::string worker_line(const Report& report);

/// Runs a worker, and returns the last that it wrote, or else `so_far`. If it ends badly or passes
/// the time limit, the last device of that report has an error that says so.
Report run_worker(const std::vector<std::string>& command, double seconds, DeviceReport so_far);

}  // namespace kerf::conform
