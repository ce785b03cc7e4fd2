#pragma once

// The pairs of instances that a search for clashes must look at.

#include <array>
#include <cstdint>
#include <vector>

#include "collisions/prober.hpp"
#include "kerf/clashes.hpp"

namespace kerf::detail {

PosedMember member_at(const Part& part, const Pose& pose);

/// How far the part's vertices may be out from before kerf got them, in its own units.
double earlier_rounding_of(const Part& part);

/// An instance that can be found.
struct PlacedPart {
  const InstanceTable::Entry* entry = nullptr;
  const Part* part = nullptr;
  const Part* faces = part;  ///< What probes find: the part, or its skin.

  [[nodiscard]] PosedMember member() const { return member_at(*part, entry->pose); }
  [[nodiscard]] Target target() const;
};

using ClosePair = std::array<PlacedPart, 2>;

/// The lengths by which a pair is judged, in the world.
struct PairLimits {
  double rounding = 0;  ///< kerf's own: anything shorter may come from it alone.
  double tolerance = 0;
  double furthest = 0;  ///< The greatest distance that matters.
};

class ClosePairs {
 public:
  /// Refuses an instance that does not exist.
  ClosePairs(Call& call, AssemblyState& assembly, const ClashOptions& options);

  /// They are in order of their instances' numbers, the lower of which comes first.
  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] ClosePair operator[](std::size_t i) const;

  [[nodiscard]] PairLimits limits(const ClosePair& pair) const;

 private:
  [[nodiscard]] PlacedPart placed(std::uint32_t index) const;
  [[nodiscard]] PairLimits own_limits(const PlacedPart& one) const;
  [[nodiscard]] double widest_gap(AssemblyState::Loosest& loosest) const;

  const InstanceTable& instances_;
  const ClashOptions& options_;
  std::vector<std::uint64_t> keys_;  // The indices of the two entries.
};

}  // namespace kerf::detail
