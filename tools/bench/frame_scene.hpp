#pragma once

// The soup of the `frames` workload, and the plain formulas that its rows are checked against.

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "bench/bench.hpp"
#include "bench/workloads.hpp"

namespace kerf::bench {

struct FrameScene {
  /// torus(a, 500), so `a` thousand triangles, at the listed size.
  FrameScene(Scale scale, std::size_t a)
      : positions(workloads::torus_soup(scale.side(a), scale.side(500))),
        uvs(workloads::torus_soup_uvs(scale.side(a), scale.side(500))) {}

  [[nodiscard]] std::size_t size() const { return positions.size() / 3; }

  std::vector<Float3> positions;
  std::vector<Float2> uvs;
};

inline constexpr std::size_t listed_frame_scene = 10'000;

/// The normal, tangent and bitangent of three corners, with no care for degenerate ones.
template <class Real>
std::array<std::array<Real, 3>, 3> plain_frame(const Float3* p, const Float2* uv) {
  using Vector = std::array<Real, 3>;
  const auto cross = [](const Vector& a, const Vector& b) {
    return Vector{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  };
  const auto times = [](const Vector& v, Real by) {
    return Vector{v[0] * by, v[1] * by, v[2] * by};
  };
  const auto length = [](const Vector& v) {
    return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  };
  const auto step = [](const auto* corners, std::size_t to, std::size_t axis) {
    return static_cast<Real>(corners[to][axis]) - static_cast<Real>(corners[0][axis]);
  };
  const Vector b{step(p, 1, 0), step(p, 1, 1), step(p, 1, 2)};
  const Vector c{step(p, 2, 0), step(p, 2, 1), step(p, 2, 2)};
  const Real bv = step(uv, 1, 1);
  const Real cv = step(uv, 2, 1);
  const Real sign = step(uv, 1, 0) * cv > step(uv, 2, 0) * bv ? 1 : -1;
  const Vector up = cross(b, c);
  const Vector along{b[0] * cv - c[0] * bv, b[1] * cv - c[1] * bv, b[2] * cv - c[2] * bv};
  const Vector normal = times(up, 1 / length(up));
  const Vector tangent = times(along, sign / length(along));
  return {normal, tangent, times(cross(normal, tangent), sign)};
}

/// Checks each number against plain_frame() in double.
void check_frames(Row& row, const FrameScene& scene, std::span<const Float3> normals,
                  std::span<const Float3> tangents, std::span<const Float3> bitangents,
                  double tolerance);

}  // namespace kerf::bench
