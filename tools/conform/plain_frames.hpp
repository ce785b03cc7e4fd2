#pragma once

// Frames by their definitions, in extended precision.

#include <array>
#include <cmath>
#include <vector>

#include "kerf/frames.hpp"

namespace kerf::conform::frames {

struct Vector {
  long double x = 0;
  long double y = 0;
  long double z = 0;

  Vector operator+(const Vector& v) const { return {x + v.x, y + v.y, z + v.z}; }
  Vector operator-(const Vector& v) const { return {x - v.x, y - v.y, z - v.z}; }
  Vector operator*(long double by) const { return {x * by, y * by, z * by}; }
  [[nodiscard]] long double dot(const Vector& v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] Vector cross(const Vector& v) const {
    return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x};
  }
  [[nodiscard]] long double length() const { return std::sqrt(dot(*this)); }
  [[nodiscard]] Vector unit() const { return *this * (1 / length()); }
  [[nodiscard]] long double angle_to(const Vector& v) const {
    return std::atan2(cross(v).length(), dot(v));
  }
};

template <class Real>
Vector wide(const std::array<Real, 3>& v) {
  return {v[0], v[1], v[2]};
}

struct Reference {
  Vector normal;
  Vector tangent;
  float sign = 1;
};

/// Of three corners, by solving for dP/du and dP/dv.
template <class Point, class Uv>
Reference reference(const Point* p, const Uv* uv) {
  const Vector b = wide(p[1]) - wide(p[0]);
  const Vector c = wide(p[2]) - wide(p[0]);
  const auto step = [&](int k) {
    return Vector{uv[k][0], uv[k][1], 0} - Vector{uv[0][0], uv[0][1], 0};
  };
  const Vector s = step(1);
  const Vector t = step(2);
  const Vector along_u = (b * t.y - c * s.y) * (1 / s.cross(t).z);
  return {b.cross(c).unit(), along_u.unit(), s.cross(t).z > 0 ? 1.0F : -1.0F};
}

/// For each corner of a soup with no degenerate triangle, and at most two at an edge.
std::vector<Reference> smooth_reference(const std::vector<Float3>& soup,
                                        const std::vector<Float2>& uvs,
                                        const SmoothOptions& options);

template <class Item>
std::vector<Item> by_corner(const std::vector<Item>& items,
                            const std::vector<Triangle>& triangles) {
  std::vector<Item> corners;
  for (const Triangle& triangle : triangles) {
    for (const std::uint32_t index : triangle) corners.push_back(items[index]);
  }
  return corners;
}

/// A rough sheet of n by n cells. Its UVs are mirrored about the middle column, and jump at a row.
struct Sheet {
  explicit Sheet(std::size_t n);

  std::vector<Float3> vertices;
  std::vector<Triangle> triangles;
  std::vector<Float3> soup;
  std::vector<Float2> uvs;
};

}  // namespace kerf::conform::frames
