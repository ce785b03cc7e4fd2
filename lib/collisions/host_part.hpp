#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "assembly/part_store.hpp"
#include "collisions/room.hpp"
#include "collisions/triangle_points.hpp"

namespace kerf::detail {

/// A part's triangles as the device holds them, by slot.
class HostPart {
 public:
  HostPart(Call& call, const Part& part);

  [[nodiscard]] Corners corners(std::uint32_t slot) const;
  [[nodiscard]] std::uint32_t number(std::uint32_t slot) const { return triangles_[slot][3]; }

  /// The slots of the finite triangles, in order of their numbers.
  [[nodiscard]] std::vector<std::uint32_t> slots_in_order() const;

  /// The slots of the finite triangles that reach into each of the slabs, whose order it changes.
  [[nodiscard]] std::vector<std::uint32_t> find(std::span<Slab> slabs) const;

 private:
  void find_below(std::size_t level, std::size_t box, std::span<Slab> slabs,
                  std::vector<std::uint32_t>& slots) const;

  std::vector<std::array<std::uint32_t, 4>> triangles_;
  std::vector<std::array<float, 4>> vertices_;

  // Slots are in the tree's order, so runs of them lie together. These are the boxes of runs, of
  // runs of those, and so on up to one.
  std::vector<std::vector<Bounds>> levels_;
};

}  // namespace kerf::detail
