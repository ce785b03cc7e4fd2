// Assemblies: many instances of a few parts.

#include <algorithm>
#include <numeric>
#include <optional>

#include "bench/clash_rows.hpp"
#include "bench/plant_scenes.hpp"
#include "bench/ray_checks.hpp"
#include "kerf/assembly.hpp"

namespace kerf::bench {
namespace {

using workloads::Plant;

InstanceRayOptions instance_and_t() { return {.fields = triangle_and_t.fields}; }

// With its parts on the device and its poses on the host.
struct PlantInput {
  PlantInput(const Context& context, Plant made) : plant(std::move(made)) {
    for (const workloads::IndexedMesh& part : plant.parts) parts.emplace_back(context, part);
  }

  // Asking for the memory completes the tree over the instances.
  [[nodiscard]] Assembly build(const Context& context) const {
    Assembly assembly(context);
    for (const DeviceMesh& part : parts) assembly.add_part(part.vertices, part.triangles);
    assembly.add(plant.part_of, plant.poses);
    (void)assembly.device_bytes();
    return assembly;
  }

  Plant plant;
  std::vector<DeviceMesh> parts;
};

struct HitSummary {
  double hit = 0;
  double mean_t = 0;
};

// Also checks the first rays against their lists.
HitSummary time_instance_hits(Bench& bench, Row& row, const Assembly& assembly,
                              const std::vector<Ray>& on_host) {
  const Array<Ray> rays(bench.context(), Memory::device, on_host);
  InstanceHits hits(bench.context(), Memory::device);
  row.time_rays([&] { assembly.closest_hits(rays, hits, instance_and_t()); }, rays.size());
  const std::vector<double> ts = hits.t.to_vector();
  const std::vector<std::uint32_t> instances = hits.instance.to_vector();
  const InstanceHitLists lists = assembly.all_hits(
      View(rays).slice(0, std::min<std::size_t>(rays.size(), 1U << 14)), instance_and_t());
  bool same = true;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    const InstanceHit first = lists[i].empty() ? InstanceHit() : lists[i][0];
    same = same && first.instance == instances[i] && first.t == ts[i];
  }
  row.expect(same, "the first of all hits");
  HitSummary summary;
  for (const double t : ts) {
    if (std::isfinite(t)) summary = {summary.hit + 1, summary.mean_t + t};
  }
  summary.mean_t /= std::max(summary.hit, 1.0);
  return summary;
}

// Returns whether the pick found the instance, or one above it.
bool drag_and_pick(Assembly& assembly, const Drag& drag, InstanceHits& hits) {
  assembly.move(drag.instance, drag.pose);
  assembly.closest_hits({&drag.pick, 1}, hits, instance_and_t());
  return hits[0].t < drag.pick.origin[2] - drag.pose[2][0] - drag.pose[2][3];
}

void time_drags(Row& row, Assembly& assembly, const Plant& plant) {
  InstanceHits hits;
  std::size_t step = 0;
  bool picked = true;
  row.time([&] { picked = drag_and_pick(assembly, Drag(plant, step++), hits) && picked; });
  row.expect(picked, "a hit at each pick");
}

void add_ray_rows(Bench& bench, Lazy<Assembly>& assembly) {
  Lazy<Array<Ray>> rays(
      [&] { return Array<Ray>(bench.context(), Memory::device, plant_rays(bench.scale())); });

  bench.row("closest", [&](Row& row) {
    const HitSummary found = time_instance_hits(bench, row, *assembly, plant_rays(bench.scale()));
    row.answer("hit", found.hit, 4'170'327, 5);
    row.answer("mean t", found.mean_t, 0.182876, 1e-6);
  });

  bench.row("any", [&](Row& row) {
    Array<std::uint8_t> hit(bench.context(), Memory::device);
    row.time_rays([&] { assembly->any_hits(*rays, hit); }, rays->size());
    const auto count = static_cast<double>(std::ranges::count(hit.to_vector(), 1));
    row.answer("hit", count, 4'170'327, 5);
    row.expect(count > 0, "some hits");
  });

  bench.row("all", [&](Row& row) {
    const View some = View(*rays).slice(0, rays->size() / 4);
    InstanceHitLists lists(bench.context(), Memory::device);
    row.time_rays([&] { assembly->all_hits(some, lists, instance_and_t()); }, some.size());
    const std::vector<std::uint64_t> offsets = lists.offsets.to_vector();
    const Containment starts = assembly->inside(some.columns(0, 3));
    bool even = true;
    for (std::size_t i = 0; i < some.size(); ++i) {
      even = even && (starts.inside[i] != 0 || (offsets[i + 1] - offsets[i]) % 2 == 0);
    }
    row.answer("hits", static_cast<double>(offsets.back()));
    row.expect(even, "even counts from outside");
  });
}

void add_point_rows(Bench& bench, Lazy<Assembly>& assembly) {
  Lazy<Array<Float3>> points([&] {
    return Array<Float3>(bench.context(), Memory::device,
                         workloads::plant_points(bench.scale().count(1U << 20)));
  });

  bench.row("points", [&](Row& row) {
    InstancePoints closest(bench.context(), Memory::device);
    row.time([&] { assembly->closest_points(*points, closest, {.fields = {.point = false}}); });
    const std::vector<double> found = closest.distance.to_vector();
    const double sum = std::accumulate(found.begin(), found.end(), 0.0);
    row.answer("mean distance", sum / static_cast<double>(found.size()));
    row.expect(std::isfinite(sum), "a triangle for every point");
  });

  bench.row("inside", [&](Row& row) {
    Containment found(bench.context(), Memory::device);
    row.time([&] { assembly->inside(*points, found); });
    const std::vector<std::uint8_t> inside = found.inside.to_vector();
    const std::vector<double> distances = assembly->closest_points(*points).distance.to_vector();
    bool near = true;
    for (std::size_t i = 0; i < inside.size(); ++i)
      near = near && (inside[i] == 0 || distances[i] < 0.4);
    row.answer("inside", static_cast<double>(std::ranges::count(inside, 1)));
    row.expect(near, "a wall near each point inside");
  });
}

// The rows of `pipes`, with each pipe as an instance.
void add_rack_rows(Bench& bench) {
  for (const bool jumbled : {false, true}) {
    bench.row(jumbled ? "jumbled-pipes" : "turned-pipes", [&](Row& row) {
      const workloads::Turn turn(0, jumbled ? 0 : 0.6);
      const PlantInput input(bench.context(),
                             workloads::pipe_rack(bench.scale().count(3000), turn, jumbled));
      const HitSummary found =
          time_instance_hits(bench, row, input.build(bench.context()),
                             workloads::pipe_rays(bench.scale().count(1U << 22), turn));
      if (jumbled) return row.answer("hit", found.hit);
      // The listed answer is for vertices that were rounded where they lie.
      row.answer("hit", found.hit, 3'804'479, 50);
      row.answer("mean t", found.mean_t, 0.3814458, 1e-5);
    });
  }
}

// A hall with a hundred times the instances, as densely filled.
void add_million_rows(Bench& bench) {
  const std::size_t count = bench.scale().count(1'000'000);
  const double size = std::cbrt(static_cast<double>(count) / 10'000);
  Lazy<PlantInput> input([&] {
    const double detail = static_cast<double>(bench.scale().side(1000)) / 1000;
    return PlantInput(bench.context(), workloads::plant(count, detail, size));
  });

  bench.row("million-build", [&](Row& row) {
    std::optional<Assembly> assembly;
    (void)*input;
    row.time([&] { assembly = input->build(bench.context()); });
    row.answer("MB", static_cast<double>(assembly->device_bytes()) / 1e6);
    row.expect(assembly->instance_count() == count, "every instance");
  });

  bench.row("million-closest", [&](Row& row) {
    const std::vector<Ray> rays = workloads::plant_rays(bench.scale().count(1U << 22), size);
    row.answer("hit", time_instance_hits(bench, row, input->build(bench.context()), rays).hit);
  });
}

}  // namespace

void plant(Bench& bench) {
  Lazy<PlantInput> input([&] { return PlantInput(bench.context(), plant_scene(bench.scale())); });
  Lazy<Assembly> assembly([&] { return input->build(bench.context()); });
  add_ray_rows(bench, assembly);
  add_point_rows(bench, assembly);
  add_plant_clash_rows(bench);

  bench.row("select", [&](Row& row) {
    const Region half = box_region({0, 0, 0}, {50, 100, 25});
    Selection met;
    const Assembly& all = *assembly;
    row.time([&] { all.select(half, met); });
    const std::size_t within = all.select(half, {.wholly_within = true}).size();
    row.answer("instances", static_cast<double>(met.size()));
    row.expect(within > 0 && within <= met.size(), "no more within than meet it");
  });

  bench.row("drag", [&](Row& row) {
    Assembly own = input->build(bench.context());
    time_drags(row, own, input->plant);
  });

  bench.row("move-all", [&](Row& row) {
    Assembly own = input->build(bench.context());
    std::vector<std::uint32_t> all(own.instance_count());
    std::iota(all.begin(), all.end(), 0U);
    InstanceHits hits;
    bool picked = true;
    row.time([&] {
      own.move(all, input->plant.poses);
      picked = drag_and_pick(own, Drag(input->plant, 0), hits) && picked;
    });
    row.expect(picked, "a hit at each pick");
  });

  bench.row("build", [&](Row& row) {
    std::optional<Assembly> own;
    (void)*input;
    row.time([&] {
      own.reset();
      own = input->build(bench.context());
    });
    InstanceHits hits;
    row.expect(drag_and_pick(*own, Drag(input->plant, 1), hits), "a hit at a pick");
  });

  bench.row("memory", [&](Row& row) {
    const Assembly own = input->build(bench.context());
    row.figure(static_cast<double>(own.device_bytes()) / 1e6, "MB");
    row.expect(own.instance_count() == input->plant.poses.size(), "every instance");
  });

  add_rack_rows(bench);
  add_million_rows(bench);
}

}  // namespace kerf::bench
