#include "sections/holes.hpp"

#include <algorithm>
#include <tuple>

namespace kerf::detail {
namespace {

// A sweep along x. Boxes are rounded to floats, so those of outlines are widened.
void pair_within(std::span<const MeasuredLoop> loops, std::vector<std::uint32_t>& members,
                 std::vector<HolePair>& pairs) {
  const auto box_of = [&](std::uint32_t loop) {
    const auto [x, y, end_x, end_y] = loops[loop].box;
    const double slack = loops[loop].area > 0 ? 0x1p-21 * (end_x - x + (end_y - y)) : 0;
    return std::array{x - slack, y - slack, end_x + slack, end_y + slack};
  };
  std::ranges::sort(members, {}, [&](std::uint32_t loop) { return box_of(loop)[0]; });
  std::vector<std::pair<std::uint32_t, std::array<double, 4>>> outlines;
  for (const std::uint32_t loop : members) {
    const std::array<double, 4> box = box_of(loop);
    if (loops[loop].area > 0) {
      outlines.emplace_back(loop, box);
      continue;
    }
    std::erase_if(outlines, [&](const auto& outline) { return outline.second[2] < box[0]; });
    for (const auto& [outline, outer] : outlines) {
      if (outer[1] <= box[1] && box[2] <= outer[2] && box[3] <= outer[3] &&
          loops[outline].area >= -loops[loop].area) {
        pairs.push_back({loop, outline});
      }
    }
  }
}

}  // namespace

std::vector<HolePair> pair_holes(std::span<const MeasuredLoop> loops) {
  std::vector<HolePair> pairs;
  std::vector<std::uint32_t> members;
  bool has_hole = false;
  for (std::uint32_t i = 0; i < loops.size(); ++i) {
    if (loops[i].area != 0) members.push_back(i);
    has_hole = has_hole || loops[i].area < 0;
    if (i + 1 < loops.size() && loops[i + 1].chain.plane == loops[i].chain.plane &&
        loops[i + 1].chain.placement == loops[i].chain.placement) {
      continue;
    }
    if (has_hole) pair_within(loops, members, pairs);
    members.clear();
    has_hole = false;
  }
  return pairs;
}

std::uint32_t choose_outline(const PlaneBatch& batch, std::span<const MeasuredLoop> loops,
                             std::span<const HolePair> pairs) {
  if (pairs.size() == 1) return pairs[0][1];
  const ChainRecord& hole = loops[pairs[0][0]].chain;
  const std::vector<std::uint32_t>& bodies = batch.subject.bodies(*batch.shapes[hole.placement]);
  const auto rank = [&](const HolePair& pair) {
    const MeasuredLoop& outline = loops[pair[1]];
    const bool other_body = !bodies.empty() && bodies[outline.chain.number] != bodies[hole.number];
    return std::tuple(other_body, outline.area, pair[1]);
  };
  return std::ranges::min(pairs, {}, rank)[1];
}

}  // namespace kerf::detail
