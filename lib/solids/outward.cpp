#include "solids/outward.hpp"

#include <algorithm>
#include <utility>

#include "arrays/bounds.hpp"
#include "solids/copies.hpp"
#include "solids/host_shells.hpp"
#include "solids/knots.hpp"
#include "solids/nesting.hpp"

namespace kerf::detail {
namespace {

using FaceSigns = std::vector<std::int8_t>;

// Only a shell with an edge of more than two triangles can have copies.
std::vector<FaceCopy> copies_in(const Shells& shells, const ShellTriangles& triangles,
                                FaceSigns signs) {
  for (std::size_t i = 0; i < signs.size(); ++i) {
    if (!shells.flags[shells.members[i].shell].shares_edges()) signs[i] = 0;
  }
  return find_face_copies(triangles, signs);
}

bool has_no_open_edge(const ShellTriangles& triangles) {
  std::uint64_t parity = 0;
  bool any = false;
  for (std::size_t i = 0; i < triangles.keys.size(); ++i) {
    if (!triangles.takes_part(i)) continue;
    parity ^= triangles.edge(i, 0) ^ triangles.edge(i, 1) ^ triangles.edge(i, 2);
    any = true;
  }
  return any && parity == 0;
}

bool closes_with(const ShellTriangles& triangles, const FaceSigns& signs) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < signs.size(); ++i) {
    if (triangles.takes_part(i))
      sum += static_cast<std::uint64_t>(signs[i]) * triangles.boundary(i);
  }
  return sum == 0;
}

// For a mesh that is no solid: gives the shells that are open, or lie within the box of those, the
// winding of most of their triangles. A tie goes to the first.
void follow_majorities(const Shells& shells, const ShellTriangles& triangles, const Bodies& bodies,
                       FaceSigns& signs) {
  std::vector<std::int64_t> majorities(shells.flags.size());
  std::vector<Bounds> bounds(shells.flags.size());
  Bounds of_open;
  for (std::size_t i = 0; i < signs.size(); ++i) {
    const Shells::Member& member = shells.members[i];
    if (!triangles.takes_part(i) || shells.flags[member.shell].partitions) continue;
    majorities[member.shell] += member.against ? -1 : 1;
    const std::array<double, 9>& t = triangles.corners[i];
    for (std::size_t k = 0; k < 9; k += 3) {
      const Double3 corner{t[k], t[k + 1], t[k + 2]};
      bounds[member.shell].add({corner, corner});
      if (bodies.members[i].shell != member.shell) of_open.add({corner, corner});
    }
  }
  for (std::size_t i = 0; i < signs.size(); ++i) {
    const Shells::Member& member = shells.members[i];
    if (!triangles.takes_part(i) || shells.flags[member.shell].partitions) continue;
    if (!of_open.holds(bounds[member.shell], 0)) continue;
    const bool stays =
        shells.flags[member.shell].conflicting || member.against == (majorities[member.shell] < 0);
    signs[i] = stays ? 1 : -1;
  }
}

struct Orientation {
  Shells shells;
  FaceSigns signs;
  bool solid = false;
  double volume = 0;
};

Orientation orient_shells(const Probing& probing, const ShellTriangles& triangles, Shells shells) {
  unjoin_seated(triangles, shells);
  FaceSigns signs(triangles.keys.size(), 1);
  Bodies bodies;
  const bool solid = assign_bodies(shells, triangles, bodies) && has_no_open_edge(triangles);
  const std::vector<Facing> facings = face_bodies(probing, triangles, bodies);
  for (std::size_t i = 0; i < signs.size(); ++i) {
    if (!triangles.takes_part(i)) continue;
    const Shells::Member& member = bodies.members[i];
    if (member.shell == miss || facings[member.shell].partition) {
      signs[i] = 0;
    } else if (member.against != facings[member.shell].reversed) {
      signs[i] = -1;
    }
  }
  if (!solid) follow_majorities(shells, triangles, bodies, signs);
  double volume = 0;
  for (const Facing& facing : facings) volume += facing.volume;
  return {std::move(shells), std::move(signs), solid, volume};
}

}  // namespace

SolidFaces turn_outwards(Call* call, const Probing& probing, ShellTriangles& triangles,
                         Shells shells) {
  // Copies in one winding would weigh on the nesting, and can make a closed surface look open.
  const bool was_closed = closes_with(triangles, FaceSigns(triangles.keys.size(), 1));
  // An untied knot keeps its copies until it is oriented, since its shell is weighed by them.
  untie_knots(triangles, shells);
  FaceSigns tied(triangles.keys.size());
  for (std::size_t i = 0; i < tied.size(); ++i) {
    tied[i] = shells.flags[shells.members[i].shell].untied ? 0 : 1;
  }
  const std::vector<FaceCopy> as_written = copies_in(shells, triangles, std::move(tied));
  for (const FaceCopy& copy : as_written) triangles.keys[copy.number] = {};
  const auto shells_anew = [&](bool trust_winding) {
    Shells found = find_shells(call, triangles, trust_winding);
    untie_knots(triangles, found);
    return found;
  };
  if (!as_written.empty()) shells = shells_anew(true);

  // Two bodies that have a face in the same winding may overlap there, or one may be the other's
  // neighbour and inside out. Taking them the wrong way subtracts one from the other.
  Orientation best = orient_shells(probing, triangles, std::move(shells));
  if (best.solid && std::ranges::any_of(best.shells.flags, &ShellFlags::unresolved)) {
    Orientation other = orient_shells(probing, triangles, shells_anew(false));
    if (other.solid && other.volume > best.volume * 1.000001) best = std::move(other);
  }

  const FaceSigns& signs = best.signs;
  SolidFaces faces{signs, signs, best.solid};
  for (const FaceCopy& copy : as_written) {
    faces.every[copy.number] =
        static_cast<std::int8_t>(copy.against ? -signs[copy.original] : signs[copy.original]);
    faces.once[copy.number] = 0;
  }
  if (std::ranges::count(signs, -1) != 0 ||
      std::ranges::any_of(best.shells.flags, &ShellFlags::untied)) {
    for (const FaceCopy& copy : copies_in(best.shells, triangles, signs))
      faces.once[copy.number] = 0;
  }
  // In a knot of many bodies at the same edges, the shells may be wrong.
  if (!closes_with(triangles, faces.once)) {
    if (was_closed) return {.solid = true};
    faces.solid = false;
  }
  if (std::ranges::all_of(faces.once, [](int sign) { return sign == 1; })) {
    return {.solid = faces.solid};
  }
  return faces;
}

}  // namespace kerf::detail
