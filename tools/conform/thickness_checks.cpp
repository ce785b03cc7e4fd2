#include "conform/checks.hpp"
#include "conform/plain_walls.hpp"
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

// The reference knows the thickness. The paths count for the digest, and must not vary.
Answer least_answer(const LeastWalls& walls) {
  Answer answer{
      column_table("least_walls", "triangle", walls.thickness.to_vector()),
      {"least_paths", "triangle", {"opposite", "x", "y", "z", "end x", "end y", "end z"}}};
  for (std::size_t i = 0; i < walls.size(); ++i) {
    const auto [x, y, z] = walls.start[i];
    const auto [u, v, w] = walls.end[i];
    answer[1].rows.push_back({static_cast<double>(walls.opposite[i]), x, y, z, u, v, w});
  }
  return answer;
}

// It is not known where the shortest path of all leaves the material.
Answer plain_least_answer(const Soup& soup) {
  Answer answer = least_answer({});
  for (std::size_t i = 0; i < soup.size() / 3; ++i) {
    const ReferencePath path = reference_path(soup, i);
    const bool found = std::isfinite(path.length);
    if (found && reference_excursion(soup, path.start, path.end, 8) > 1e-5)
      answer[0].unclear.insert(i);
    answer[0].rows.push_back({path.length});
    answer[0].slack.push_back({found ? 0x1p-11 : 0});
    answer[1].rows.emplace_back(7);
    answer[1].unclear.insert(i);
  }
  return answer;
}

// A triangular prism with a groove round it, across which the shortest paths leave the material.
// Its top slopes, so the shortest of those that do not must be searched for.
Soup grooved_prism() {
  const auto corner = [](int level, int k) {
    const float size = level == 1 ? 3.75F : 4;
    const float x = k % 3 == 0 ? size : -size / 2;
    const float y = k % 3 == 0 ? 0 : k % 3 == 1 ? size : -size;
    return Float3{x + 8, y, level == 2 ? 2 + x / 32 : static_cast<float>(level)};
  };
  Soup soup = {corner(0, 0), corner(0, 2), corner(0, 1), corner(2, 0), corner(2, 1), corner(2, 2)};
  for (int level = 0; level < 2; ++level) {
    for (int k = 0; k < 3; ++k) {
      append(soup, {corner(level, k), corner(level, k + 1), corner(level + 1, k + 1),
                    corner(level, k), corner(level + 1, k + 1), corner(level + 1, k)});
    }
  }
  return soup;
}

template <Precision Kept>
void least_walls(Trial& trial) {
  for (const Soup& sound : {hollow_ball(trial.sized(2, 1)), grooved_prism()}) {
    const Mesh mesh(trial.context(), muddled(sound), {.precision = Kept});
    trial.expect("a solid", least_answer(mesh.least_walls()),
                 [&] { return plain_least_answer(sound); });
  }
}

}  // namespace

std::vector<Check> thickness_checks() {
  return {{"thickness/axis", thickness_axis<Precision::float32>, not_cooperative | little_memory},
          {"thickness/doubles", thickness_axis<Precision::float64>, not_cooperative, true},
          {"thickness/cone", thickness_cone, not_cooperative},
          {"thickness/winding", thickness_winding, not_cooperative | little_memory},
          {"thickness/least", least_walls<Precision::float32>, not_cooperative | little_memory},
          {"thickness/least-doubles", least_walls<Precision::float64>, not_cooperative, true}};
}

}  // namespace kerf::conform
