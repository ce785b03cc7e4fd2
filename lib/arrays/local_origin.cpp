#include "arrays/local_origin.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>
#include <numbers>

#include "arrays/convert.hpp"
#include "arrays/stream.hpp"
#include "arrays/views.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

double lower_median(std::vector<double> numbers) {
  const auto middle = numbers.begin() + static_cast<std::ptrdiff_t>((numbers.size() - 1) / 2);
  std::nth_element(numbers.begin(), middle, numbers.end());
  return *middle;
}

// The bounds of a sample without its strays: coordinates that are further from their axis's median
// than 16 times the largest median deviation. No value counts more than four times, so that a mark
// for missing data is a stray however often it stands.
Bounds bounds_without_strays(const std::vector<Double3>& sample) {
  std::array<std::vector<double>, 3> axes;
  Double3 median{};
  double deviation = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    std::vector<double> all(sample.size());
    std::ranges::transform(sample, all.begin(), [k](const Double3& point) { return point[k]; });
    std::ranges::sort(all);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i < 4 || all[i] != all[i - 4]) axes[k].push_back(all[i]);
    }
    median[k] = lower_median(axes[k]);
    all = axes[k];
    for (double& value : all) value = std::abs(value - median[k]);
    deviation = std::max(deviation, lower_median(all));
  }
  // Corners that differ only by the rounding of a turn are one corner, and no part by themselves.
  std::vector<double> sizes(sample.size());
  std::ranges::transform(sample, sizes.begin(), [](const Double3& p) {
    return Bounds{p, p}.reach();
  });
  if (deviation < 0x1p-44 * lower_median(sizes)) deviation = 0;
  Bounds bounds;
  for (std::size_t k = 0; k < 3; ++k) {
    for (const double value : axes[k]) {
      if (deviation != 0 && std::abs(value - median[k]) > 16 * deviation) continue;
      bounds.low[k] = std::min(bounds.low[k], value);
      bounds.high[k] = std::max(bounds.high[k], value);
    }
  }
  return bounds;
}

}  // namespace

Double3 rounded_centre(const Bounds& bounds) {
  const double size = bounds.size();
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

Bounds bounds_of_doubles(Call& call, const View& points, std::size_t dimensions) {
  const std::size_t grain = 1 + (1U << 16) / std::max<std::size_t>(points.width(), 1);
  Bounds bounds;
  std::mutex mutex;
  call.copiers().share(points.size(), grain, [&](std::size_t begin, std::size_t end) {
    Bounds own;
    for (std::size_t i = begin; i < end; ++i) {
      const auto* item = static_cast<const std::byte*>(points.data()) + i * points.stride();
      for (std::size_t first = 0; first < points.width(); first += dimensions) {
        const Double3 point = load_point<double>(item + first * sizeof(double), dimensions);
        if (all_finite(point)) own.add({point, point});
      }
    }
    const std::lock_guard lock(mutex);
    bounds.add(own);
  });
  return bounds;
}

std::vector<std::size_t> sample_numbers(std::size_t count) {
  std::vector<std::size_t> numbers(std::min<std::size_t>(count, 256));
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const double share = std::fmod(static_cast<double>(i) * std::numbers::phi, 1);
    numbers[i] =
        count == numbers.size() ? i : static_cast<std::size_t>(share * static_cast<double>(count));
  }
  return numbers;
}

std::vector<Double3> sample_points(Call& call, const View& points, const View& triangles) {
  // From so many on, fetching the samples one by one is quicker than fetching all.
  const bool singly = triangles.size() > 1U << 20;
  const OnHost corners(call, singly ? View() : triangles);
  std::vector<Double3> sample;
  for (std::size_t i : sample_numbers(triangles.empty() ? points.size() : 3 * triangles.size())) {
    if (!triangles.empty()) {
      std::array<Triangle, 1> triangle{};
      convert_on_host(call, {(singly ? triangles : corners.view()).slice(i / 3, 1), Scalar::uint32},
                      triangle);
      i = triangle[0][i % 3];
    }
    if (i < points.size() && all_finite(point_at(points, i))) sample.push_back(point_at(points, i));
  }
  std::ranges::sort(sample);
  sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
  return sample;
}

LocalOrigin origin_for(const Bounds& bounds, const std::vector<Double3>& sample) {
  const Double3 plain = rounded_centre(bounds);
  if (sample.size() < 2) return {plain};
  // The plain origin stays unless it would cost most of the data more than four bits.
  const Bounds most = bounds_without_strays(sample);
  if (most.holds({plain, plain}, 16 * most.size())) return {plain};
  // No coordinate of the rest is further from its own origin than this.
  return {rounded_centre(most), 4 * most.size()};
}

LocalOrigin local_origin(Call& call, const std::optional<Double3>& chosen, const View& points,
                         const std::vector<Double3>& sample) {
  if (chosen) {
    if (!all_finite(*chosen)) refuse("the local origin must be finite");
    return {*chosen};
  }
  if (points.scalar() != Scalar::float64) return {};
  const OnHost on_host(call, points);
  return origin_for(bounds_of_doubles(call, on_host.view(), points.width()),
                    sample.empty() ? sample_points(call, on_host.view()) : sample);
}

}  // namespace kerf::detail
