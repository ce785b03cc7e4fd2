#pragma once

// Arithmetic on points, directions and colours.

#include <array>
#include <cmath>

#include "kerf/types.hpp"

namespace kerf::cli {

inline Double3 operator+(const Double3& a, const Double3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline Double3 operator*(double factor, const Double3& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}

inline Double3 operator-(const Double3& a, const Double3& b) { return a + -1 * b; }

inline double dot(const Double3& a, const Double3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Double3 cross(const Double3& a, const Double3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double length(const Double3& a) { return std::hypot(a[0], a[1], a[2]); }

/// Zero stays zero.
inline Double3 unit(const Double3& a) { return length(a) > 0 ? 1 / length(a) * a : a; }

inline Double3 mix(const Double3& a, const Double3& b, double share) { return a + share * (b - a); }

inline bool is_finite(const Double3& a) {
  return std::isfinite(a[0]) && std::isfinite(a[1]) && std::isfinite(a[2]);
}

/// The places of a triangle's vertices.
struct Corners {
  Double3 a, b, c;

  [[nodiscard]] bool finite() const { return is_finite(a) && is_finite(b) && is_finite(c); }
  [[nodiscard]] Double3 centre() const { return a + 1.0 / 3 * ((b - a) + (c - a)); }
  [[nodiscard]] Double3 normal() const { return unit(cross(b - a, c - a)); }
  [[nodiscard]] double area() const { return length(cross(b - a, c - a)) / 2; }
};

}  // namespace kerf::cli
