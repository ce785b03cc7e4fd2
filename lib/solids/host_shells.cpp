#include "solids/host_shells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

// What cl/solids/edges.h needs of OpenCL C, for one thread.
namespace kerf::detail::host_edges {

using std::fma;
using std::max;
using std::min;
using uint = std::uint32_t;
using ulong = std::uint64_t;

constexpr uint MISS = miss;  // NOLINT(readability-identifier-naming)

inline uint popcount(uint bits) { return static_cast<uint>(std::popcount(bits)); }
inline uint atomic_xchg(uint* at, uint value) { return std::exchange(*at, value); }
inline uint atomic_add(uint* at, uint value) { return std::exchange(*at, *at + value); }
inline uint atomic_or(uint* at, uint bits) { return std::exchange(*at, *at | bits); }
inline uint atomic_min(uint* at, uint value) { return std::exchange(*at, min(*at, value)); }
inline uint atomic_cmpxchg(uint* at, uint expected, uint value) {
  return std::exchange(*at, *at == expected ? value : *at);
}

#define INLINE inline
#define global  // NOLINT(readability-identifier-naming)
#include "solids/edges.h"
#undef global
#undef INLINE

}  // namespace kerf::detail::host_edges

namespace kerf::detail {
namespace {

// Calls `work` on 0 to `count` - 1, and lets the caller cancel.
template <class Step>
void for_each_on_host(Call* call, std::uint32_t count, const Step& work) {
  for (std::uint32_t i = 0; i < count; ++i) {
    if (i % (1U << 18) == 0 && call != nullptr) call->checkpoint();
    work(i);
  }
}

}  // namespace

Float3 unit_normal_of(const std::array<double, 9>& corners) {
  const Double3 normal = area_vector(corners);
  const double size =
      std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
  if (!(size > 0)) return {};
  return {static_cast<float>(normal[0] / size), static_cast<float>(normal[1] / size),
          static_cast<float>(normal[2] / size)};
}

bool ShellTriangles::takes_part(std::size_t i) const {
  return host_edges::takes_part(keys[i].data());
}

std::uint64_t ShellTriangles::edge(std::size_t i, std::size_t k) const {
  return host_edges::edge_key(keys[i][k], keys[i][(k + 1) % 3]);
}

std::uint64_t ShellTriangles::boundary(std::size_t i) const {
  std::uint64_t sum = 0;
  for (std::size_t k = 0; k < 3; ++k) sum += runs_forward(i, k) ? edge(i, k) : 0 - edge(i, k);
  return sum;
}

ShellLabels label_on_host(Call* call, const View& all_keys, const View& all_normals, bool closed) {
  const auto* keys = static_cast<const std::uint64_t*>(all_keys.data());
  const auto* normals = static_cast<const float*>(all_normals.data());
  const auto count = static_cast<std::uint32_t>(all_keys.size());
  const std::uint32_t slots = 4 * count;
  std::vector<std::uint32_t> table(slots, miss);
  std::vector<std::uint32_t> next(std::size_t{3} * count);
  std::vector<std::uint32_t> parents(count, miss);
  std::vector<std::uint32_t> flags(count);
  for_each_on_host(call, 3 * count, [&](std::uint32_t i) {
    host_edges::list_half_edge(i, keys, table.data(), slots, next.data());
  });
  for_each_on_host(call, slots, [&](std::uint32_t i) {
    host_edges::join_at_edge(table[i], keys, normals, next.data(), closed, parents.data(),
                             flags.data());
  });
  ShellLabels labels(count, nullptr);
  for (std::uint32_t i = 0; i < count; ++i) {
    labels[i] = {host_edges::root_of(parents.data(), i), flags[i]};
  }
  return labels;
}

Shells gather_shells(const ShellLabels& labels) {
  Shells shells;
  shells.members.reserve(labels.size());
  // For each root: twice its shell's number, plus 1 if the shell's first triangle is against it.
  std::vector<std::uint32_t> of_root(labels.size(), miss);
  for (const auto [label, bits] : labels) {
    std::uint32_t& shell = of_root[label / 2];
    if (shell == miss) {
      shell = 2 * static_cast<std::uint32_t>(shells.flags.size()) + label % 2;
      shells.flags.emplace_back();
    }
    shells.members.push_back({shell / 2, label % 2 != shell % 2, (bits & DOUBLED) != 0});
    ShellFlags& flags = shells.flags[shell / 2];
    const std::uint32_t unjoined = bits >> FLAG_BITS << FLAG_BITS;
    flags.border += label % 2 != 0 ? 0 - unjoined : unjoined;
    flags.conflicting |= (bits & CONFLICTING) != 0;
    flags.loose |= (bits & LOOSE) != 0;
    flags.doubled |= (bits & DOUBLED) != 0;
    flags.mixed |= (bits & MIXED) != 0;
    flags.knotted |= (bits & KNOTTED) != 0;
    flags.unresolved |= (bits & UNRESOLVED) != 0;
  }
  // Within a face whose two sides are split differently, a triangle's own edges may not show it.
  for (Shells::Member& member : shells.members) {
    const ShellFlags& flags = shells.flags[member.shell];
    if (!flags.mixed) member.doubled = flags.doubled;
  }
  return shells;
}

bool repeat_an_edge(std::span<const CornerKeys> triangles, std::vector<std::uint32_t>& set) {
  return std::any_of(triangles.begin(), triangles.end(), [&](const CornerKeys& own) {
    return host_edges::repeats_an_edge(host_edges::first_edge(own[0], own[1], own[2]), set.data(),
                                       static_cast<std::uint32_t>(set.size()));
  });
}

ShellTriangles keyed_triangles(HostItems<std::array<double, 9>> corners) {
  ShellTriangles all{{corners.size(), nullptr}, std::move(corners)};
  for (std::size_t i = 0; i < all.keys.size(); ++i) {
    all.keys[i] = {};
    if (std::isnan(all.corners[i][0])) continue;
    for (std::size_t k = 0; k < 9; ++k) {
      // The mixing step of SplitMix64. Adding zero makes the two zeros equal.
      std::uint64_t& key = all.keys[i][k / 3];
      key += std::bit_cast<std::uint64_t>(all.corners[i][k] + 0.0) + 0x9E3779B97F4A7C15;
      key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9;
      key = (key ^ key >> 27) * 0x94D049BB133111EB;
      key ^= key >> 31;
    }
  }
  return all;
}

Shells find_shells(Call* call, const ShellTriangles& triangles, bool trust_winding) {
  std::vector<Float3> normals(triangles.keys.size());
  std::uint64_t boundary = 0;
  for (std::size_t i = 0; i < normals.size(); ++i) {
    if (!triangles.takes_part(i)) continue;
    normals[i] = unit_normal_of(triangles.corners[i]);
    boundary += triangles.boundary(i);
  }
  return gather_shells(
      label_on_host(call, std::span(triangles.keys), normals, trust_winding && boundary == 0));
}

}  // namespace kerf::detail
