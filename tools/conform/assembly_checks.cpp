#include <stdexcept>

#include "conform/checks.hpp"
#include "conform/plain_assembly.hpp"
#include "conform/plain_frames.hpp"

namespace kerf::conform {
namespace {

using MakeHeap = HostAssembly (*)(int, std::size_t, const Double3&);

HostAssembly heap_for(const Trial& trial, MakeHeap make) {
  return make(trial.sized(2, 1), trial.sized(30, 5), far_away);
}

void expect_instance_hits(Trial& trial, const std::string& label, const Assembly& assembly,
                          const HostAssembly& scene, const std::vector<DoubleRay>& rays) {
  const InstanceRayOptions all_fields{.with_normal = true};
  const InstanceHits closest = assembly.closest_hits(rays, all_fields);
  trial.expect(label + ", closest", hit_answer(closest),
               [&] { return plain_instance_hits(scene, rays, true); });
  trial.expect(label + ", all", hit_answer(assembly.all_hits(rays, all_fields)),
               [&] { return plain_instance_hits(scene, rays, false); });
  trial.expect(label, {column_table("any_hits", "ray", assembly.any_hits(rays))}, [&] {
    std::vector<int> hit;
    for (const InstanceHit& first : closest) hit.push_back(first ? 1 : 0);
    return Answer{column_table("any_hits", "ray", hit)};
  });
}

template <MakeHeap Make>
void assembly_rays(Trial& trial) {
  const HostAssembly scene = heap_for(trial, Make);
  const Assembly assembly = scene.build(trial.context());
  const std::vector<DoubleRay> rays = rays_through(scene, trial.sized(200, 9));
  expect_instance_hits(trial, "a heap", assembly, scene, rays);

  // The same rays, so often that a CPU makes wide trees.
  const Answer once = hit_answer(assembly.closest_hits(rays));
  Answer wanted = once;
  std::vector<DoubleRay> many = rays;
  for (int copy = 0; copy < trial.sized(100, 0); ++copy) {
    append(many, rays);
    append(wanted[0].rows, once[0].rows);
  }
  const std::string difference =
      first_difference(hit_answer(assembly.closest_hits(many)), wanted, "a small batch");
  if (!difference.empty()) throw std::runtime_error("many rays: " + difference);
}

// Few of many instances change at a time, so that the tree over them is kept.
void assembly_changes(Trial& trial) {
  HostAssembly scene = heap_of_balls(1, trial.sized(64, 16));
  scene.parts.resize(1);
  for (HostAssembly::Placing& placing : scene.instances) placing.part = 0;
  Assembly assembly = scene.build(trial.context());
  Dice dice(34);
  for (std::uint32_t round = 0; round < trial.sized(6U, 2U); ++round) {
    (void)assembly.device_bytes();
    HostAssembly::Placing& placing = scene.instances[3 * round];
    if (round % 3 == 2) {
      placing.hidden = true;
      assembly.hide(3 * round);
    } else if (round % 3 == 1) {
      scene.instances.push_back({0, pose_of_kind(round, dice)});
      assembly.add(0, scene.instances.back().pose);
    } else {
      placing.pose = nested(shift_by({0.5, 0, 0}), placing.pose);
      assembly.move(3 * round, placing.pose);
    }
    const std::vector<DoubleRay> rays = rays_through(scene, trial.sized(100, 4));
    trial.expect("a change", hit_answer(assembly.closest_hits(rays, {.with_normal = true})),
                 [&] { return plain_instance_hits(scene, rays, true); });
  }
}

template <MakeHeap Make>
void assembly_points(Trial& trial) {
  const HostAssembly scene = heap_for(trial, Make);
  const Assembly assembly = scene.build(trial.context());
  const std::vector<Double3> points = points_near(scene, trial.sized(100, 5), 1);
  trial.expect("a heap", point_answer(assembly.closest_points(points, {.with_sign = true})),
               [&] { return plain_instance_points(scene, points); });
  trial.expect("a heap", holder_answer(assembly.inside(points)),
               [&] { return plain_holders(scene, points); });
}

// Enough points to be sorted, each of which must find what it does in a small batch.
void assembly_many_points(Trial& trial) {
  const HostAssembly scene = heap_of_balls(1, trial.sized(12, 1));
  const Assembly assembly = scene.build(trial.context());
  const std::vector<Double3> points = points_near(scene, trial.sized(1 << 14, 4), 1);
  trial.expect("many points", holder_answer(assembly.inside(points)), [&] {
    Answer halves = holder_answer(assembly.inside(View(points).slice(0, points.size() / 2)));
    const View rest = View(points).slice(points.size() / 2, points.size() / 2);
    append(halves[0].rows, holder_answer(assembly.inside(rest))[0].rows);
    return halves;
  });
}

// Parts that are wound both ways, that lack a triangle, and whose triangles have all shrunk apart.
// The reference takes the sound ones.
void assembly_imperfect(Trial& trial) {
  HostAssembly sound = heap_of_balls(trial.sized(3, 1), trial.sized(18, 3));
  HostAssembly scene = sound;
  scene.parts[1] = muddled(scene.parts[1]);
  scene.parts[2].resize(scene.parts[2].size() - 3);
  Soup& cracked = scene.parts[0];
  for (std::size_t i = 0; i < cracked.size(); ++i) {
    cracked[i] =
        step(cracked[i], 0x1p-10F, step(sound.parts[0][i - i % 3 + (i + 1) % 3], -1, cracked[i]));
  }
  sound.parts[0] = scene.parts[0];
  const std::vector<Double3> points = points_near(sound, trial.sized(100, 6), 1);
  trial.expect("imperfect parts", holder_answer(scene.build(trial.context()).inside(points)),
               [&] { return plain_holders(sound, points); });
}

void assembly_selection(Trial& trial) {
  const HostAssembly scene = heap_for(trial, heap_of_rods);
  const Assembly assembly = scene.build(trial.context());
  Dice dice(35);
  const Pose place = nested(shift_by(far_away), random_turn(dice));
  std::array<Double3, 8> corners{};
  for (std::size_t k = 0; k < 8; ++k) {
    const double size = k < 4 ? 0.25 : 6;
    corners[k] = posed(
        place, {(k + 1) % 4 < 2 ? size : -size, k % 4 < 2 ? size : -size, k < 4 ? -9.0 : 9.0});
  }
  for (const Region& region :
       {box_region({-7, -5, -6}, {4, 8, 7}, place), frustum_region(corners)}) {
    for (int kind = 0; kind < 4; ++kind) {
      const SelectionOptions options{.triangles = kind / 2 != 0, .wholly_within = kind % 2 != 0};
      trial.expect("a region",
                   selection_answer(scene, assembly.select(region, options), options.triangles),
                   [&] { return plain_selection(scene, region, options); });
    }
  }
}

void assembly_snaps(Trial& trial) {
  const HostAssembly scene = heap_of_rods(1, trial.sized(10, 2), far_away);
  const Assembly assembly = scene.build(trial.context());
  std::vector<DoubleRay> rays = rays_through(scene, trial.sized(24, 6));
  std::erase_if(rays, [](const DoubleRay& ray) {
    return ray.t_min < 0 || (frames::wide(ray.origin) - frames::wide(far_away)).length() > 300;
  });
  for (const SnapOptions& options : {SnapOptions{.to = SnapTo::vertex, .cone_angle = 4},
                                     SnapOptions{.cone_angle = 1, .radius = 0.1}}) {
    trial.expect("a cone", snap_answer(assembly.snap(rays, options)),
                 [&] { return plain_snaps(scene, rays, options); });
  }
}

}  // namespace

std::vector<Check> assembly_checks() {
  return {{"assemblies/rays", assembly_rays<heap_of_balls>, not_cooperative},
          {"assemblies/tilted-rays", assembly_rays<heap_of_rods>, not_cooperative},
          {"assemblies/changes", assembly_changes, not_cooperative},
          {"assemblies/points", assembly_points<heap_of_balls>, not_cooperative},
          {"assemblies/tilted-points", assembly_points<heap_of_rods>, not_cooperative},
          {"assemblies/many-points", assembly_many_points, not_cooperative},
          {"assemblies/imperfect", assembly_imperfect, not_cooperative},
          {"assemblies/selection", assembly_selection, not_cooperative},
          {"assemblies/snaps", assembly_snaps, not_cooperative}};
}

}  // namespace kerf::conform
