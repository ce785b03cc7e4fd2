#include "clash/pair_rays.hpp"

namespace kerf::cli {
namespace {

constexpr std::uint32_t chosen_mask = 1;
constexpr std::uint32_t others_mask = 2;

}  // namespace

PairRays::PairRays(Solids& solids) : solids_(solids), pair_(solids.assembly().instance_numbers()) {}

void PairRays::choose(const Clash& clash) {
  solids_.assembly().set_mask(pair_, others_mask);
  pair_ = {clash.a, clash.b};
  solids_.assembly().set_mask(pair_, chosen_mask);
  box_ = solids_.boxes()[clash.a];
  box_.add(solids_.boxes()[clash.b]);
}

InstancePoint PairRays::nearest(const Double3& point) const {
  return solids_.assembly().closest_points(View(&point, 1), {.mask = chosen_mask})[0];
}

void PairRays::cast(std::vector<DoubleRay> lines) {
  starts_.clear();
  for (DoubleRay& line : lines) {
    starts_.push_back(dot(box_.centre() - line.origin, line.direction) - box_.size());
    line.origin = line.origin + starts_.back() * line.direction;
  }
  solids_.assembly().all_hits(
      lines, lists_,
      {.fields = {.uv = false, .point = false}, .with_normal = true, .mask = chosen_mask});
}

void PairRays::crossings(std::size_t line, std::vector<Crossing>& found) const {
  const std::uint64_t* const offsets = lists_.offsets.data();
  found.resize(offsets[line + 1] - offsets[line]);
  if (found.empty()) return;
  const InstanceHits& hits = lists_.hits;
  const std::uint32_t* const instance = hits.instance.data() + offsets[line];
  const std::int8_t* const side = hits.side.data() + offsets[line];
  const double* const t = hits.t.data() + offsets[line];
  const Float3* const normal = hits.normal.data() + offsets[line];
  std::array<int, 2> sums{};
  std::array<int, 2> counts{};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const std::size_t solid = instance[i] == pair_[0] ? 0 : 1;
    found[i] = {starts_[line] + t[i], solid, {normal[i][0], normal[i][1], normal[i][2]}};
    sums[solid] += side[i];
    ++counts[solid];
  }

  // Where the sides do not cancel, the winding is mixed and the line is inside after every other
  // crossing. After an odd number of them the surface is open, and has no inside to draw.
  std::array<int, 2> windings{};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const std::size_t solid = found[i].solid;
    if (sums[solid] == 0) {
      windings[solid] += side[i];
    } else if (counts[solid] % 2 == 0) {
      windings[solid] ^= 1;
    }
    found[i].inside = (windings[0] != 0 ? 1U : 0U) | (windings[1] != 0 ? 2U : 0U);
  }
}

}  // namespace kerf::cli
