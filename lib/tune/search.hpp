#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "kerf/tune.hpp"
#include "operations/operation.hpp"
#include "runtime/tuning/tuning_file.hpp"

namespace kerf::detail {

// Both searches need a context that traces. They leave their choice applied to it, and tell
// `report` what fraction of their work is done.

/// Tunes the kernels that take a noticeable part of `scene`, except those in `settled`.
std::vector<KernelTuning> search_shapes(const Context& context, const Scene& scene,
                                        const Settings& settled, bool exhaustive,
                                        const std::function<void(double)>& report);

/// The most rays for which the cooperative kernels are faster, for both closest hits and all hits,
/// at the mesh of a scene of this `size`. Unset if the answers differ.
std::optional<std::uint64_t> search_few_rays(const Context& context, std::size_t size,
                                             const std::function<void(double)>& report);

}  // namespace kerf::detail
