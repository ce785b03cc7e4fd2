#pragma once

// Two posed meshes or parts, of which the second is taken into the frame of the first. See
// cl/collisions/couple.h.

#include <array>
#include <cstddef>
#include <cstdint>

#include "collisions/triangle_points.hpp"

namespace kerf::detail {

/// As in cl/collisions/stretch.h.
using Stretch = std::array<float, 6>;
inline constexpr Stretch no_stretch{1, 0, 0, 1, 0, 1};

/// What a pose does to lengths: `scale` times an upper triangular matrix.
struct Metric {
  explicit Metric(const Pose& pose);

  /// The whole of it, as a map.
  [[nodiscard]] Pose map() const;

  double scale = 1;  ///< The largest entry, so that the stretch's is 1.
  Stretch stretch = no_stretch;
};

/// As in the kernels.
struct Member {
  std::uint32_t nodes = 0;
  std::uint32_t triangles = 0;
  std::uint32_t vertices = 0;
  std::uint16_t oriented = 0;
  std::uint16_t doubles = 0;
};

struct PosedMember {
  Member member;
  Pose pose{};
  Double3 origin{};  ///< Of its tree, and of its vertices unless they are doubles.

  /// What is added to the vertices that the device holds, to give the caller's.
  [[nodiscard]] Double3 held_origin() const { return member.doubles != 0 ? Double3{} : origin; }
};

/// From the vertices that the device holds of `from`, to the coordinates in which it holds `to`.
Pose held_map(const PosedMember& from, const PosedMember& to);

/// A point that the device holds of a member, in the world.
inline Double3 held_in_world(const PosedMember& posed, const Double3& point) {
  return pose_point(posed.pose, plus3(point, posed.held_origin()));
}

/// Couple, as the kernels read it.
struct CoupleRecord {
  CoupleRecord() = default;

  /// It is for a program with DOUBLES if either member has those.
  CoupleRecord(const PosedMember& first, const PosedMember& second);

  Member a;
  Member b;
  std::array<std::byte, 96> map{};
  std::array<float, 12> box_map{};
  Stretch stretch{};
  std::array<std::uint32_t, 2> unused{};
};

/// Two triangles of a couple, in the coordinates in which the device holds its first member.
using CornerPair = std::array<Corners, 2>;

struct WorldGap {
  double distance = 0;
  PointPair points;
};

/// The nearest points of the two in the world. Those that `meet` give one common point.
WorldGap world_gap(const PosedMember& first, const CornerPair& corners, bool meet);

/// The bound to give the kernels for a search up to `distance` in the world, as the bits of a
/// float. It allows for their rounding, where no coordinate is larger than `reach`.
std::uint32_t search_bound(const PosedMember& first, double distance, double reach);

}  // namespace kerf::detail
