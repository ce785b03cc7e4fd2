#pragma once

// Scenes and rays that are hard on a tree or on the triangle test.

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "bench/workloads.hpp"
#include "conform/plain_loop.hpp"
#include "kerf/height_field.hpp"

namespace kerf::conform {

inline constexpr float endless = std::numeric_limits<float>::infinity();

/// Seeded numbers that are the same with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}

  float real(float low, float high) { return low + (high - low) * static_cast<float>(next()); }
  std::size_t below(std::size_t end) {
    return static_cast<std::size_t>(next() * static_cast<double>(end));
  }
  int whole(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }
  Float3 point(float size) { return {real(-size, size), real(-size, size), real(-size, size)}; }

 private:
  double next() { return workloads::u(seed_, drawn_++, 0); }

  std::uint64_t seed_;
  std::uint64_t drawn_ = 0;
};

/// p + factor * q.
inline Float3 step(const Float3& p, float factor, const Float3& q) {
  return {p[0] + factor * q[0], p[1] + factor * q[1], p[2] + factor * q[2]};
}

/// Unlike std::hypot, it has the same bits with every standard library.
inline float length_of(const Float3& v) {
  const Double3 wide{v[0], v[1], v[2]};
  return static_cast<float>(std::sqrt(wide[0] * wide[0] + wide[1] * wide[1] + wide[2] * wide[2]));
}

/// a + u (b - a) + v (c - a).
inline Float3 on_triangle(const Float3* corners, float u, float v) {
  return step(step(corners[0], u, step(corners[1], -1, corners[0])), v,
              step(corners[2], -1, corners[0]));
}

inline Ray ray_between(const Float3& from, const Float3& to) { return {from, step(to, -1, from)}; }
inline Ray ray_down(float x, float y, float z = 1) { return {{x, y, z}, {0, 0, -1}}; }

template <class T>
void append(std::vector<T>& items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

/// Each point times `factor`, plus `shift`.
Soup placed(Soup points, float factor, const Float3& shift = {});

/// Rounds to multiples of 2^-`bits`, so that differences and short sums are exact.
Soup snapped(Soup points, int bits);

/// The same triangles in a random order.
Soup shuffled(Soup soup);

/// Unit squares at z = 0, 1, 2, ..., facing up. Square k is triangles 2k, where x >= y, and 2k + 1.
Soup sheets(std::size_t count);

/// Clusters of `each` triangles around zero, each `ratio` times the size of the one before.
Soup shrinking_clusters(std::size_t clusters, std::size_t each, float ratio);

/// Rays at corners, edges and faces of random triangles: along the axes, from nearby, from far
/// away, from the surface itself, and with all kinds of ranges.
Rays rays_at(const Soup& soup, std::size_t count, std::uint64_t seed = 1);

/// The mesh that a height field stands for, relative to `origin`.
workloads::IndexedMesh triangulate(const Grid& grid, const std::vector<float>& heights,
                                   const Double3& origin = {});

}  // namespace kerf::conform
