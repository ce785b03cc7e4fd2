#pragma once

// A reference for least walls that shares neither code nor method with the kernels.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "conform/plain_distances.hpp"

namespace kerf::conform {

struct ReferencePath {
  double length = HUGE_VAL;
  Double3 start{};
  Double3 end{};
};

/// Two triangles that face out of the material. A path between them is four barycentric numbers.
class OpposedPair {
 public:
  using Numbers = std::array<long double, 4>;

  template <class Point>
  OpposedPair(const std::vector<Point>& soup, std::size_t own, std::size_t other, double degrees)
      : cosine_(std::cos(degrees * std::numbers::pi / 180)),
        from_(frames::wide(soup[3 * own])),
        between_(frames::wide(soup[3 * other]) - from_) {
    for (std::size_t k = 0; k < 2; ++k) {
      steps_[k] = from_ - frames::wide(soup[3 * own + 1 + k]);
      steps_[2 + k] = frames::wide(soup[3 * other + 1 + k]) - frames::wide(soup[3 * other]);
    }
    axes_ = {steps_[1].cross(steps_[0]).unit(), steps_[2].cross(steps_[3]).unit()};
  }

  /// No path is shorter.
  [[nodiscard]] long double bound() const {
    if (!(axes_[0].dot(axes_[1]) >= 2 * cosine_ * cosine_ - 1)) return HUGE_VAL;
    const frames::Vector way = path({1.0L / 3, 1.0L / 3, 1.0L / 3, 1.0L / 3}).unit();
    const auto least = [&](std::size_t k) {
      return std::min({0.0L, steps_[k].dot(way), steps_[k + 1].dot(way)});
    };
    return between_.dot(way) + least(0) + least(2);
  }

  /// The problem is convex, and the ellipsoid method (Shor 1977) solves it to about 1e-6 of the
  /// triangles' size.
  [[nodiscard]] ReferencePath shortest() const {
    ReferencePath best;
    Numbers x = {0.5, 0.5, 0.5, 0.5};
    std::array<Numbers, 4> radii = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    for (int step = 0; step < 500; ++step) {
      const Numbers worse = cut_at(x, best);
      Numbers share{};
      long double square = 0;
      for (std::size_t j = 0; j < 4; ++j) {
        for (std::size_t k = 0; k < 4; ++k) share[j] += radii[j][k] * worse[k];
        square += share[j] * share[j];
      }
      if (!(square > 0)) break;
      for (long double& part : share) part /= std::sqrt(square);
      const long double grown = 4 / std::sqrt(15.0L);
      for (std::size_t k = 0; k < 4; ++k) {
        long double move = 0;
        for (std::size_t j = 0; j < 4; ++j) move += radii[j][k] * share[j];
        x[k] -= move / 5;
        for (std::size_t j = 0; j < 4; ++j) {
          radii[j][k] = grown * radii[j][k] + (0.8L - grown) * move * share[j];
        }
      }
    }
    return best;
  }

 private:
  [[nodiscard]] frames::Vector path(const Numbers& x) const {
    return between_ + steps_[0] * x[0] + steps_[1] * x[1] + steps_[2] * x[2] + steps_[3] * x[3];
  }

  // A direction in which nothing better than x lies. If x is a path, it is offered to `best`.
  [[nodiscard]] Numbers cut_at(const Numbers& x, ReferencePath& best) const {
    Numbers worse{};
    for (std::size_t k = 0; k < 4; ++k) {
      if (x[k] < 0) {
        worse[k] = -1;
        return worse;
      }
      if (x[k] + x[k ^ 1U] > 1) {
        worse[k] = worse[k ^ 1U] = 1;
        return worse;
      }
    }
    const frames::Vector d = path(x);
    const auto outside = [&](const frames::Vector& axis) {
      return d.dot(axis) <= cosine_ * d.length() + 1e-9L * steps_[0].length();
    };
    const auto* const left = std::find_if(axes_.data(), axes_.data() + 2, outside);
    const bool allowed = left == axes_.data() + 2;
    const frames::Vector slope = allowed ? d : d.unit() * cosine_ - *left;
    for (std::size_t k = 0; k < 4; ++k) worse[k] = slope.dot(steps_[k]);
    if (allowed && d.length() < best.length) {
      const frames::Vector start = from_ - steps_[0] * x[0] - steps_[1] * x[1];
      const auto narrow = [](const frames::Vector& v) {
        return Double3{static_cast<double>(v.x), static_cast<double>(v.y),
                       static_cast<double>(v.z)};
      };
      best = {static_cast<double>(d.length()), narrow(start), narrow(start + d)};
    }
    return worse;
  }

  long double cosine_;
  frames::Vector from_;
  frames::Vector between_;
  std::array<frames::Vector, 4> steps_{};  // How each number changes the path.
  std::array<frames::Vector, 2> axes_{};   // Of the two cones.
};

/// kerf allows this much more than the angle that it is given.
inline constexpr double angle_slack = 0.02;

/// The shortest path from triangle `own` to any that opposes it, whether or not that is clear.
template <class Point>
ReferencePath reference_path(const std::vector<Point>& soup, std::size_t own, double degrees = 30) {
  std::vector<std::pair<long double, std::size_t>> others;
  for (std::size_t i = 0; i < soup.size() / 3; ++i) {
    if (i != own) others.emplace_back(OpposedPair(soup, own, i, degrees + angle_slack).bound(), i);
  }
  std::ranges::sort(others);
  ReferencePath best;
  for (const auto& [bound, other] : others) {
    if (bound >= best.length) break;
    const ReferencePath path = OpposedPair(soup, own, other, degrees + angle_slack).shortest();
    if (path.length < best.length) best = path;
  }
  return best;
}

/// How far a path gets outside a solid, at so many points along it.
template <class Point>
double reference_excursion(const std::vector<Point>& soup, const Double3& start, const Double3& end,
                           int points) {
  double furthest = 0;
  for (int i = 0; i < points; ++i) {
    Point p{};
    for (std::size_t k = 0; k < 3; ++k) {
      p[k] =
          static_cast<typename Point::value_type>(std::lerp(start[k], end[k], (i + 0.5) / points));
    }
    if (reference_winding(p, soup) < 0.5)
      furthest = std::max(furthest, reference_distance(p, soup));
  }
  return furthest;
}

}  // namespace kerf::conform
