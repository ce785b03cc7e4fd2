#pragma once

// The work of `plant`, at the size of this run, as kerf and its peers both take it.

#include "bench/bench.hpp"
#include "bench/plant.hpp"
#include "kerf/assembly.hpp"

namespace kerf::bench {

inline workloads::Plant plant_scene(Scale scale) {
  return workloads::plant(scale.count(10'000), static_cast<double>(scale.side(1000)) / 1000);
}

inline Assembly assembled(const Context& context, const workloads::Plant& plant) {
  Assembly assembly(context);
  for (const workloads::IndexedMesh& part : plant.parts)
    assembly.add_part(part.vertices, part.triangles);
  assembly.add(plant.part_of, plant.poses);
  return assembly;
}

inline std::vector<Ray> plant_rays(Scale scale) {
  return workloads::plant_rays(scale.count(1U << 22));
}

/// One step of a drag. Each instance in turn goes 1 along x and then back, and is picked from
/// above.
struct Drag {
  Drag(const workloads::Plant& plant, std::size_t step)
      : instance(static_cast<std::uint32_t>(step / 2 % plant.poses.size())),
        pose(plant.poses[instance]) {
    pose[0][3] += step % 2 == 0 ? 1 : 0;
    // Through the middle of the torus's tube, at the part's (1, 0, 0).
    const auto at = [&](std::size_t k) { return static_cast<float>(pose[k][0] + pose[k][3]); };
    pick = {{at(0), at(1), 30}, {0, 0, -1}};
  }

  std::uint32_t instance;
  Pose pose;
  Ray pick;
};

}  // namespace kerf::bench
