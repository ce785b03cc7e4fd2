#include "solids/probing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "rays/cast.hpp"

namespace kerf::detail {
namespace {

// It is in no plane that parts are drawn in, so a probe's ray meets no edge.
constexpr Double3 probe_direction = {0.3183098861837907, 0.4342944819032518, 0.8414709848078965};

// Coordinates in which a ray runs along z, by t.
Double3 along_probes(double x, double y, double z) {
  const double t = z / probe_direction[2];
  return {x - t * probe_direction[0], y - t * probe_direction[1], t};
}

void probe_on_host(const ShellTriangles& triangles, std::span<const NestingRay> rays,
                   const Probing::Visit& visit) {
  std::vector<std::pair<Double3, std::size_t>> by_x;
  for (const NestingRay& ray : rays) {
    by_x.emplace_back(along_probes(ray.origin[0], ray.origin[1], ray.origin[2]), by_x.size());
  }
  std::ranges::sort(by_x);
  for (std::uint32_t i = 0; i < triangles.corners.size(); ++i) {
    if (!triangles.takes_part(i)) continue;
    const std::array<double, 9>& given = triangles.corners[i];
    const Double3 a = along_probes(given[0], given[1], given[2]);
    const Double3 b = along_probes(given[3], given[4], given[5]);
    const Double3 c = along_probes(given[6], given[7], given[8]);
    const auto [left, right] = std::minmax({a[0], b[0], c[0]});
    const auto [low, high] = std::minmax({a[1], b[1], c[1]});
    auto at = std::ranges::lower_bound(by_x, left, {}, [](const auto& p) { return p.first[0]; });
    for (; at != by_x.end() && at->first[0] <= right; ++at) {
      const Double3& p = at->first;
      if (p[1] < low || p[1] > high) continue;
      const auto turn = [&p](const Double3& from, const Double3& to) {
        return (from[0] - p[0]) * (to[1] - p[1]) - (from[1] - p[1]) * (to[0] - p[0]);
      };
      const double u = turn(b, c);
      const double v = turn(c, a);
      const double w = turn(a, b);
      if (std::min({u, v, w}) <= 0 && std::max({u, v, w}) >= 0) continue;
      const double t = (u * (a[2] - p[2]) + v * (b[2] - p[2]) + w * (c[2] - p[2])) / (u + v + w);
      if (t >= rays[at->second].t_min) visit(at->second, i, t, u < 0 ? 1 : -1);
    }
  }
}

}  // namespace

Probing probing_of(Call& call, MeshState& mesh, std::uint32_t mask) {
  const auto cast = [&call, &mesh, mask](std::span<const NestingRay> given, double share,
                                         const Probing::Visit& visit) {
    const ProgressScope scope(call.advance(), share);
    std::vector<std::array<double, 8>> rays;
    for (const auto& [origin, t_min] : given) {
      const auto [dx, dy, dz] = probe_direction;
      rays.push_back({origin[0], origin[1], origin[2], dx, dy, dz, t_min, INFINITY});
    }
    HitLists lists;
    mesh.cast(call, {.search = Search::list,
                     .rays = rays,
                     .fields = {.uv = false, .point = false},
                     .hits = &lists.hits,
                     .offsets = &lists.offsets,
                     .mask = mask,
                     .local = true});
    call.finish();
    for (std::size_t i = 0; i < rays.size(); ++i) {
      for (const Hit& hit : lists[i]) visit(i, hit.triangle, hit.t_double, hit.side);
    }
  };
  return {mesh.precision(), cast, &call.copiers()};
}

Probing probing_of(const ShellTriangles& triangles, Precision precision) {
  return {precision,
          [&triangles](std::span<const NestingRay> rays, double /*share*/,
                       const Probing::Visit& visit) { probe_on_host(triangles, rays, visit); }};
}

}  // namespace kerf::detail
