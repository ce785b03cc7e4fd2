#include "conform/plain_loop.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "bench/parallel.hpp"

// What the triangle test needs of OpenCL C.
namespace kerf::conform::opencl_c {

using std::fabs;
using std::fma;
using std::max;
using std::min;
using std::sqrt;
using uint = std::uint32_t;
using Int64 = std::int64_t;

inline uint as_uint(float number) { return std::bit_cast<uint>(number); }
inline float as_float(uint bits) { return std::bit_cast<float>(bits); }
inline int clz(Int64 bits) { return std::countl_zero(static_cast<std::uint64_t>(bits)); }

// Like the standard ones they pass over a NaN, but they compile to no call.
inline float fmin(float a, float b) { return std::isnan(a) ? b : std::min(a, b); }
inline float fmax(float a, float b) { return std::isnan(a) ? b : std::max(a, b); }

#ifdef _MSC_VER
#define INLINE __forceinline
#define OUT_OF_LINE inline __declspec(noinline)
#else
#define INLINE [[gnu::always_inline]] inline
#define OUT_OF_LINE [[gnu::noinline]] inline
#endif
#define ROLLED
#define CORRECTLY_ROUNDED 1
#include "geometry/closest_point.h"
#include "geometry/crossing.h"

}  // namespace kerf::conform::opencl_c

// Where fma is not part of the base instruction set, it is otherwise a library call.
#if defined(__x86_64__) && defined(__GLIBC__)
#define WITH_HARDWARE_FMA __attribute__((target_clones("fma", "default")))
#else
#define WITH_HARDWARE_FMA
#endif

namespace kerf::conform {
namespace {

struct Crossed {
  std::uint32_t triangle;
  opencl_c::Crossing crossing;
};

opencl_c::Point as_point(const Float3& p) { return {p[0], p[1], p[2]}; }

WITH_HARDWARE_FMA void try_every_triangle(const Soup& soup, const Ray& ray,
                                          std::vector<Crossed>& found) {
  const opencl_c::Line line = line_through(as_point(ray.origin), as_point(ray.direction));
  for (std::size_t i = 0; i < soup.size(); i += 3) {
    const opencl_c::Crossing crossing =
        cross_triangle(&line, as_point(soup[i]), as_point(soup[i + 1]), as_point(soup[i + 2]));
    if (crossing.side != 0 && std::isfinite(crossing.t) && crossing.t >= ray.t_min &&
        crossing.t <= ray.t_max) {
      found.push_back({static_cast<std::uint32_t>(i / 3), crossing});
    }
  }
}

Hit hit_of(const Crossed& crossed, const Float3* corners, const Double3& origin) {
  const opencl_c::Crossing& at = crossed.crossing;
  Hit hit{crossed.triangle, at.t, at.u, at.v, at.side};
  for (std::size_t k = 0; k < 3; ++k) {
    const float a = corners[0][k];
    const float b = corners[1][k];
    const float c = corners[2][k];
    const float between = std::fma(at.v, c - a, std::fma(at.u, b - a, a));
    hit.point[k] = at.barycentric_mask == 2 ? b : at.barycentric_mask == 4 ? c : between;
    if (origin[k] != 0) hit.point[k] += origin[k];
  }
  return hit;
}

void list_one_ray(const Soup& soup, const Ray& ray, const Double3& origin, std::vector<Hit>& all,
                  std::vector<Hit>& touched) {
  if (!is_finite_point(as_point(ray.origin)) || !is_finite_point(as_point(ray.direction)) ||
      ray.direction == Float3{}) {
    return;
  }
  std::vector<Crossed> found;
  try_every_triangle(soup, ray, found);

  // In the order of their numbers, so the first at an edge or vertex is the lowest.
  std::set<std::pair<int, std::set<Float3>>> borders;
  for (const Crossed& crossed : found) {
    const Float3* corners = &soup[3 * std::size_t{crossed.triangle}];
    touched.push_back(hit_of(crossed, corners, origin));
    std::set<Float3> border;
    for (int k = 0; k < 3; ++k) {
      if ((crossed.crossing.barycentric_mask >> k & 1) != 0) border.insert(corners[k]);
    }
    if (border.size() == 3 || borders.emplace(crossed.crossing.side, border).second) {
      all.push_back(touched.back());
    }
  }
  for (std::vector<Hit>* hits : {&all, &touched}) {
    std::sort(hits->begin(), hits->end(), [](const Hit& a, const Hit& b) {
      return std::tie(a.t, a.triangle) < std::tie(b.t, b.triangle);
    });
  }
}

WITH_HARDWARE_FMA ClosestPoint closest_of_all(const Soup& soup, const Float3& p, float reach) {
  ClosestPoint closest{.point = {NAN, NAN, NAN}};
  for (std::size_t i = 0; i < soup.size(); i += 3) {
    const opencl_c::Closest nearest = closest_on_triangle(
        as_point(p), as_point(soup[i]), as_point(soup[i + 1]), as_point(soup[i + 2]));
    const float distance = opencl_c::length_of(nearest.offset);
    if (nearest.exists && distance <= reach && distance < closest.distance) {
      closest = {static_cast<std::uint32_t>(i / 3),
                 distance,
                 {nearest.point.x + 0.0, nearest.point.y + 0.0, nearest.point.z + 0.0}};
    }
  }
  return closest;
}

}  // namespace

std::vector<ClosestPoint> plain_closest(const Soup& soup, const std::vector<Float3>& points,
                                        float max_distance) {
  std::vector<ClosestPoint> closest(points.size());
  workloads::parallel_for(points.size(), 16, [&](std::size_t i) {
    closest[i] = closest_of_all(soup, points[i], max_distance);
  });
  return closest;
}

RayAnswers plain_loop(const Soup& soup, const Rays& rays, const Double3& origin) {
  RayAnswers answers{.all = HitsByRay(rays.size()), .touched = HitsByRay(rays.size())};
  workloads::parallel_for(rays.size(), 16, [&](std::size_t i) {
    list_one_ray(soup, rays[i], origin, answers.all[i], answers.touched[i]);
  });
  for (const std::vector<Hit>& hits : answers.all) {
    answers.closest.push_back(hits.empty() ? Hit{.point = {NAN, NAN, NAN}} : hits.front());
    answers.any.push_back(hits.empty() ? 0 : 1);
  }
  return answers;
}

}  // namespace kerf::conform
