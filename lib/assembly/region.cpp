#include <algorithm>

#include "arrays/host_points.hpp"
#include "assembly/affine.hpp"
#include "kerf/selection.hpp"
#include "runtime/default_floats.hpp"
#include "runtime/fail.hpp"

namespace kerf {

Region box_region(const Double3& low, const Double3& high, const Pose& pose) {
  using detail::dot3;
  const detail::DefaultFloats floats;
  if (const char* fault = detail::pose_fault(pose)) detail::refuse("the box's pose {}", fault);
  const detail::Matrix3 inverse = detail::linear_inverse(pose);
  Region region{};
  for (std::size_t k = 0; k < 3; ++k) {
    if (!(low[k] <= high[k]) || low[k] == INFINITY || high[k] == -INFINITY) {
      detail::refuse("a box cannot run from {} to {} along {}", low[k], high[k], "xyz"[k]);
    }
    const auto [a, b, c] = inverse[k];
    const double shift = dot3(inverse[k], detail::pose_column(pose, 3));
    if (std::isfinite(low[k])) region[2 * k] = {-a, -b, -c, shift + low[k]};
    if (std::isfinite(high[k])) region[2 * k + 1] = {a, b, c, -shift - high[k]};
  }
  return region;
}

Region frustum_region(const std::array<Double3, 8>& corners) {
  using detail::cross3;
  using detail::dot3;
  const detail::DefaultFloats floats;
  if (!std::ranges::all_of(corners, detail::all_finite)) {
    detail::refuse("the corners of a frustum must be finite");
  }
  const auto from_to = [&](std::size_t from, std::size_t to) {
    return detail::plus3(corners[to], corners[from], -1);
  };
  // The plane through a corner, facing away from the others.
  const auto plane = [&](std::size_t corner, Double3 normal) {
    double below = 0;
    double above = 0;
    for (std::size_t k = 0; k < 8; ++k) {
      below = std::max(below, -dot3(normal, from_to(corner, k)));
      above = std::max(above, dot3(normal, from_to(corner, k)));
    }
    if (!std::isnormal(below + above)) {
      detail::refuse("the corners of a frustum must enclose some volume");
    }
    // Corners that come from a matrix of floats are not quite in their planes.
    if (std::min(below, above) > (below + above) / 8) {
      detail::refuse(
          "the corners of a frustum must go round its near face, and then round its far one in the "
          "same order");
    }
    normal = detail::scaled3((above < below ? 1 : -1) / std::hypot(normal[0], normal[1], normal[2]),
                             normal);
    return std::array{normal[0], normal[1], normal[2], -dot3(normal, corners[corner])};
  };
  Region region{};
  for (std::size_t k = 0; k < 4; ++k) {
    region[k] = plane(k, cross3(from_to(k, 4 + k), from_to(4 + k, 4 + (k + 1) % 4)));
  }
  const Double3 far_face = cross3(from_to(4, 6), from_to(5, 7));
  const Double3 near_face = cross3(from_to(0, 2), from_to(1, 3));
  const bool is_eye = detail::sum_of_sizes3(near_face) < 1e-10 * detail::sum_of_sizes3(far_face);
  region[4] = plane(0, is_eye ? far_face : near_face);
  region[5] = plane(4, far_face);
  return region;
}

}  // namespace kerf
