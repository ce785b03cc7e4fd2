#pragma once

// Vectors in extended precision, and the comparisons that the tests of frames share.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "kerf/frames.hpp"
#include "support/context.hpp"

namespace kerf::test::frames {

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

/// The largest difference in any number; infinite for a NaN.
inline double gap(const Float3& found, const Vector& expected) {
  const Vector d = wide(found) - expected;
  if (std::isnan(d.x + d.y + d.z)) return INFINITY;
  return static_cast<double>(std::max({std::abs(d.x), std::abs(d.y), std::abs(d.z)}));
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

inline void expect_orthonormal(const Frames& frames) {
  ASSERT_EQ(frames.tangent.size(), frames.normal.size());
  for (std::size_t i = 0; i < frames.normal.size(); ++i) {
    const Vector n = wide(frames.normal[i]);
    const Vector t = wide(frames.tangent[i]);
    ASSERT_LT(std::abs(n.length() - 1) + std::abs(t.length() - 1) + std::abs(n.dot(t)), 1e-6) << i;
    ASSERT_EQ(std::abs(frames.sign[i]), 1) << i;
    ASSERT_LT(gap(frames.bitangent[i], n.cross(t) * frames.sign[i]), 1e-6) << i;
  }
}

/// FNV-1a of every field's bytes.
inline std::uint64_t bits_of(const Frames& frames) {
  std::uint64_t hash = 0xCBF29CE484222325;
  const auto add = [&](const auto& array) {
    const auto items = array.to_vector();
    std::vector<std::uint8_t> bytes(items.size() * sizeof(items[0]));
    if (!bytes.empty()) std::memcpy(bytes.data(), items.data(), bytes.size());
    for (const std::uint8_t byte : bytes) hash = (hash ^ byte) * 0x100000001B3;
  };
  add(frames.normal);
  add(frames.tangent);
  add(frames.bitangent);
  add(frames.sign);
  add(frames.degenerate);
  return hash;
}

template <class Item>
std::vector<Item> by_corner(const std::vector<Item>& items,
                            const std::vector<Triangle>& triangles) {
  std::vector<Item> corners;
  for (const Triangle& triangle : triangles) {
    for (const std::uint32_t index : triangle) corners.push_back(items[index]);
  }
  return corners;
}

template <class Item>
std::vector<Item> scaled(std::vector<Item> items, double by) {
  for (Item& item : items) {
    for (float& number : item) number = static_cast<float>(number * by);
  }
  return items;
}

}  // namespace kerf::test::frames
