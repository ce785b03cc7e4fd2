#include "arrays/local_origin.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "arrays/stream.hpp"
#include "arrays/views.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

bool all_finite(const Double3& point) {
  return std::isfinite(point[0]) && std::isfinite(point[1]) && std::isfinite(point[2]);
}

}  // namespace

Bounds bounds_of_doubles(Call& call, const View& points, std::size_t dimensions) {
  const OnHost on_host(call, points);
  Bounds bounds;
  const auto* bytes = static_cast<const std::byte*>(on_host.view().data());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t first = 0; first < points.width(); first += dimensions) {
      Double3 point{};
      std::memcpy(point.data(), bytes + i * on_host.view().stride() + first * 8, dimensions * 8);
      if (!all_finite(point)) continue;
      for (std::size_t k = 0; k < 3; ++k) {
        bounds.low[k] = std::min(bounds.low[k], point[k]);
        bounds.high[k] = std::max(bounds.high[k], point[k]);
      }
    }
  }
  return bounds;
}

Double3 origin_for(const Bounds& bounds) {
  double size = 0;
  for (std::size_t k = 0; k < 3; ++k) size = std::max(size, bounds.high[k] - bounds.low[k]);
  Double3 origin{};
  for (std::size_t k = 0; k < 3; ++k) {
    const double low = bounds.low[k];
    const double high = bounds.high[k];
    // For a box within four times its size of zero, moving the origin gains at most two bits.
    if (!(low <= high) || !(std::max(low, -high) > 4 * size)) continue;
    const double unit = std::ldexp(1.0, size > 0 ? std::ilogb(size) : std::ilogb(low) - 23);
    origin[k] = std::round((low / 2 + high / 2) / unit) * unit;
  }
  return origin;
}

Double3 local_origin(Call& call, const std::optional<Double3>& chosen, const View& points) {
  if (chosen) {
    if (!all_finite(*chosen)) refuse("the local origin must be finite");
    return *chosen;
  }
  if (points.scalar() != Scalar::float64) return {};
  return origin_for(bounds_of_doubles(call, points, points.width()));
}

}  // namespace kerf::detail
