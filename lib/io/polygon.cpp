#include "io/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <utility>

#include "io/polygon_blockers.hpp"
#include "io/polygon_turn.hpp"

namespace kerf::detail {
namespace {

/// The corners as seen along the largest component of the area vector, so that they run
/// anticlockwise. Empty if there is no area, or if products of coordinates might overflow.
std::vector<Double2> flattened(std::span<const Double3> corners) {
  const auto seen = [&](std::size_t i, std::size_t axis) {
    return Double2{corners[i][(axis + 1) % 3], corners[i][(axis + 2) % 3]};
  };
  double area = 0;
  std::size_t along = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double sum = 0;
    for (std::size_t i = 2; i < corners.size(); ++i) {
      sum += rounded_turn(seen(0, axis), seen(i - 1, axis), seen(i, axis));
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
    if (std::max(std::abs(points[i][0]), std::abs(points[i][1])) > 1e148) return {};
    if (area < 0) std::swap(points[i][0], points[i][1]);
  }
  return points;
}

/// Whether the path doubles back on itself at b, or stands still.
bool is_spike(const Double2& a, const Double2& b, const Double2& c, TurnTest turn) {
  return (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]) <= 0 && turn(a, b, c) == 0;
}

bool is_convex(std::span<const Double2> points, TurnTest turn) {
  const auto after = [&](std::size_t i) { return i + 1 == points.size() ? 0 : i + 1; };
  for (std::size_t a = 0; a < points.size(); ++a) {
    // A repeated corner would hide the turn there.
    const std::size_t b = after(a);
    if (points[b] == points[a]) continue;
    std::size_t c = after(b);
    while (points[c] == points[b]) c = after(c);
    const double left = turn(points[a], points[b], points[c]);
    if (left < 0 || (left == 0 && is_spike(points[a], points[b], points[c], turn))) return false;
  }
  return true;
}

/// Ear clipping (Meisters 1975). A corner may appear twice, as where a bridge leads to a hole.
///
/// It goes round and round the polygon, but passes over a corner that was no ear until a neighbour
/// of it, or the corner in its way, has been clipped.
class EarClipper {
 public:
  EarClipper(std::span<const Double2> points, TurnTest turn)
      : points_(points),
        turn_(turn),
        ring_(whole_ring(static_cast<std::uint32_t>(points.size()))),
        blockers_(points, corners_not_convex(), turn),
        last_wait_(blockers_.sites(), no_wait) {
    for (std::uint32_t i = 0; i < ring_.size(); ++i) untried_.insert(untried_.end(), i);
    triangles_.reserve(points.size() - 2);
  }

  std::vector<Triangle> run() {
    std::uint32_t corner = 0;
    for (std::uint32_t i = 0; i < points_.size(); ++i) {
      if (ring_[i].previous != miss) corner = clip_spikes(i);
    }
    while (left() > 3) {
      const std::uint32_t ear = first_ear_from(corner);
      if (ear == miss) break;
      // Passing over a corner keeps the triangles small, and with them the search for blockers.
      corner = ring_[clip_spikes(clip(ear))].next;
    }
    while (left() > 2) corner = clip(corner);
    return std::move(triangles_);
  }

 private:
  struct Links {
    std::uint32_t previous;  // kerf::miss once the corner is clipped.
    std::uint32_t next;
  };

  /// An item in the list of the corners that one site has blocked.
  struct Wait {
    std::uint32_t corner;
    std::size_t earlier;
  };
  static constexpr std::size_t no_wait = SIZE_MAX;

  static std::vector<Links> whole_ring(std::uint32_t n) {
    std::vector<Links> ring(n);
    for (std::uint32_t i = 0; i < n; ++i) ring[i] = {(i == 0 ? n : i) - 1, (i + 1) % n};
    return ring;
  }

  [[nodiscard]] std::size_t left() const { return points_.size() - triangles_.size(); }

  [[nodiscard]] std::array<Double2, 3> triangle_at(std::uint32_t i) const {
    return {points_[ring_[i].previous], points_[i], points_[ring_[i].next]};
  }

  [[nodiscard]] bool is_convex_at(std::uint32_t i) const {
    const auto [a, b, c] = triangle_at(i);
    return turn_(a, b, c) > 0;
  }

  /// Only these can spoil an ear.
  [[nodiscard]] std::vector<std::uint32_t> corners_not_convex() const {
    std::vector<std::uint32_t> corners;
    for (std::uint32_t i = 0; i < ring_.size(); ++i) {
      if (!is_convex_at(i)) corners.push_back(i);
    }
    return corners;
  }

  /// Returns kerf::miss if there is no ear.
  std::uint32_t first_ear_from(std::uint32_t start) {
    for (auto next = untried_.lower_bound(start); !untried_.empty();) {
      if (next == untried_.end()) next = untried_.begin();
      const std::uint32_t corner = *next;
      next = untried_.erase(next);
      if (ring_[corner].previous == miss || !is_convex_at(corner)) continue;
      const std::uint32_t site = blockers_.find(triangle_at(corner));
      if (site == miss) return corner;
      waits_.push_back({corner, std::exchange(last_wait_[site], waits_.size())});
    }
    return miss;
  }

  /// Returns the next corner.
  std::uint32_t clip(std::uint32_t corner) {
    const Links links = ring_[corner];
    triangles_.push_back({links.previous, corner, links.next});
    ring_[links.previous].next = links.next;
    ring_[links.next].previous = links.previous;
    ring_[corner].previous = miss;
    untried_.insert({links.previous, links.next});
    if (const std::uint32_t site = blockers_.remove(corner); site != miss) {
      for (std::size_t i = last_wait_[site]; i != no_wait; i = waits_[i].earlier) {
        untried_.insert(waits_[i].corner);
      }
    }
    return links.next;
  }

  /// Clips the spikes at `corner` and before it, since a triangle beside one can pass for an ear.
  /// Returns a corner that is left.
  std::uint32_t clip_spikes(std::uint32_t corner) {
    const auto spike_at = [&](std::uint32_t i) {
      const auto [a, b, c] = triangle_at(i);
      return is_spike(a, b, c, turn_);
    };
    while (left() > 3) {
      const std::uint32_t spike = spike_at(corner) ? corner : ring_[corner].previous;
      if (!spike_at(spike)) break;
      corner = clip(spike);
    }
    return corner;
  }

  std::span<const Double2> points_;
  TurnTest turn_;
  std::vector<Links> ring_;
  EarBlockers blockers_;
  std::vector<std::size_t> last_wait_;  // For each site of blockers_.
  std::vector<Wait> waits_;
  std::set<std::uint32_t> untried_;
  std::vector<Triangle> triangles_;
};

struct FaceSplit {
  std::vector<Triangle> triangles;  // None for the fan.

  /// Twice the area of the triangles that run clockwise by more than rounding. Without such
  /// triangles the others cover the polygon once, and nothing else.
  double reversed = 0;
};

FaceSplit split_with(std::span<const Double2> points, TurnTest turn) {
  FaceSplit split;
  if (!is_convex(points, turn)) split.triangles = EarClipper(points, turn).run();
  for (std::uint32_t i = 0; i + 2 < points.size(); ++i) {
    const Triangle t = split.triangles.empty() ? Triangle{0, i + 1, i + 2} : split.triangles[i];
    const Double2& a = points[t[0]];
    const Double2& b = points[t[1]];
    const Double2& c = points[t[2]];
    const double area = rounded_turn(a, b, c);
    if (area >= 0) continue;
    const double size = std::hypot(b[0] - a[0], b[1] - a[1]) + std::hypot(c[0] - a[0], c[1] - a[1]);
    if (-area > 0x1p-48 * size * size) split.reversed -= area;
  }
  return split;
}

}  // namespace

std::vector<Triangle> split_if_concave(std::span<const Double3> corners) {
  const std::vector<Double2> points = flattened(corners);
  if (points.empty()) return {};
  // Users store triangle numbers, and those of the first release come from the rounded test. The
  // two tests choose different ears where corners are nearly in line, so its split stands wherever
  // it covers the polygon.
  FaceSplit rounded = split_with(points, rounded_turn);
  if (rounded.reversed == 0) return std::move(rounded.triangles);
  FaceSplit exact = split_with(points, exact_turn);
  // Neither covers a polygon that crosses itself.
  return std::move((exact.reversed < rounded.reversed / 1024 ? exact : rounded).triangles);
}

}  // namespace kerf::detail
