#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "io/polygon_turn.hpp"

namespace kerf::detail {

/// The corners of a polygon that can spoil an ear, in a tree that finds one in a triangle. Corners
/// at one position share a site.
class EarBlockers {
 public:
  /// `corners` are numbers in `points`.
  EarBlockers(std::span<const Double2> points, std::vector<std::uint32_t> corners, TurnTest turn);

  [[nodiscard]] std::size_t sites() const { return sites_.size(); }

  /// A site in the closed, anticlockwise triangle that is none of its corners, or kerf::miss. It is
  /// drawn at random, so that in any order of clipping it is likely to outlast many of the others.
  [[nodiscard]] std::uint32_t find(const std::array<Double2, 3>& triangle);

  /// Takes out any corner of the polygon. Returns its site if that is now empty, or kerf::miss.
  std::uint32_t remove(std::uint32_t corner);

 private:
  struct Site {
    Double2 position;
    std::uint32_t first;  // In the sorted list of corners.
    std::uint32_t corners;
  };

  struct Box {
    Double2 low;
    Double2 high;
  };

  /// The sites lie in the box and in the band, a parallelogram that follows their direction. Boxes
  /// alone would not keep a slanted row of corners apart from a long triangle beside it.
  struct Node {
    Box box;
    std::array<Double2, 4> band;
    std::uint32_t sites;  // Those that still have a corner.
  };

  /// A node and its sites.
  struct Range {
    std::size_t node;
    std::uint32_t first;
    std::uint32_t end;

    [[nodiscard]] bool is_leaf() const { return end - first <= 12; }
    [[nodiscard]] std::uint32_t middle() const { return first + (end - first) / 2; }
    [[nodiscard]] Range lower() const { return {2 * node + 1, first, middle()}; }
    [[nodiscard]] Range upper() const { return {2 * node + 2, middle(), end}; }
  };

  [[nodiscard]] Range root() const { return {0, 0, static_cast<std::uint32_t>(sites_.size())}; }
  void build(const Range& range, bool may_cut_lengthwise);
  [[nodiscard]] std::uint32_t search(const Range& range, const std::array<Double2, 3>& triangle,
                                     const Box& reach);

  TurnTest turn_;
  std::vector<Site> sites_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> site_of_;  // For each corner of the polygon, or kerf::miss.
  std::minstd_rand random_;
};

}  // namespace kerf::detail
