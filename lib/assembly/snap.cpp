// Snapping to the edges and vertices of an Assembly. See cl/assembly/snap.cl.

#include <cmath>

#include "arrays/aliasing.hpp"
#include "arrays/async.hpp"
#include "assembly/assembly_state.hpp"
#include "kerf/assembly.hpp"
#include "rays/cast.hpp"
#include "runtime/fail.hpp"
#include "thickness/cone.hpp"

namespace kerf {
namespace detail {
namespace {

// How much the cone's radius grows for each unit along its axis.
float widening_of(const SnapOptions& options) {
  const double drop = cone_versine(options.cone_angle);
  if (!(options.radius >= 0 && options.radius < 1e38)) {
    refuse("the cone's radius must be finite, and zero or more, not {}", options.radius);
  }
  if (options.radius == 0 && drop == 0) refuse("a cone needs an angle or a radius above zero");
  return static_cast<float>(std::sqrt(drop * (2 - drop)) / (1 - drop));
}

void snap_to(AssemblyState& assembly, View rays, Snaps& snaps, const SnapOptions& options) {
  const DefaultFloats floats;
  const float widening = widening_of(options);
  const Fields results{{&snaps.instance}, {&snaps.triangle}, {&snaps.corner},
                       {&snaps.offset},   {&snaps.t},        {&snaps.point}};
  SafeInputs safe(*assembly.runtime, results);
  rays = safe(checked_rays(rays));
  const Given given(rays);
  assembly.run_search("snap", rays.size(), [&](Call& call) {
    stream(call,
           {.count = rays.size(),
            .inputs = {given.column},
            .outputs = size_fields(call, results, rays.size()),
            .largest_batch = most_cast_rays},
           [&](const Batch& batch) {
             std::vector<Argument> arguments =
                 given.arguments(batch.inputs[0], {static_cast<std::uint32_t>(rays.width()),
                                                   static_cast<float>(options.radius), widening,
                                                   options.to == SnapTo::edge ? 1U : 0U});
             arguments.insert(arguments.end(), batch.outputs.begin(), batch.outputs.end());
             arguments.emplace_back(TurnCounter{});
             assembly.launch(call, traversal_kernel("assembly/snap.cl", "snap_to_instances"),
                             batch.count, options.mask, arguments);
           });
  });
}

}  // namespace
}  // namespace detail

Snaps Assembly::snap(View rays, const SnapOptions& options) const {
  Snaps snaps;
  snap(rays, snaps, options);
  return snaps;
}

void Assembly::snap(View rays, Snaps& snaps, const SnapOptions& options) const {
  detail::snap_to(state(), rays, snaps, options);
}

Pending Assembly::snap_async(BorrowedView rays, Snaps& snaps, const SnapOptions& options) const {
  detail::AssemblyState& assembly = state();
  return detail::query_later(*assembly.runtime, [&assembly, rays, &snaps, options] {
    detail::snap_to(assembly, rays, snaps, options);
  });
}

}  // namespace kerf
