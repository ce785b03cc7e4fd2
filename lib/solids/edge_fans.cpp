#include "solids/edge_fans.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "runtime/bucket_sort.hpp"
#include "solids/host_shells.hpp"

namespace kerf::detail {
namespace {

// The cosines within which triangles are one sheet, as in join_at_edge().
constexpr float thick_sheet = 0.866F;
constexpr float thin_sheet = 0.999998F;

constexpr std::size_t most_blades = 64;

float cosine_between(const Float3& a, const Float3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// The onward normal of a blade that would stand at right angles after this one.
Float3 quarter_turn_after(const Blade& blade, const std::array<double, 9>& corners) {
  std::array<double, 9> across{};
  for (std::uint32_t k = 0; k < 3; ++k) {
    const double along =
        corners[(blade.half_edge + 1) % 3 * 3 + k] - corners[blade.half_edge % 3 * 3 + k];
    across[3 + k] = blade.forward ? along : -along;
    across[6 + k] = blade.onward[k];
  }
  return unit_normal_of(across);
}

}  // namespace

EdgeFans::EdgeFans(const ShellTriangles& triangles)
    : triangles_(triangles),
      normals_(triangles.keys.size()),
      next_(3 * normals_.size()),
      crossed_(next_.size()),
      gathered_(normals_.size()) {
  std::ranges::transform(triangles.corners, normals_.begin(),
                         [](const auto& corners) { return unit_normal_of(corners); });
  using Keyed = std::pair<std::uint64_t, std::uint32_t>;
  std::vector<Keyed> edges;
  edges.reserve(next_.size());
  for (std::uint32_t i = 0; i < next_.size(); ++i) {
    next_[i] = i;
    if (triangles.takes_part(i / 3)) edges.emplace_back(triangles.edge(i / 3, i % 3), i);
  }
  bucket_sort(nullptr, edges, &Keyed::first);
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (edges[i].first != edges[i - 1].first) continue;
    std::swap(next_[edges[i].second], next_[edges[i - 1].second]);
  }
}

std::vector<std::uint32_t> EdgeFans::gather(std::uint32_t triangle) {
  std::vector<std::uint32_t> found;
  const auto add = [&](std::uint32_t i) {
    if (!gathered_[i]) found.push_back(i);
    gathered_[i] = true;
  };
  add(triangle);
  for (std::size_t i = 0; i < 3 * found.size(); ++i) {
    auto at = static_cast<std::uint32_t>(3 * std::size_t{found[i / 3]} + i % 3);
    for (; !crossed_[at]; at = next_[at]) {
      crossed_[at] = true;
      add(at / 3);
    }
  }
  bucket_sort(nullptr, found, [](std::uint64_t i) { return i; });
  return found;
}

Blade EdgeFans::blade_of(std::uint32_t half_edge) const {
  Blade blade{half_edge, triangles_.runs_forward(half_edge / 3, half_edge % 3),
              normals_[half_edge / 3]};
  for (float& x : blade.onward) x = blade.forward ? x : -x;
  return blade;
}

bool EdgeFans::spread(std::uint32_t half_edge, bool thin, Fan& fan) const {
  const Blade own = blade_of(half_edge);
  const Float3 turned = quarter_turn_after(own, triangles_.corners[half_edge / 3]);
  std::vector<Blade>& blades = fan.blades;
  blades.clear();
  for (std::uint32_t each = half_edge; blades.empty() || each != half_edge; each = next_[each]) {
    Blade& blade = blades.emplace_back(blade_of(each));
    const float x = cosine_between(blade.onward, own.onward);
    const float y = cosine_between(blade.onward, turned);
    blade.angle = std::copysign(1 - x / (std::abs(x) + std::abs(y)), y);
    if (std::isnan(blade.angle) || blades.size() > most_blades) return false;
  }
  std::ranges::sort(blades, {}, [](const Blade& b) { return std::pair(b.angle, b.half_edge); });
  const float cosine = thin ? thin_sheet : thick_sheet;
  const Blade* last = &blades.back();
  for (Blade& blade : blades) {
    blade.starts_sheet = blades.size() == 2 || cosine_between(last->onward, blade.onward) <= cosine;
    last = &blade;
  }

  const auto starts = std::mem_fn(&Blade::starts_sheet);
  const auto after_own = std::ranges::find(blades, half_edge, &Blade::half_edge) + 1;
  std::rotate(blades.begin(), after_own, blades.end());
  const auto start = std::find_if(blades.rbegin(), blades.rend(), starts);
  if (start == blades.rend()) return false;
  std::rotate(blades.begin(), start.base() - 1, blades.end());
  fan.sheets.clear();
  for (auto first = blades.begin(), end = first; first != blades.end(); first = end) {
    end = std::find_if(first + 1, blades.end(), starts);
    fan.sheets.emplace_back(first, end);
  }
  fan.flat =
      fan.sheets.size() == 2 && cosine_between(own.onward, blades.back().onward) < -thick_sheet;
  return true;
}

}  // namespace kerf::detail
