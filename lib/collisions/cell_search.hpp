#pragma once

// Seeks the largest ball in two solids by branch and bound over cubes. The radius that fits at a
// point changes no faster than the point moves, so a probe at a cell's centre bounds the whole
// cell. That is quick for a compact overlap, and hopeless for a thin and wide one.

#include <vector>

#include "collisions/patch_search.hpp"

namespace kerf::detail {

class CellSearch {
 public:
  /// With no ball as `best`, it ends at the first that makes an overlap. Otherwise it improves that
  /// one. If it gives up, it has narrowed the room to where a larger ball may lie.
  CellSearch(const PairFrame& frame, Room& room, Ball& best, Questions& questions);

  SearchState advance(const Answers& answers, Questions& questions);

 private:
  [[nodiscard]] double sought_radius() const;
  void ask(Questions& questions) const;

  const PairFrame& frame_;
  Room& room_;
  Ball& best_;
  std::size_t most_cells_;
  std::vector<Double3> centres_;
  Double3 halves_{};
};

}  // namespace kerf::detail
