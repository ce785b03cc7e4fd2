#include "conform/checks.hpp"
#include "conform/plain_distances.hpp"
#include "conform/scenes.hpp"
#include "kerf/mesh.hpp"

namespace kerf::conform {
namespace {

Table wall_table() { return {"thickness", "triangle", {"thickness", "opposite"}}; }

Answer wall_answer(const Walls& walls) {
  const auto thickness = walls.thickness.to_vector();
  const auto opposite = walls.opposite.to_vector();
  Table table = wall_table();
  for (std::size_t i = 0; i < thickness.size(); ++i) {
    table.rows.push_back({thickness[i], static_cast<double>(opposite.at(i))});
  }
  return {table};
}

constexpr double wall_slack = 0x1p-14;

Table plain_wall_table(const Soup& soup, const ThicknessOptions& cone = {.rays = 1}) {
  Table table = wall_table();
  for (std::size_t i = 0; i < soup.size() / 3; ++i) {
    const ReferenceWall wall = reference_wall(soup, i, cone.cone_angle, cone.rays);
    table.rows.push_back({wall.thickness, static_cast<double>(wall.opposite)});
    table.slack.push_back({wall.opposite == miss ? 0 : wall_slack, 0});
  }
  return table;
}

template <Precision Kept>
void thickness_axis(Trial& trial) {
  Soup soup = hollow_ball(trial.sized(5, 1));
  append(soup, {{5, 0, 0}, {5, 1, 0}, {5, 2, 0}, {9, 9, 9}, {9, 8, 9}, {8, 9, 9}});
  const Mesh mesh(trial.context(), soup, {.precision = Kept});
  trial.expect("a hollow ball", wall_answer(mesh.thickness()),
               [&] { return Answer{plain_wall_table(soup)}; });
}

void thickness_cone(Trial& trial) {
  const Soup soup = hollow_ball(trial.sized(3, 1));
  const ThicknessOptions cone{.cone_angle = 25, .rays = trial.sized(7U, 2U)};
  Walls walls(trial.context(), Memory::device);
  Mesh(trial.context(), soup).thickness_async(walls, cone).wait();
  trial.expect("a cone", wall_answer(walls), [&] { return Answer{plain_wall_table(soup, cone)}; });
}

// The walls are those of the same solid with a sound winding.
void thickness_winding(Trial& trial) {
  const Soup sound = hollow_ball(trial.sized(4, 1));
  for (const Soup& soup : {inside_out(sound), muddled(sound)}) {
    trial.expect("a hollow ball", wall_answer(Mesh(trial.context(), soup).thickness()),
                 [&] { return Answer{plain_wall_table(sound)}; });
  }
}

}  // namespace

std::vector<Check> thickness_checks() {
  return {{"thickness/axis", thickness_axis<Precision::float32>, not_cooperative | little_memory},
          {"thickness/doubles", thickness_axis<Precision::float64>, not_cooperative, true},
          {"thickness/cone", thickness_cone, not_cooperative},
          {"thickness/winding", thickness_winding, not_cooperative | little_memory}};
}

}  // namespace kerf::conform
