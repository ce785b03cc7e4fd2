#include "collisions/shell_survey.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "collisions/triangle_points.hpp"
#include "solids/shells.hpp"

namespace kerf::detail {
namespace {

NumberedTriangle numbered(const ShellTriangles& triangles, std::uint32_t i) {
  return {i, std::bit_cast<Corners>(triangles.corners[i])};
}

// The triangles that are segments or points, and so in no shell, unless they hang on one.
std::vector<NumberedTriangle> stray_triangles(const ShellTriangles& triangles) {
  const auto count = static_cast<std::uint32_t>(triangles.keys.size());
  std::unordered_map<std::uint64_t, std::uint32_t> first_at_corner;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (triangles.takes_part(i) || std::isnan(triangles.corners[i][0])) continue;
    first_at_corner.try_emplace(triangles.keys[i][0], i);
  }
  for (std::uint32_t i = 0; i < count && !first_at_corner.empty(); ++i) {
    if (!triangles.takes_part(i)) continue;
    for (const std::uint64_t key : triangles.keys[i]) first_at_corner.erase(key);
  }
  std::vector<NumberedTriangle> strays;
  strays.reserve(first_at_corner.size());
  for (const auto& [key, i] : first_at_corner) strays.push_back(numbered(triangles, i));
  return strays;
}

// Of a shell: six times its volume, and how much of that the rounding of its corners could make.
struct ShellVolume {
  std::optional<Double3> apex;
  double volume = 0;
  double doubt = 0;

  void add(const Corners& t, int weight) {
    if (!apex) apex = t[0];
    const Double3 normal = cross3(minus3(t[1], t[0]), minus3(t[2], t[0]));
    volume += weight * dot3(normal, minus3(t[0], *apex));
    doubt += 0x1p-22 * sum_of_sizes3(normal) *
             std::max({sum_of_sizes3(t[0]), sum_of_sizes3(t[1]), sum_of_sizes3(t[2])});
  }

  [[nodiscard]] bool is_flat() const { return apex && std::abs(volume) <= doubt; }
};

}  // namespace

const ShellSurvey& survey_shells(Call& call, MeshState& mesh, std::uint32_t mask) {
  std::optional<ShellSurvey>& kept = mesh.solidity(mask).survey;
  if (kept) return *kept;
  const Shells shells = find_shells(call, mesh, mask, mesh.boundary(call, mask).closed());
  const ShellTriangles triangles = fetch_triangles(call, mesh, mask);
  ShellSurvey survey{stray_triangles(triangles)};
  const bool has_strays = !survey.samples.empty();
  std::vector<ShellVolume> volumes(shells.flags.size());
  for (std::uint32_t i = 0; i < shells.members.size(); ++i) {
    if (!triangles.takes_part(i)) continue;
    const Shells::Member& member = shells.members[i];
    const NumberedTriangle triangle = numbered(triangles, i);
    if (!volumes[member.shell].apex) survey.samples.push_back(triangle);
    volumes[member.shell].add(triangle.corners, member.weight());
  }
  std::ranges::sort(survey.samples, {}, &NumberedTriangle::number);
  survey.has_sheets = has_strays || std::ranges::any_of(volumes, &ShellVolume::is_flat) ||
                      std::ranges::any_of(shells.flags, [](const ShellFlags& flags) {
                        return flags.loose || flags.doubled;
                      });
  return kept.emplace(std::move(survey));
}

}  // namespace kerf::detail
