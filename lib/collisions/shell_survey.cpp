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

}  // namespace

const ShellSurvey& survey_shells(Call& call, MeshState& mesh, std::uint32_t mask) {
  std::optional<ShellSurvey>& kept = mesh.solidity(mask).survey;
  if (kept) return *kept;
  const Shells shells = find_shells(call, mesh, mask, mesh.boundary(call, mask).closed());
  const ShellTriangles triangles = fetch_triangles(call, mesh, mask);
  ShellSurvey survey{stray_triangles(triangles)};
  survey.has_strays = !survey.samples.empty();
  std::vector<bool> sampled(shells.flags.size());
  for (std::uint32_t i = 0; i < shells.members.size(); ++i) {
    if (sampled[shells.members[i].shell] || !triangles.takes_part(i)) continue;
    sampled[shells.members[i].shell] = true;
    survey.samples.push_back(numbered(triangles, i));
  }
  std::ranges::sort(survey.samples, {}, &NumberedTriangle::number);
  return kept.emplace(std::move(survey));
}

}  // namespace kerf::detail
