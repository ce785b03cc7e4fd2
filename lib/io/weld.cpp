#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "io/edges.hpp"
#include "kerf/error.hpp"
#include "runtime/default_floats.hpp"

namespace kerf::io {
namespace {

/// Some ten steps of a float, or the last digit of a number printed with six decimals and an
/// exponent.
constexpr double default_share_of_size = 1e-6;

/// The vertices that stay where they are, in a hashed grid. No two are within the tolerance of
/// each other, so a cell holds few.
class Anchors {
 public:
  /// No coordinate is further than `reach` from zero.
  Anchors(const Rows& vertices, double tolerance, double reach)
      : vertices_(vertices),
        tolerance_(tolerance),
        cell_(std::max(4 * tolerance, std::ldexp(reach, -40))) {}

  /// The nearest anchor within the tolerance. If there is none, `vertex` becomes one.
  std::uint32_t find_or_add(std::uint32_t vertex) {
    const Double3 point = detail::position_of(vertices_, vertex);
    std::pair<double, std::uint32_t> nearest = {tolerance_, miss};
    // A little more than a quarter of a cell, for the rounding of the division.
    const Cell low = cell_of(point, -0.26);
    const Cell high = cell_of(point, 0.26);
    for (std::int64_t x = low[0]; x <= high[0]; ++x) {
      for (std::int64_t y = low[1]; y <= high[1]; ++y) {
        for (std::int64_t z = low[2]; z <= high[2]; ++z) {
          for (auto [at, end] = cells_.equal_range(hash_of({x, y, z})); at != end; ++at) {
            const Double3 other = detail::position_of(vertices_, at->second);
            const double distance =
                std::hypot(other[0] - point[0], other[1] - point[1], other[2] - point[2]);
            nearest = std::min(nearest, {distance, at->second});
          }
        }
      }
    }
    if (nearest.second != miss) return nearest.second;
    cells_.emplace(hash_of(cell_of(point, 0)), vertex);
    return vertex;
  }

 private:
  using Cell = std::array<std::int64_t, 3>;

  [[nodiscard]] Cell cell_of(const Double3& point, double shift) const {
    Cell cell{};
    for (std::size_t k = 0; k < 3; ++k) cell[k] = std::llround(point[k] / cell_ + shift);
    return cell;
  }

  static std::uint64_t hash_of(const Cell& cell) {
    std::uint64_t hash = 0;
    for (const std::int64_t index : cell) hash = detail::mix_into(hash, index);
    return hash;
  }

  const Rows& vertices_;
  double tolerance_;
  double cell_;
  std::unordered_multimap<std::uint64_t, std::uint32_t> cells_;
};

}  // namespace

WeldResult weld(MeshData& mesh, const WeldOptions& options) {
  const detail::DefaultFloats floats;
  if (options.tolerance && !(std::isfinite(*options.tolerance) && *options.tolerance >= 0)) {
    throw Error(ErrorCode::invalid_argument, "the tolerance must be finite and not negative");
  }
  const std::vector<std::uint32_t> joined = detail::first_equal_vertices(mesh);
  const MeshSummary::Bounds bounds = detail::bounds_of(mesh).value_or(MeshSummary::Bounds());
  double half_size = 0;
  double reach = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    half_size = std::max(half_size, bounds.max[k] / 2 - bounds.min[k] / 2);
    reach = std::max({reach, -bounds.min[k], bounds.max[k]});
  }
  WeldResult result{options.tolerance.value_or(2 * default_share_of_size * half_size)};
  if (result.tolerance == 0) return result;

  std::vector<bool> is_open(joined.size());
  detail::for_each_edge(mesh, joined, [&](const detail::MeshEdge& edge) {
    if (edge.is_open()) is_open[edge.low] = is_open[edge.high] = true;
  });
  Anchors anchors(mesh.vertices, result.tolerance, reach);
  for (std::uint32_t i = 0; i < joined.size(); ++i) {
    if (!is_open[joined[i]]) continue;
    // The first vertex at a position has moved by the time that the others follow it.
    const std::uint32_t target = joined[i] == i ? anchors.find_or_add(i) : joined[i];
    if (joined[i] == i && target != i) ++result.moved;
    for (std::size_t k = 0; k < 3; ++k) mesh.vertices.set(i, k, mesh.vertices(target, k));
  }
  return result;
}

}  // namespace kerf::io
