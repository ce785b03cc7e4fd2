#include "collisions/couple.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace kerf::detail {
namespace {

static_assert(sizeof(CoupleRecord) == 208);

bool turn_alike(const Pose& a, const Pose& b) {
  return pose_column(a, 0) == pose_column(b, 0) && pose_column(a, 1) == pose_column(b, 1) &&
         pose_column(a, 2) == pose_column(b, 2);
}

// The shifts are subtracted first, so that nothing is lost where both are far from zero.
Pose map_between(const Pose& from, const Pose& to) {
  Pose shifted = from;
  Pose turn = to;
  for (std::size_t row = 0; row < 3; ++row) {
    shifted[row][3] -= to[row][3];
    turn[row][3] = 0;
  }
  Pose map = composed_pose(inverse_of(turn), shifted);
  if (!turn_alike(from, to)) return map;
  for (std::size_t row = 0; row < 3; ++row) {
    std::copy_n(identity_pose[row].begin(), 3, map[row].begin());
  }
  return map;
}

// The same map between coordinates that are measured from these origins.
Pose about_origins(Pose map, const Double3& from, const Double3& to) {
  const Double3 shift = minus3(pose_vector(map, from), to);
  for (std::size_t row = 0; row < 3; ++row) map[row][3] += shift[row];
  return map;
}

template <class Real>
std::array<Real, 12> by_columns(const Pose& map) {
  std::array<Real, 12> columns{};
  for (std::size_t k = 0; k < 12; ++k) columns[k] = static_cast<Real>(map[k % 3][k / 3]);
  return columns;
}

}  // namespace

Metric::Metric(const Pose& pose) {
  Pose factor = stretch_of(pose);
  scale = 0;
  for (const auto& row : factor) {
    scale = std::max({scale, std::abs(row[0]), std::abs(row[1]), std::abs(row[2])});
  }
  for (auto& row : factor) {
    for (double& entry : row) entry /= scale;
  }
  if (stretches_nothing(factor)) return;
  std::size_t at = 0;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t k = row; k < 3; ++k) stretch[at++] = static_cast<float>(factor[row][k]);
  }
}

Pose Metric::map() const {
  const auto [xx, xy, xz, yy, yz, zz] = stretch;
  return {{{scale * xx, scale * xy, scale * xz, 0},
           {0, scale * yy, scale * yz, 0},
           {0, 0, scale * zz, 0}}};
}

Pose held_map(const PosedMember& from, const PosedMember& to) {
  return about_origins(map_between(from.pose, to.pose), from.held_origin(), to.held_origin());
}

CoupleRecord::CoupleRecord(const PosedMember& first, const PosedMember& second)
    : a(first.member), b(second.member), stretch(Metric(first.pose).stretch) {
  const Pose between = map_between(second.pose, first.pose);
  box_map = by_columns<float>(about_origins(between, second.origin, first.origin));
  const std::array<double, 12> held =
      by_columns<double>(about_origins(between, second.held_origin(), first.held_origin()));
  std::array<float, 24> halves{};
  for (std::size_t k = 0; k < 12; ++k) {
    halves[k] = static_cast<float>(held[k]);
    halves[12 + k] = static_cast<float>(held[k] - halves[k]);
  }
  map = (a.doubles | b.doubles) != 0 ? std::bit_cast<decltype(map)>(held)
                                     : std::bit_cast<decltype(map)>(halves);
}

WorldGap world_gap(const PosedMember& first, const CornerPair& corners, bool meet) {
  const Double3& start = corners[0][0];
  CornerPair turned = corners;
  for (Corners& triangle : turned) {
    for (Double3& corner : triangle) corner = pose_vector(first.pose, minus3(corner, start));
  }
  PointPair points = nearest_points(turned[0], turned[1]);
  if (meet) points = {points.middle(), points.middle()};
  const Double3 there = held_in_world(first, start);
  return {points.distance(), {plus3(there, points.a), plus3(there, points.b)}};
}

std::uint32_t search_bound(const PosedMember& first, double distance, double reach) {
  const double bound = distance / Metric(first.pose).scale * (1 + 0x1p-18) + 0x1p-20 * reach;
  return std::bit_cast<std::uint32_t>(static_cast<float>(std::clamp<double>(
      bound, std::numeric_limits<float>::min(), std::numeric_limits<float>::max())));
}

}  // namespace kerf::detail
