#include "collisions/host_part.hpp"

#include <algorithm>

#include "runtime/arithmetic.hpp"

namespace kerf::detail {
namespace {

constexpr std::size_t run_length = 8;

bool are_finite(const Corners& t) {
  return std::isfinite(sum_of_sizes3(t[0]) + sum_of_sizes3(t[1]) + sum_of_sizes3(t[2]));
}

// The lowest and highest product of a box's points with `way`, doubled.
std::array<double, 2> twice_along(const Bounds& box, const Double3& way) {
  const double middle = dot3(way, plus3(box.high, box.low));
  const double width = dot3(sizes3(way), minus3(box.high, box.low));
  return {middle - width, middle + width};
}

bool triangle_reaches(const Corners& t, const Slab& slab) {
  const auto [low, high] =
      std::minmax({dot3(slab.way, t[0]), dot3(slab.way, t[1]), dot3(slab.way, t[2])});
  return high >= slab.low && low <= slab.high;
}

}  // namespace

HostPart::HostPart(Call& call, const Part& part)
    : triangles_(part.triangles.read<std::array<std::uint32_t, 4>>(call)),
      vertices_(part.vertices.read<std::array<float, 4>>(call)) {
  std::vector<Bounds> boxes(divide_up(triangles_.size(), run_length));
  for (std::uint32_t slot = 0; slot < triangles_.size(); ++slot) {
    const Corners t = corners(slot);
    if (!are_finite(t)) continue;
    for (const Double3& corner : t) boxes[slot / run_length].add({corner, corner});
  }
  levels_.push_back(std::move(boxes));
  while (levels_.back().size() > 1) {
    const std::vector<Bounds>& below = levels_.back();
    std::vector<Bounds> above(divide_up(below.size(), run_length));
    for (std::size_t i = 0; i < below.size(); ++i) above[i / run_length].add(below[i]);
    levels_.push_back(std::move(above));
  }
}

Corners HostPart::corners(std::uint32_t slot) const {
  Corners t{};
  for (std::size_t k = 0; k < 3; ++k) {
    const std::array<float, 4>& vertex = vertices_[triangles_[slot][k]];
    t[k] = {vertex[0], vertex[1], vertex[2]};
  }
  return t;
}

std::vector<std::uint32_t> HostPart::slots_in_order() const {
  std::vector<std::uint32_t> slots(triangles_.size(), miss);
  for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
    if (are_finite(corners(slot))) slots[number(slot)] = slot;
  }
  std::erase(slots, miss);
  return slots;
}

std::vector<std::uint32_t> HostPart::find(std::span<Slab> slabs) const {
  std::vector<std::uint32_t> slots;
  find_below(levels_.size() - 1, 0, slabs, slots);
  return slots;
}

// Only the slabs that cut a box are passed down. They are moved to the front.
void HostPart::find_below(std::size_t level, std::size_t box, std::span<Slab> slabs,
                          std::vector<std::uint32_t>& slots) const {
  std::size_t cutting = 0;
  for (Slab& slab : slabs) {
    const auto [low, high] = twice_along(levels_[level][box], slab.way);
    if (!(high >= 2 * slab.low && low <= 2 * slab.high)) return;
    if (low <= 2 * slab.low || high >= 2 * slab.high) std::swap(slab, slabs[cutting++]);
  }
  slabs = slabs.first(cutting);
  const std::size_t end =
      std::min((box + 1) * run_length, level == 0 ? triangles_.size() : levels_[level - 1].size());
  for (auto i = static_cast<std::uint32_t>(box * run_length); i < end; ++i) {
    if (level != 0) {
      find_below(level - 1, i, slabs, slots);
      continue;
    }
    const Corners t = corners(i);
    if (are_finite(t) &&
        std::ranges::all_of(slabs, [&](const Slab& slab) { return triangle_reaches(t, slab); })) {
      slots.push_back(i);
    }
  }
}

}  // namespace kerf::detail
