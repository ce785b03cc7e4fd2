#include "collisions/polygon.hpp"

#include <algorithm>

namespace kerf::detail {

void Polygon::split(const Double3& way, double limit) {
  within_.clear();
  beyond_.clear();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Double3& p = corners[i];
    const Double3& q = corners[i + 1 == corners.size() ? 0 : i + 1];
    const double from = dot3(way, p) - limit;
    const double to = dot3(way, q) - limit;
    (from > 0 ? beyond_ : within_).push_back(p);
    if ((from > 0) == (to > 0)) continue;
    within_.push_back(plus3(p, minus3(q, p), from / (from - to)));
    beyond_.push_back(within_.back());
  }
  std::swap(corners, within_);
}

void Polygon::clip(const Double3& way, double limit) {
  if (std::ranges::any_of(corners, [&](const Double3& p) { return dot3(way, p) > limit; })) {
    split(way, limit);
  }
}

// Each cut is along a plane that is clear of the triangle. Its own planes come first, since
// they give large pieces. Then each corner that is too far is cut off (after Kelley 1960).
void Polygon::subtract(const Corners& triangle, const Reaches& reaches,
                       const std::function<void(const Points&)>& piece) {
  const double outer = reaches.outer;
  const auto cut = [&](const Double3& way, double inner) {
    const double edge =
        std::max({dot3(way, triangle[0]), dot3(way, triangle[1]), dot3(way, triangle[2])});
    if (std::ranges::none_of(corners,
                             [&](const Double3& p) { return dot3(way, p) >= edge + outer; }))
      return false;
    split(way, edge + inner);
    piece(beyond_);
    return true;
  };
  const Double3 normal = unit_normal_of(triangle);
  cut(normal, reaches.face);
  cut(scaled3(-1, normal), reaches.face);
  for (std::size_t k = 0; k < 3; ++k) {
    cut(unit3(cross3(minus3(triangle[(k + 1) % 3], triangle[k]), normal)), reaches.border);
  }
  constexpr int most_cuts = 256;
  for (int cuts = 0; cuts < most_cuts; ++cuts) {
    Double3 furthest{};
    for (const Double3& p : corners) {
      const Double3 away = minus3(p, nearest_on_triangle(p, triangle, normal));
      if (dot3(away, away) > dot3(furthest, furthest)) furthest = away;
    }
    if (length3(furthest) < outer || !cut(unit3(furthest), reaches.border)) return;
  }
  piece(corners);
}

}  // namespace kerf::detail
