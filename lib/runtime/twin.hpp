#pragma once

#include "kerf/context.hpp"

namespace kerf::detail {

/// A silent context with its own queues and memory, which shares the device, programs, tuning and
/// cancel flag of `first`. It must be destroyed before `first`.
Context twin_of(Runtime& first);

}  // namespace kerf::detail
