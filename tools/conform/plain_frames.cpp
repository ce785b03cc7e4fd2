#include "conform/plain_frames.hpp"

#include <map>
#include <numbers>
#include <numeric>

#include "bench/workloads.hpp"

namespace kerf::conform::frames {
namespace {

std::size_t step(std::size_t corner, std::size_t by) { return corner / 3 * 3 + (corner + by) % 3; }

// For each corner, the sum of `term` over the corners that it reaches across shared edges. `joins`
// takes two corners at one end of an edge, and the two at its other end.
template <class Joins, class Term>
std::vector<Vector> fan_sums(const std::vector<Float3>& soup, const Joins& joins,
                             const Term& term) {
  std::map<std::pair<Float3, Float3>, std::size_t> edges;
  for (std::size_t c = 0; c < soup.size(); ++c) edges[{soup[c], soup[step(c, 1)]}] = c;
  std::vector<std::size_t> parent(soup.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::size_t c) {
    while (parent[c] != c) c = parent[c];
    return c;
  };
  for (std::size_t c = 0; c < soup.size(); ++c) {
    const auto back = edges.find({soup[step(c, 1)], soup[c]});
    if (back == edges.end()) continue;
    const std::size_t other = step(back->second, 1);
    if (joins(c, other, step(c, 1), back->second)) parent[root(c)] = root(other);
  }
  std::vector<Vector> sums(soup.size());
  for (std::size_t c = 0; c < soup.size(); ++c) sums[root(c)] = sums[root(c)] + term(c);
  for (std::size_t c = 0; c < soup.size(); ++c) sums[c] = sums[root(c)].unit();
  return sums;
}

}  // namespace

std::vector<Reference> smooth_reference(const std::vector<Float3>& soup,
                                        const std::vector<Float2>& uvs,
                                        const SmoothOptions& options) {
  const auto face = [&](std::size_t c) { return reference(&soup[c / 3 * 3], &uvs[c / 3 * 3]); };
  const auto edge = [&](std::size_t c, int by) { return wide(soup[step(c, by)]) - wide(soup[c]); };
  const std::vector<Vector> normals = fan_sums(
      soup,
      [&](auto a, auto b, auto, auto) {
        return face(a).normal.angle_to(face(b).normal) * 180 / std::numbers::pi <=
               options.crease_degrees;
      },
      [&](std::size_t c) {
        if (options.weighting == Weighting::area) return edge(c, 1).cross(edge(c, 2));
        if (options.weighting == Weighting::equal) return face(c).normal;
        return face(c).normal * edge(c, 1).angle_to(edge(c, 2));
      });
  const auto alike = [&](std::size_t a, std::size_t b) {
    return uvs[a] == uvs[b] && (normals[a] - normals[b]).length() < 1e-12;
  };
  const std::vector<Vector> tangents = fan_sums(
      soup,
      [&](auto a, auto b, auto far_a, auto far_b) {
        return face(a).sign == face(b).sign && alike(a, b) && alike(far_a, far_b);
      },
      [&](std::size_t c) {
        const auto flat = [&](const Vector& v) { return v - normals[c] * normals[c].dot(v); };
        return flat(face(c).tangent).unit() * flat(edge(c, 1)).angle_to(flat(edge(c, 2)));
      });
  std::vector<Reference> corners(soup.size());
  for (std::size_t c = 0; c < soup.size(); ++c)
    corners[c] = {normals[c], tangents[c], face(c).sign};
  return corners;
}

Sheet::Sheet(std::size_t n) : triangles(workloads::terrain_triangles(n + 1)) {
  for (std::size_t i = 0; i < (n + 1) * (n + 1); ++i) {
    const std::size_t row = i / (n + 1);
    vertices.push_back({static_cast<float>(i % (n + 1)), static_cast<float>(row),
                        static_cast<float>(workloads::u(9, i, 0))});
  }
  soup = by_corner(vertices, triangles);
  for (std::size_t c = 0; c < soup.size(); ++c) {
    const std::size_t middle = n / 2;
    const float u = std::abs(soup[c][0] - static_cast<float>(middle));
    uvs.push_back({u + soup[c][2] / 4, soup[c][1] + (c / 6 / n < middle ? 0.0F : 0.5F)});
  }
}

}  // namespace kerf::conform::frames
