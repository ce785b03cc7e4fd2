#pragma once

// What kerf and the drivers must not do to the process that embeds them.

#include <functional>

namespace kerf::detail {

/// Runs `start`, which may start drivers, with DefaultFloats. Then it puts back the signal handlers
/// that they replaced, as PoCL and LLVM do.
void start_drivers(const std::function<void()>& start);

/// Whether this process was forked after start_drivers(). The threads of the drivers and of kerf
/// are then gone, so nothing may be waited for or released.
bool is_forked() noexcept;

/// Throws `device_failure` if is_forked().
void refuse_if_forked();

}  // namespace kerf::detail
