#include "conform/assembly_scenes.hpp"
#include "conform/checks.hpp"
#include "conform/plain_sections.hpp"
#include "kerf/mesh.hpp"

namespace kerf::conform {
namespace {

// With this normal, whose length is 7, the heights of corners of 12 binary places are exact.
constexpr Double3 slanted{2, -3, 6};

// By turns through a corner and at random, in no order.
std::vector<double> heights_in(const std::vector<Double3>& corners, const Double3& normal,
                               double length, std::size_t count) {
  Dice dice(51);
  std::vector<double> heights;
  for (std::size_t i = 0; i < count; ++i) {
    const auto [x, y, z] = corners[dice.below(corners.size())];
    const double through = (normal[0] * x + normal[1] * y + normal[2] * z) / length;
    heights.push_back(i % 2 == 0 ? through : through + dice.real(-1, 1) / 3.0);
  }
  return heights;
}

// A hollow ball, and beside it one with a gap.
template <Precision Kept>
void mesh_sections(Trial& trial) {
  Soup soup = hollow_ball(trial.sized(8, 1));
  append(soup, placed(workloads::soup(lumpy_ball(trial.sized(4, 1))), 1, {3, 0, 0}));
  soup.resize(soup.size() - 6);
  const std::vector<Double3> corners = moved_far_away(shuffled(soup));
  const Mesh mesh(trial.context(), corners, {.precision = Kept});
  const std::size_t count = trial.sized(60, 3);
  const std::vector<double> levels = heights_in(corners, {0, 0, -1}, 1, count);
  trial.expect("along an axis", section_answer(mesh.section({0, 0, -5}, levels)), [&] {
    return plain_sections({corners}, {0, 0, -1}, levels, 1e-7);
  });

  const std::vector<double> heights = heights_in(corners, slanted, 7, count);
  Sections sections(trial.context(), Memory::device);
  mesh.section_async(slanted, heights, sections).wait();
  trial.expect("slanted", section_answer(sections),
               [&] { return plain_sections({corners}, slanted, heights, 1e-5); });
}

void assembly_sections(Trial& trial) {
  const HostAssembly scene = heap_of_balls(trial.sized(2, 1), trial.sized(30, 3));
  std::vector<std::vector<Double3>> instances;
  for (std::size_t i = 0; i < scene.instances.size(); ++i) {
    std::vector<Double3>& corners = instances.emplace_back(scene.corners_of(i));
    const auto& [x, y, z] = scene.instances[i].pose;
    const double volume = x[0] * (y[1] * z[2] - y[2] * z[1]) - x[1] * (y[0] * z[2] - y[2] * z[0]) +
                          x[2] * (y[0] * z[1] - y[1] * z[0]);
    for (std::size_t k = 0; volume < 0 && k < corners.size(); k += 3) {
      std::swap(corners[k], corners[k + 1]);
    }
  }
  std::vector<double> heights = heights_in(instances[0], slanted, 7, trial.sized(20, 2));
  for (double& height : heights) height += 0.001;
  trial.expect("a heap", section_answer(scene.build(trial.context()).section(slanted, heights)),
               [&] { return plain_sections(instances, slanted, heights, 1e-7); });
}

}  // namespace

std::vector<Check> section_checks() {
  return {{"sections/mesh", mesh_sections<Precision::float32>, not_cooperative | little_memory},
          {"sections/doubles", mesh_sections<Precision::float64>, not_cooperative, true},
          {"sections/assembly", assembly_sections, not_cooperative | little_memory}};
}

}  // namespace kerf::conform
