#include "rays/far_rays.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <limits>

#include "arrays/host_points.hpp"
#include "arrays/split_rays.hpp"
#include "arrays/views.hpp"

namespace kerf::detail {
namespace {

// A ray is far if it starts this many times further from the local origin than the surface reaches.
constexpr double far_reaches = 16;

// One that floats hold exactly loses nothing until its t can no longer order its hits.
constexpr double exact_far_reaches = 0x1p20;

constexpr std::size_t rays_to_a_thread = 1U << 14;

// An origin, a direction and a range.
using WideRay = std::array<double, 8>;

double largest_of_three(const double* numbers) {
  return std::max({std::abs(numbers[0]), std::abs(numbers[1]), std::abs(numbers[2])});
}

// Ray `i` of a host view, in the surface's own coordinates.
WideRay local_ray(const View& rays, std::size_t i, const Double3& origin) {
  WideRay ray{0, 0, 0, 0, 0, 0, 0, INFINITY};
  const std::byte* item = static_cast<const std::byte*>(rays.data()) + i * rays.stride();
  std::memcpy(ray.data(), item, 6 * sizeof(double));
  if (rays.width() == 8) std::memcpy(&ray[6], item + 6 * sizeof(double), 2 * sizeof(double));
  for (std::size_t k = 0; k < 3; ++k) ray[k] -= origin[k];
  return ray;
}

bool fits_floats(const WideRay& ray) {
  return std::all_of(ray.begin(), ray.begin() + 6,
                     [](double number) { return static_cast<float>(number) == number; });
}

// The last t of a ray moved by `move`, in the direction `way` (1 or -1), whose reported t is within
// the `end` of the range. The range test goes by that rounded t.
double moved_end(double end, double move, float way) {
  constexpr double most = std::numeric_limits<float>::max();
  const auto rounded = static_cast<float>(std::clamp(end, -most, most));
  const float beyond = std::nextafter(rounded, way * INFINITY);
  const double edge = std::isinf(beyond) ? rounded : (double{rounded} + beyond) / 2;
  const auto last = static_cast<float>(edge - move);
  return way * static_cast<float>(last + move) > way * rounded
             ? std::nextafter(last, -way * INFINITY)
             : last;
}

// Moves a far ray's origin to about where its line is nearest to the local origin, and returns the
// t of that place. The ray stays if moving would round a line that floats hold exactly.
double move_up(WideRay& ray, double reach) {
  const double longest = largest_of_three(&ray[3]);
  const bool exact = fits_floats(ray);
  const double limit = (exact ? exact_far_reaches : far_reaches) * reach;
  if (!(largest_of_three(ray.data()) > limit) || !(ray[6] <= ray[7])) return 0;
  double along = 0;
  double square = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    along -= ray[k] * (ray[3 + k] / longest);
    square += ray[3 + k] * (ray[3 + k] / longest);
  }
  if (!std::isfinite(along / square) || !std::isnormal(reach / longest)) return 0;
  // With a round t, a line along an axis or a diagonal stays exact.
  const double unit = std::ldexp(1.0, std::ilogb(reach / longest));
  const double t = std::round(along / square / unit) * unit;
  WideRay moved = ray;
  for (std::size_t k = 0; k < 3; ++k) moved[k] = std::fma(t, ray[3 + k], ray[k]);
  moved[6] = moved_end(ray[6], t, -1);
  moved[7] = moved_end(ray[7], t, 1);
  if (!std::isfinite(t) || (exact && !fits_floats(moved))) return 0;
  ray = moved;
  return t;
}

bool any_is_far(Call& call, const View& rays, const Double3& origin, double reach) {
  const View starts = is_split(rays) ? parts_of(rays)[0] : rays.columns(0, 3);
  std::atomic<bool> found = false;
  call.copiers().share(starts.size(), rays_to_a_thread, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      Double3 start = point_at(starts, i);
      for (std::size_t k = 0; k < 3; ++k) start[k] -= origin[k];
      if (largest_of_three(start.data()) > far_reaches * reach) {
        found = true;
        return;
      }
    }
  });
  return found;
}

// Adds to the t of each hit how far its ray was moved.
void restore_ts(Call& call, const RayQuery& query, const std::vector<double>& moves) {
  std::vector<float> ts(query.hits->t.size());
  convert_on_host(call, {query.hits->t}, ts);
  std::vector<std::uint64_t> offsets(query.search == Search::list ? moves.size() + 1 : 0);
  if (!offsets.empty()) convert_on_host(call, {*query.offsets, Scalar::uint64}, offsets);
  for (std::size_t ray = 0, i = 0; ray < moves.size(); ++ray) {
    for (; i < (offsets.empty() ? ray + 1 : offsets[ray + 1]); ++i) {
      ts[i] = static_cast<float>(ts[i] + moves[ray]);
    }
  }
  put_result(call, query.hits->t, ts);
}

}  // namespace

void cast_from_anywhere(Call& call, SurfaceState& surface, const RayQuery& query) {
  const View given = checked_rays(query.rays);
  const bool doubles = !given.empty() && given.scalar() == Scalar::float64;
  const double reach = doubles ? std::min(surface.reach(call), surface.facts().most_reach) : 0;
  if (reach == 0) return surface.cast(call, query);
  check_context(call, given);
  const OnHost on_host(call, given);
  const Double3 origin = surface.facts().origin;
  RayQuery near = query;
  near.rays = on_host.view();
  if (!any_is_far(call, near.rays, origin, reach)) return surface.cast(call, near);

  std::vector<std::array<float, 8>> rays(given.size());
  std::vector<double> moves(given.size());
  call.copiers().share(rays.size(), rays_to_a_thread, [&](std::size_t begin, std::size_t end) {
    in_blocks(on_host.view().slice(begin, end - begin), [&](std::size_t at, const View& block) {
      for (std::size_t i = 0, number = begin + at; i < block.size(); ++i, ++number) {
        WideRay ray = local_ray(block, i, origin);
        moves[number] = move_up(ray, reach);
        std::ranges::transform(ray, rays[number].begin(),
                               [](double x) { return static_cast<float>(x); });
      }
    });
  });
  near.rays = rays;
  near.local = true;
  surface.cast(call, near);
  call.finish();
  if (query.search != Search::any && query.fields.t) restore_ts(call, query, moves);
}

}  // namespace kerf::detail
