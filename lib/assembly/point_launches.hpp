#pragma once

// The launches of cl/assembly/closest_points.cl and inside.cl.

#include "assembly/assembly_state.hpp"

namespace kerf::detail {

/// Points on the device: the first `count`, or so many that the `schedule` lists.
struct InstancePointLaunches {
  Call& call;
  const AssemblyState& assembly;
  std::uint32_t mask;
  Given given;
  Span points;
  std::uint64_t count;
  const Buffer* schedule;  ///< May be empty.

  /// `flags` may be null.
  void find_holders(const PartSolids& solids, const Span& holders, const Span& flags) const;

  /// `holders` may be empty. `to` has the fields of InstancePoints, of which the last two may be
  /// null.
  void find_nearest(double max_distance, const Buffer& holders, const std::vector<Span>& to) const;

  void traverse(Kernel kernel, const std::vector<Argument>& more) const;
};

}  // namespace kerf::detail
