#include "io/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace kerf::detail {
namespace {

/// Positive where a, b, c turn to the left.
double turn(const Double2& a, const Double2& b, const Double2& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/// The corners as seen along the largest component of the area vector, so that they run
/// anticlockwise. Empty if there is no finite area.
std::vector<Double2> flattened(std::span<const Double3> corners) {
  const auto seen = [&](std::size_t i, std::size_t axis) {
    return Double2{corners[i][(axis + 1) % 3], corners[i][(axis + 2) % 3]};
  };
  double area = 0;
  std::size_t along = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double sum = 0;
    for (std::size_t i = 2; i < corners.size(); ++i) {
      sum += turn(seen(0, axis), seen(i - 1, axis), seen(i, axis));
    }
    if (!std::isfinite(sum)) return {};
    if (std::abs(sum) > std::abs(area)) {
      area = sum;
      along = axis;
    }
  }
  if (area == 0) return {};
  std::vector<Double2> points(corners.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = seen(i, along);
    if (area < 0) std::swap(points[i][0], points[i][1]);
  }
  return points;
}

/// Whether the path doubles back on itself at b, or stands still.
bool is_spike(const Double2& a, const Double2& b, const Double2& c) {
  return turn(a, b, c) == 0 && (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]) <= 0;
}

bool is_convex(std::vector<Double2> points) {
  // A repeated corner would hide the turn there.
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (points.front() == points.back()) points.pop_back();
  for (std::size_t i = 0, n = points.size(); i < n; ++i) {
    const Double2& a = points[i];
    const Double2& b = points[(i + 1) % n];
    const Double2& c = points[(i + 2) % n];
    if (turn(a, b, c) < 0 || is_spike(a, b, c)) return false;
  }
  return true;
}

/// Ear clipping (Meisters 1975). A corner may appear twice, as where a bridge leads to a hole.
class EarClipper {
 public:
  explicit EarClipper(std::vector<Double2> points) : points_(std::move(points)) {
    const auto n = static_cast<std::uint32_t>(points_.size());
    for (std::uint32_t i = 0; i < n; ++i) ring_.push_back({(i + n - 1) % n, (i + 1) % n});
    for (std::uint32_t i = 0; i < n; ++i) {
      if (turn_at(i) <= 0) blockers_.push_back(i);
    }
    std::sort(blockers_.begin(), blockers_.end(),
              [&](std::uint32_t a, std::uint32_t b) { return points_[a][0] < points_[b][0]; });
  }

  std::vector<Triangle> run() {
    std::uint32_t corner = 0;
    for (std::uint32_t i = 0; i < points_.size(); ++i) {
      if (ring_[i].previous != miss) corner = clip_spikes(i);
    }
    for (std::size_t tried = 0; left() > 3 && tried < left();) {
      if (is_ear(corner)) {
        // Passing over a corner keeps the triangles small, and with them the search in is_ear().
        corner = clip_spikes(clip(corner));
        tried = 0;
      } else {
        ++tried;
      }
      corner = ring_[corner].next;
    }
    while (left() > 2) corner = clip(corner);
    return std::move(triangles_);
  }

 private:
  struct Links {
    std::uint32_t previous;  // kerf::miss once the corner is clipped.
    std::uint32_t next;
  };

  [[nodiscard]] std::size_t left() const { return points_.size() - triangles_.size(); }

  [[nodiscard]] double turn_at(std::uint32_t i) const {
    return turn(points_[ring_[i].previous], points_[i], points_[ring_[i].next]);
  }

  [[nodiscard]] bool is_ear(std::uint32_t corner) const {
    const Double2& a = points_[ring_[corner].previous];
    const Double2& b = points_[corner];
    const Double2& c = points_[ring_[corner].next];
    if (turn(a, b, c) <= 0) return false;
    const auto [low, high] = std::minmax({a[0], b[0], c[0]});
    auto other = std::partition_point(blockers_.begin(), blockers_.end(),
                                      [&, x = low](std::uint32_t i) { return points_[i][0] < x; });
    for (; other != blockers_.end() && points_[*other][0] <= high; ++other) {
      const Double2& p = points_[*other];
      if (ring_[*other].previous == miss || p == a || p == b || p == c) continue;
      if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0) return false;
    }
    return true;
  }

  /// Returns the next corner.
  std::uint32_t clip(std::uint32_t corner) {
    const Links links = ring_[corner];
    triangles_.push_back({links.previous, corner, links.next});
    ring_[links.previous].next = links.next;
    ring_[links.next].previous = links.previous;
    ring_[corner].previous = miss;
    return links.next;
  }

  /// Clips the spikes at `corner` and before it, since a triangle beside one can pass for an ear.
  /// Returns a corner that is left.
  std::uint32_t clip_spikes(std::uint32_t corner) {
    const auto spike_at = [&](std::uint32_t i) {
      return is_spike(points_[ring_[i].previous], points_[i], points_[ring_[i].next]);
    };
    while (left() > 3) {
      const std::uint32_t spike = spike_at(corner) ? corner : ring_[corner].previous;
      if (!spike_at(spike)) break;
      corner = clip(spike);
    }
    return corner;
  }

  std::vector<Double2> points_;
  std::vector<Links> ring_;
  std::vector<std::uint32_t> blockers_;  // By x. Only a corner that is not convex can spoil an ear.
  std::vector<Triangle> triangles_;
};

}  // namespace

std::vector<Triangle> split_if_concave(std::span<const Double3> corners) {
  std::vector<Double2> points = flattened(corners);
  if (points.empty() || is_convex(points)) return {};
  return EarClipper(std::move(points)).run();
}

}  // namespace kerf::detail
