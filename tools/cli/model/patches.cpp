#include "model/patches.hpp"

#include <bit>
#include <unordered_map>

namespace kerf::cli {
namespace {

/// The finaliser of SplitMix64.
std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

}  // namespace

std::uint64_t position_hash(const Double3& point) {
  std::uint64_t hash = 1;
  for (const double x : point) hash = scrambled(hash ^ std::bit_cast<std::uint64_t>(x + 0.0));
  return hash;
}

void Patch::add(const Corners& corners) {
  if (!corners.finite()) return;
  box.add(corners);
  const std::array ends = {position_hash(corners.a), position_hash(corners.b),
                           position_hash(corners.c)};
  for (std::size_t k = 0; k < 3; ++k) {
    const std::uint64_t from = ends[k];
    const std::uint64_t to = ends[(k + 1) % 3];
    if (from == to) continue;
    const std::uint64_t edge = scrambled(from + to);
    open_edges ^= edge;
    directed_edges += from < to ? edge : 0 - edge;
  }
}

std::vector<Patch> take_closed_runs(const std::vector<Patch>& patches,
                                    const std::function<void(std::span<const Patch>)>& take) {
  std::vector<Patch> left;
  std::uint64_t open_edges = 0;
  // For the open edges of each start of `left`, its length.
  std::unordered_map<std::uint64_t, std::size_t> starts = {{0, 0}};
  for (const Patch& patch : patches) {
    left.push_back(patch);
    open_edges ^= patch.open_edges;
    const std::size_t start = starts.try_emplace(open_edges, left.size()).first->second;
    if (start != left.size()) take(std::span(left).subspan(start));
    for (std::uint64_t earlier = open_edges; left.size() > start; left.pop_back()) {
      earlier ^= left.back().open_edges;
      if (earlier != open_edges) starts.erase(earlier);
    }
  }
  return left;
}

}  // namespace kerf::cli
