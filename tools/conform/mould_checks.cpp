#include <numbers>

#include "conform/cell_parts.hpp"
#include "conform/checks.hpp"
#include "conform/collision_scenes.hpp"
#include "conform/scenes.hpp"
#include "kerf/assembly.hpp"
#include "kerf/mesh.hpp"

namespace kerf::conform {
namespace {

Table draft_table() { return {"undercuts", "triangle", {"draft", "undercut"}}; }

Answer draft_answer(const Undercuts& found) {
  const auto draft = found.draft.to_vector();
  const auto undercut = found.undercut.to_vector();
  Table table = draft_table();
  for (std::size_t i = 0; i < draft.size(); ++i)
    table.rows.push_back({draft[i], 1.0 * undercut.at(i)});
  return {table};
}

// A wall's draft is 0 to the bit.
Answer cell_drafts(const CellPart& part) {
  Table table = draft_table();
  for (std::size_t i = 0; i < part.facings().size(); ++i) {
    table.rows.push_back({90.0 * part.facings()[i], 1.0 * part.undercuts()[i]});
    table.slack.push_back({part.facings()[i] == 0 ? 0 : 0.01, 0});
  }
  return {table};
}

// The cavity is hidden. No lump is high enough to hide a triangle near a pole.
Answer ball_drafts(const Soup& soup) {
  Table table = draft_table();
  for (std::size_t i = 0; i < soup.size(); i += 3) {
    const Float3 u = step(soup[i + 1], -1, soup[i]);
    const Float3 v = step(soup[i + 2], -1, soup[i]);
    const auto normal = [&](std::size_t j, std::size_t k) {
      return 1.0 * u[j] * v[k] - 1.0 * u[k] * v[j];
    };
    const double draft = std::atan2(normal(0, 1), std::hypot(normal(1, 2), normal(2, 0)));
    const bool cavity = 2 * i >= soup.size();
    table.rows.push_back({draft * 180 / std::numbers::pi, cavity ? 1.0 : 0});
    table.slack.push_back({1e-4, cavity || std::abs(soup[i][2]) > 0.9 ? 0.0 : 1});
  }
  return {table};
}

template <Precision Kept>
void mesh_undercuts(Trial& trial) {
  const CellPart part = CellPart::random(trial.sized(12, 3), 3);
  const Soup slivers = inside_out(rounded_soup(part.soup(slanted_pose({1, 60, 1}))));
  Undercuts found(trial.context(), Memory::device);
  const Mesh mesh(trial.context(), slivers, {.precision = Kept});
  mesh.undercuts_async({2, 3, 6}, found).wait();
  trial.expect("long cells", draft_answer(found), [&] { return cell_drafts(part); });

  const Soup ball = hollow_ball(trial.sized(4, 1));
  const Mesh hollow(trial.context(), ball, {.precision = Kept});
  trial.expect("a hollow ball", draft_answer(hollow.undercuts({0, 0, 1})),
               [&] { return ball_drafts(ball); });
}

// `share` is the slack of a reference.
Answer mass_answer(const MassProperties& mass, double share = 0) {
  const double size = std::sqrt(mass.area);
  Table table{"mass_properties", "row", {"x", "y", "z"}};
  table.rows = {{mass.area, mass.volume, mass.solid ? 1.0 : 0},
                {mass.centroid.begin(), mass.centroid.end()}};
  for (const Double3& row : mass.inertia) table.rows.emplace_back(row.begin(), row.end());
  if (share == 0) return {table};
  table.slack = {{share * mass.area, share * mass.volume, 0}, Row(3, share * size)};
  table.slack.resize(5, Row(3, share * mass.inertia[0][0]));
  return {table};
}

template <Precision Kept>
void mesh_mass(Trial& trial) {
  const CellPart part = CellPart::random(trial.sized(12, 2), 4);
  for (const double mirror : {1, -1}) {
    const Pose pose = slanted_pose({mirror, 2, 3}, {5000, -5000, 300});
    const Mesh mesh(trial.context(), part.soup(pose), {.precision = Kept});
    trial.expect("cells", mass_answer(mesh.mass_properties()), [&] {
      return mass_answer(part.mass({pose}), Kept == Precision::float64 ? 1e-11 : 1e-6);
    });
  }
}

void assembly_mass(Trial& trial) {
  const CellPart part = CellPart::random(trial.sized(5, 2), 5);
  const std::vector<Pose> poses{slanted_pose({1, 1, 1}, {5000, 0, 0}),
                                slanted_pose({-2, 2, 2}, {5020, 9, 0}),
                                {{{1, 0.5, 0, 4990}, {0, 3, 0.25, 7}, {0, 0, -0.5, 3}}}};
  Assembly assembly(trial.context());
  const std::uint32_t number = assembly.add_part(part.soup());
  for (const Pose& pose : poses) assembly.add(number, pose);
  trial.expect("three poses", mass_answer(assembly.mass_properties()),
               [&] { return mass_answer(part.mass(poses), 1e-11); });
}

}  // namespace

std::vector<Check> mould_checks() {
  return {{"undercuts/mesh", mesh_undercuts<Precision::float32>, not_cooperative | little_memory},
          {"undercuts/doubles", mesh_undercuts<Precision::float64>, not_cooperative, true},
          {"mass/mesh", mesh_mass<Precision::float32>, not_cooperative | little_memory},
          {"mass/doubles", mesh_mass<Precision::float64>, not_cooperative, true},
          {"mass/assembly", assembly_mass, not_cooperative}};
}

}  // namespace kerf::conform
