#pragma once

#include "kerf/context.hpp"

namespace kerf::cli {

/// Runs each operation on a tiny scene, in every form that needs a program of its own. CI compiles
/// those programs for AMD GPUs, and fails if a kernel file or one of its switches is not among
/// them.
void run_every_operation(const Context& context);

}  // namespace kerf::cli
