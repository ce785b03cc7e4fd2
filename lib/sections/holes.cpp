#include "sections/holes.hpp"

#include <algorithm>
#include <tuple>

namespace kerf::detail {
namespace {

struct LoopBox {
  std::array<double, 4> box;
  double area;
  std::uint32_t loop;
};

// Boxes are rounded to floats, so those of outlines are widened.
LoopBox box_of_loop(const MeasuredLoop& loop, std::uint32_t number) {
  const auto [x, y, end_x, end_y] = loop.box;
  const double slack = loop.area > 0 ? 0x1p-21 * (end_x - x + (end_y - y)) : 0;
  return {{x - slack, y - slack, end_x + slack, end_y + slack}, loop.area, number};
}

// A sweep along x.
void pair_within(std::vector<LoopBox>& members, std::vector<HolePair>& pairs) {
  std::ranges::sort(members, {}, [](const LoopBox& member) { return member.box[0]; });
  std::vector<LoopBox> outlines;
  for (const LoopBox& own : members) {
    if (own.area > 0) {
      outlines.push_back(own);
      continue;
    }
    std::erase_if(outlines, [&](const LoopBox& outer) { return outer.box[2] < own.box[0]; });
    for (const LoopBox& outer : outlines) {
      if (outer.box[1] <= own.box[1] && own.box[2] <= outer.box[2] && own.box[3] <= outer.box[3] &&
          outer.area >= -own.area) {
        pairs.push_back({own.loop, outer.loop});
      }
    }
  }
}

}  // namespace

std::vector<HolePair> pair_holes(std::span<const MeasuredLoop> loops) {
  std::vector<HolePair> pairs;
  std::vector<LoopBox> members;
  bool has_hole = false;
  for (std::uint32_t i = 0; i < loops.size(); ++i) {
    if (loops[i].area != 0) members.push_back(box_of_loop(loops[i], i));
    has_hole = has_hole || loops[i].area < 0;
    if (i + 1 < loops.size() && loops[i + 1].chain.plane == loops[i].chain.plane &&
        loops[i + 1].chain.placement == loops[i].chain.placement) {
      continue;
    }
    if (has_hole) pair_within(members, pairs);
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
