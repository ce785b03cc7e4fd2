// Many rays with nothing in common at one mesh: the speed of traversal, and the cost of its tree.

#include <algorithm>
#include <optional>

#include "bench/bench.hpp"
#include "bench/ray_checks.hpp"
#include "bench/ray_scenes.hpp"
#include "kerf/mesh.hpp"
#include "kerf/tune.hpp"

namespace kerf::bench {
namespace {

constexpr double scatter_rays_that_hit = 12'227'919;

// A tree is checked with the rays of `part`, which are few.
void check_tree(Row& row, const Mesh& mesh, Scale scale) {
  row.answer("triangles", static_cast<double>(mesh.triangle_count()));
  const HostLists all = checked_all_hits(row, mesh, part_rays(scale));
  row.answer("hit", static_cast<double>(all.rays_that_hit()));
}

void check_scattered(Row& row, const Mesh& mesh, const View& rays, const Hits& hits, Scale scale) {
  check_closest(row, hits, scatter_rays_that_hit, 0.8305591);
  if (!scale.listed()) check_first_of_all(row, hits, checked_all_hits(row, mesh, rays));
}

void report_memory(Row& row, const Mesh& mesh, Scale scale) {
  row.figure(static_cast<double>(mesh.device_bytes()) / static_cast<double>(mesh.triangle_count()),
             "bytes/triangle");
  check_tree(row, mesh, scale);
}

void time_build(Bench& bench, Row& row, const DeviceMesh& input, Purpose purpose) {
  std::optional<Mesh> mesh;
  row.time([&] {
    mesh.emplace(bench.context(), input.vertices, input.triangles, MeshOptions{.purpose = purpose});
  });
  check_tree(row, *mesh, bench.scale());
}

std::vector<DoubleRay> in_doubles(const std::vector<Ray>& rays) {
  std::vector<DoubleRay> wide(rays.size());
  std::ranges::transform(rays, wide.begin(), [](const Ray& ray) {
    const auto& [o, d, t_min, t_max] = ray;
    return DoubleRay{{o[0], o[1], o[2]}, {d[0], d[1], d[2]}, t_min, t_max};
  });
  return wide;
}

void check_any_of_all(Row& row, const std::vector<std::uint8_t>& hit, const HostLists& all) {
  bool same = hit.size() == all.rays();
  for (std::size_t ray = 0; same && ray < hit.size(); ++ray) {
    same = hit[ray] == (all.count(ray) > 0 ? 1 : 0);
  }
  row.expect(same, "the rays that all hits finds");
}

}  // namespace

void scatter(Bench& bench) {
  const Scale scale = bench.scale();
  Lazy<DeviceMesh> input([&] { return DeviceMesh(bench.context(), scatter_mesh(scale)); });
  Lazy<Mesh> lazy_mesh([&] { return Mesh(bench.context(), input->vertices, input->triangles); });
  Lazy<Array<Ray>> lazy_rays(
      [&] { return Array<Ray>(bench.context(), Memory::device, scatter_rays(scale)); });

  const auto time_closest = [&](const Context& context, Row& row, const Mesh& mesh,
                                const View& rays) {
    Hits hits(context, Memory::device);
    row.time_rays([&] { mesh.closest_hits(rays, hits, triangle_and_t); }, rays.size());
    check_scattered(row, mesh, rays, hits, scale);
  };

  bench.row("closest",
            [&](Row& row) { time_closest(bench.context(), row, *lazy_mesh, *lazy_rays); });

  // As the README calls it: every field, in new results.
  bench.row("host", [&](Row& row) {
    const Mesh& mesh = *lazy_mesh;
    const std::vector<Ray> rays = scatter_rays(scale);
    row.time_rays([&] { const Hits first = mesh.closest_hits(rays); }, rays.size());
    check_scattered(row, mesh, rays, mesh.closest_hits(rays), scale);
  });

  bench.row("portable", [&](Row& row) {
    Context context(bench.same_device());
    choose_portable_kernels(context);
    const DeviceMesh own(context, scatter_mesh(scale));
    time_closest(context, row, Mesh(context, own.vertices, own.triangles),
                 Array<Ray>(context, Memory::device, scatter_rays(scale)));
  });

  bench.row("masked", [&](Row& row) {
    Mesh mesh(bench.context(), input->vertices, input->triangles);
    mesh.set_masks(std::vector<std::uint32_t>(mesh.triangle_count(), 1));
    time_closest(bench.context(), row, mesh, *lazy_rays);
  });

  bench.row("doubles", [&](Row& row) {
    if (!bench.context().device().has_double) return row.skip("the device has no doubles");
    const Mesh mesh(bench.context(), input->vertices, input->triangles,
                    {.precision = Precision::float64});
    time_closest(
        bench.context(), row, mesh,
        Array<DoubleRay>(bench.context(), Memory::device, in_doubles(scatter_rays(scale))));
  });

  // A small torus, and then a hundred copies of it in the same place.
  const auto time_copies = [&](Row& row, std::size_t copies) {
    const std::vector<Float3> one = workloads::torus_soup(scale.side(200), scale.side(25));
    std::vector<Float3> soup;
    for (std::size_t i = 0; i < copies; ++i) soup.insert(soup.end(), one.begin(), one.end());
    // A collapsed triangle for each real one, all at a vertex.
    if (copies > 1) soup.resize(2 * soup.size(), one.front());
    const Mesh mesh(bench.context(), soup);
    Hits hits(bench.context(), Memory::device);
    row.time_rays([&] { mesh.closest_hits(*lazy_rays, hits, triangle_and_t); }, lazy_rays->size());
    check_first_of_all(row, hits, checked_all_hits(row, Mesh(bench.context(), one), *lazy_rays));
  };
  bench.row("one-copy", [&](Row& row) { time_copies(row, 1); });
  bench.row("copies", [&](Row& row) { time_copies(row, 100); });

  bench.row("any", [&](Row& row) {
    const Mesh& mesh = *lazy_mesh;
    const Array<Ray>& rays = *lazy_rays;
    Array<std::uint8_t> on_device(bench.context(), Memory::device);
    row.time_rays([&] { mesh.any_hits(rays, on_device); }, rays.size());
    const std::vector<std::uint8_t> hit = on_device.to_vector();
    row.answer("hit", static_cast<double>(std::count(hit.begin(), hit.end(), 1)),
               scatter_rays_that_hit);
    if (!scale.listed()) check_any_of_all(row, hit, checked_all_hits(row, mesh, rays));
  });

  bench.row("all", [&](Row& row) {
    const Mesh& mesh = *lazy_mesh;
    const Array<Ray>& rays = *lazy_rays;
    HitLists lists(bench.context(), Memory::device);
    row.time_rays([&] { mesh.all_hits(rays, lists, triangle_and_t); }, rays.size());
    const HostLists all(lists);
    row.answer("hit", static_cast<double>(all.rays_that_hit()), scatter_rays_that_hit);
    row.answer("hits", static_cast<double>(all.hits()), 40'331'550, 50);
    check_closed(row, all);
  });

  bench.row("build", [&](Row& row) { time_build(bench, row, *input, Purpose::query); });

  bench.row("quickest-build", [&](Row& row) {
    time_build(bench, row, DeviceMesh(bench.context(), scatter_large_mesh(scale)), Purpose::update);
  });

  bench.row("memory", [&](Row& row) { report_memory(row, *lazy_mesh, scale); });

  bench.row("soup-memory", [&](Row& row) {
    report_memory(row, Mesh(bench.context(), workloads::soup(scatter_mesh(scale))), scale);
  });
}

}  // namespace kerf::bench
