#pragma once

// Contexts and places that the tests of collisions share.

#include "conform/collision_scenes.hpp"
#include "support/context.hpp"
#include "support/mesh_state.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test::collisions {

/// Its launches do not depend on how long they take.
inline Context steady_context(std::uint64_t memory_limit = 0) {
  ContextOptions steady = options();
  steady.memory_limit = memory_limit;
  steady.launch_budget = {};
  steady.trace = memory_limit == 0;
  return Context(steady);
}

/// Turned, and 5 km from zero, of which `metre` is the unit.
inline Pose turned_5_km_away(double metre = 1) {
  Dice dice(51);
  return nested(shift_by({4000.1 * metre, -3000.7 * metre, 12.3 * metre}), random_turn(dice));
}

inline bool has_oriented_tree(const Mesh& mesh) {
  detail::MeshState& state = state_of(mesh);
  bool any = false;
  state.run_query("test", [&](detail::Call& call) {
    state.for_each_view(call, ~0U,
                        [&](const detail::MeshView& view) { any = any || view.oriented(); });
  });
  return any;
}

inline Soup block(const Double3& low, const Double3& high, int cells = 1) {
  return rounded_soup(box_soup({low, high}, cells));
}

/// The block from 0 to 8, with a cavity from 2 to 6.
inline Soup hollow_block(int cells = 1) {
  Soup soup = block({0, 0, 0}, {8, 8, 8}, cells);
  append(soup, inside_out(block({2, 2, 2}, {6, 6, 6}, cells)));
  return soup;
}

/// Poses that are refused, by a query as by an assembly.
inline std::vector<Pose> unusable_poses() {
  return {shift_by({0, NAN, 0}), shift_by({HUGE_VAL, 0, 0}), scale_by({1, 0, 1}),
          Pose{{{1, 2, 3, 0}, {2, 4, 6, 0}, {0, 0, 1, 0}}}};
}

}  // namespace kerf::test::collisions
