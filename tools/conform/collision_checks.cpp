#include <stdexcept>

#include "conform/checks.hpp"
#include "conform/collision_scenes.hpp"
#include "conform/plain_clearance.hpp"
#include "conform/plain_pairs.hpp"

namespace kerf::conform {
namespace {

template <Precision Kept>
using RealOf = std::conditional_t<Kept == Precision::float64, double, float>;

Answer pair_answer(const PairList& pairs, bool any) {
  Table table{"intersections", "pair", {"a", "b"}};
  for (const auto& [a, b] : pairs)
    table.rows.push_back({static_cast<double>(a), static_cast<double>(b)});
  return {table, column_table("intersects", "query", std::vector{any ? 1 : 0})};
}

Answer plain_grid_answer(const Soup& a, const Soup& b, bool within) {
  const PairList pairs =
      plain_pairs(a, b, within, [](float x) { return static_cast<std::int64_t>(x); });
  return pair_answer(pairs, !pairs.empty());
}

// The second mesh is drawn mirrored and unevenly scaled, and its pose undoes that exactly.
template <Precision Kept, int Stretch>
void intersections_between(Trial& trial) {
  using Real = RealOf<Kept>;
  const std::size_t count = trial.sized(600, 12);
  const Soup a = grid_triangles(count, trial.sized(7, 1), 41);
  const Soup b = grid_triangles(count, trial.sized(7, 1), 42);
  auto drawn = skewed<Real>(b, Stretch);
  for (auto& p : drawn) p = {2 * p[1], -p[2], p[0] / 4};
  const Pose place = shift_by(far_away);
  const Pose pose = nested(place, {{{0, 0, 4, 0}, {0.5, 0, 0, 0}, {0, -1, 0, 0}}});
  const Mesh first(trial.context(), skewed<Real>(a, Stretch), {.precision = Kept});
  Mesh second(trial.context(), drawn, {.precision = Kept});
  const auto answer = [&](const IntersectionOptions& options) {
    TrianglePairs pairs(trial.context(), Memory::device);
    intersections_async(first, place, second, pose, pairs, options).wait();
    return pair_answer(pair_list(pairs), intersects(first, place, second, pose, options));
  };
  trial.expect("two grids", answer({}), [&] { return plain_grid_answer(a, b, false); });
  if (Kept == Precision::float64 || Stretch != 1) return;
  const Masked masked(b);
  second.set_masks(masked.masks);
  trial.expect("masks", answer({.mask_b = Masked::mask}),
               [&] { return plain_grid_answer(a, masked.seen, false); });
}

template <Precision Kept, int Stretch>
void intersections_within(Trial& trial) {
  const auto answer = [&](const auto& soup) {
    const Mesh mesh(trial.context(), soup, {.precision = Kept});
    return pair_answer(pair_list(self_intersections(mesh)), intersects_itself(mesh));
  };
  const Soup grid = grid_triangles(trial.sized(700, 16), trial.sized(6, 1), 43);
  trial.expect("a grid", answer(skewed<RealOf<Kept>>(grid, Stretch)),
               [&] { return plain_grid_answer(grid, grid, true); });
  trial.expect("a sound soup", answer(workloads::soup(lumpy_ball(trial.sized(3, 1)))),
               [] { return pair_answer({}, false); });
}

Table clearance_table(const Clearance& found) {
  const auto& [ax, ay, az] = found.point_a;
  const auto& [bx, by, bz] = found.point_b;
  return {"clearance",
          "query",
          {"distance", "triangle_a", "triangle_b", "ax", "ay", "az", "bx", "by", "bz"},
          {{found.distance, static_cast<double>(found.triangle_a),
            static_cast<double>(found.triangle_b), ax, ay, az, bx, by, bz}}};
}

// Rounding decides among the triangles at a nearest edge or vertex, so any that are right pass.
void expect_clearance(Trial& trial, const HostAssembly& scene, const std::vector<Mesh>& parts,
                      std::size_t a, std::size_t b, double slack) {
  const HostAssembly::Placing& first = scene.instances[a];
  const HostAssembly::Placing& second = scene.instances[b];
  const Clearance found = clearance(parts[first.part], first.pose, parts[second.part], second.pose);
  const std::string label = "instances " + std::to_string(a) + " and " + std::to_string(b);
  trial.expect(label, {clearance_table(found)}, [&] {
    const std::string fault =
        fault_in_points(found, scene.corners_of(a), scene.corners_of(b), slack);
    if (!fault.empty()) throw std::runtime_error(label + ": " + fault);
    Table table = clearance_table(found);
    table.rows[0][0] = plain_clearance(scene.corners_of(a), scene.corners_of(b));
    table.slack = {{slack, 0, 0, 0, 0, 0, 0, 0, 0}};
    return Answer{table};
  });
}

// Each instance against the next.
void expect_clearances(Trial& trial, const HostAssembly& scene, Precision kept, double slack) {
  std::vector<Mesh> parts;
  for (const Soup& part : scene.parts)
    parts.emplace_back(trial.context(), part, MeshOptions{.precision = kept});
  for (std::size_t i = 1; i < scene.instances.size(); ++i)
    expect_clearance(trial, scene, parts, i - 1, i, slack);
}

void clearance_of_balls(Trial& trial) {
  // Some balls are drawn 2,000 from their own zero, where the other mesh is rounded to 2^-13.
  expect_clearances(trial, heap_of_balls(trial.sized(2, 1), trial.sized(12, 2), far_away),
                    Precision::float32, 0x1p-11);
}

// A hollow ball, with a ball in its wall, one in its cavity, and one through its surface.
template <Precision Kept>
void clearance_of_nested(Trial& trial) {
  const auto ball_at = [](double x) {
    return HostAssembly::Placing{1, nested(shift_by({x, 0, 0}), scale_by({0.05, 0.05, 0.05}))};
  };
  const HostAssembly::Placing hollow{0, identity_pose};
  HostAssembly scene{
      {hollow_ball(2), workloads::soup(lumpy_ball(1))},
      {ball_at(0.8), hollow, ball_at(0.1), {1, shift_by({1.3, 0, 0})}, hollow, ball_at(-0.8)}};
  scene.instances.resize(trial.sized(6, 3));
  expect_clearances(trial, scene, Kept, Kept == Precision::float64 ? 0x1p-46 : 0x1p-19);
}

void clearance_of_rods(Trial& trial) {
  expect_clearances(trial, heap_of_rods(1, trial.sized(10, 2), far_away), Precision::float32,
                    0x1p-11);
}

}  // namespace

std::vector<Check> collision_checks() {
  constexpr Precision floats = Precision::float32;
  constexpr Precision doubles = Precision::float64;
  return {
      {"intersections/grids", intersections_between<floats, 1>, not_cooperative | little_memory},
      {"intersections/tilted", intersections_between<floats, 256>, not_cooperative},
      {"intersections/doubles", intersections_between<doubles, 1>, not_cooperative, true},
      {"intersections/self", intersections_within<floats, 1>, not_cooperative | little_memory},
      {"intersections/self-tilted", intersections_within<floats, 256>, not_cooperative},
      {"intersections/self-doubles", intersections_within<doubles, 1>, not_cooperative, true},
      {"clearance/balls", clearance_of_balls, not_cooperative},
      {"clearance/nested", clearance_of_nested<floats>, not_cooperative | little_memory},
      {"clearance/tilted", clearance_of_rods, not_cooperative},
      {"clearance/doubles", clearance_of_nested<doubles>, not_cooperative, true}};
}

}  // namespace kerf::conform
