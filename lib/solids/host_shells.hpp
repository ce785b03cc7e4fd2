#pragma once

// The steps of solids/shells.hpp that need no device. A `call` may be null; it lets the caller
// cancel.

#include <span>

#include "solids/shells.hpp"

namespace kerf::detail {

/// For each triangle, its root_of() and its flags. See cl/solids/edges.h.
using ShellLabels = HostItems<std::array<std::uint32_t, 2>>;

ShellLabels label_on_host(Call* call, const View& all_keys, const View& all_normals, bool closed);

/// Takes the labels in the order of the triangles' numbers.
Shells gather_shells(const ShellLabels& labels);

/// repeats_an_edge() of cl/mesh/edge_set.h, for any of the triangles.
bool repeat_an_edge(std::span<const CornerKeys> triangles, std::vector<std::uint32_t>& set);

/// Zero for a triangle with no area.
Float3 unit_normal_of(const std::array<double, 9>& corners);

/// Gives the corners their keys.
ShellTriangles keyed_triangles(HostItems<std::array<double, 9>> corners);

/// With `trust_winding`, a surface that is closed as written is taken as consistently wound.
Shells find_shells(Call* call, const ShellTriangles& triangles, bool trust_winding = true);

}  // namespace kerf::detail
