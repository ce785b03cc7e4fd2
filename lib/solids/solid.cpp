#include "solids/solid.hpp"

#include <algorithm>
#include <utility>

#include "runtime/fail.hpp"
#include "solids/nesting.hpp"

namespace kerf::detail {
namespace {

// As in cl/mesh/turns.h.
constexpr std::uint8_t reversed_turn = 1;
constexpr std::uint8_t partition_turn = 2;
constexpr std::uint8_t doubled_turn = 4;

// Whether some shell may be a whole body whose faces are written in both windings.
bool has_two_sided_shell(const Shells& shells) {
  return std::ranges::any_of(shells.members, [&](const Shells::Member& member) {
    const ShellFlags& flags = shells.flags[member.shell];
    return member.against && flags.doubled && flags.border == 0 && !flags.conflicting;
  });
}

// Gives each triangle its body: its shell, if that can be wound so as to close. A face that bodies
// share gets none. The rest make one more body as they are written. Unless they close it, they get
// none either, and this returns false.
bool assign_bodies(const Shells& shells, const ShellTriangles& triangles, Bodies& bodies) {
  const std::size_t count = shells.members.size();
  std::vector<std::uint64_t> written(shells.flags.size());
  std::vector<std::uint64_t> agreeing(shells.flags.size());
  for (std::size_t i = 0; i < count; ++i) {
    if (!triangles.takes_part(i)) continue;
    const Shells::Member& member = shells.members[i];
    const std::uint64_t boundary = triangles.boundary(i);
    written[member.shell] += boundary;
    agreeing[member.shell] += static_cast<std::uint64_t>(member.weight()) * boundary;
  }

  enum class Role { aligned, as_written, shared, rest };
  std::vector<Role> roles(shells.flags.size(), Role::rest);
  std::uint64_t of_shared = 0;
  std::uint64_t of_rest = 0;
  for (std::size_t shell = 0; shell < roles.size(); ++shell) {
    const ShellFlags& flags = shells.flags[shell];
    if (!flags.conflicting && agreeing[shell] == 0) {
      roles[shell] = Role::aligned;
    } else if (flags.loose && !flags.unresolved && !flags.conflicting) {
      roles[shell] = Role::shared;
      of_shared += written[shell];
    } else if (written[shell] == 0) {
      roles[shell] = Role::as_written;
    } else {
      of_rest += written[shell];
    }
  }
  const bool closes = of_rest == 0 || of_rest + of_shared == 0;

  const auto rest = static_cast<std::uint32_t>(roles.size());
  bodies.count = roles.size() + 1;
  bodies.members.assign(count, {miss});
  for (std::size_t i = 0; i < count; ++i) {
    const Shells::Member& member = shells.members[i];
    const Role role = roles[member.shell];
    if (!triangles.takes_part(i) || (role == Role::shared && of_rest == 0)) continue;
    if (!closes && (role == Role::shared || role == Role::rest)) continue;
    bodies.members[i] = role == Role::aligned
                            ? member
                            : Shells::Member{role == Role::as_written ? member.shell : rest};
  }
  return closes;
}

// As find_bodies(). In a mesh that is taken `as_written`, a body that faces inwards and has no
// closed body round it is a cavity of an open one.
std::vector<std::uint32_t> label_bodies(const Bodies& bodies, const std::vector<Facing>& facings,
                                        bool as_written) {
  std::vector<std::uint32_t> labels(bodies.members.size(), miss);
  std::uint32_t first = miss;
  bool several = false;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Shells::Member& member = bodies.members[i];
    if (member.shell == miss) continue;
    const Facing& facing = facings[member.shell];
    if (facing.owner == miss || (as_written && member.against != facing.reversed)) continue;
    labels[i] = facing.owner;
    if (first == miss) first = facing.owner;
    several = several || facing.owner != first;
  }
  if (!several) return {};
  return labels;
}

void report_turns(const Call& call, const Solidity& found, std::size_t reversed) {
  const char* fault = !found.boundary->closed() ? "is watertight, but not consistently wound"
                      : found.needs_turns       ? "has faces that are written in both windings"
                                                : "has a body that faces inwards";
  call.log(LogLevel::warning,
           fmt::format("the mesh {}; it is taken as a solid, with {} of its {} triangles reversed",
                       fault, reversed, found.turns.size()));
}

// Changes nothing unless it runs to its end.
void turn_shells(Call& call, MeshState& mesh, std::uint32_t mask, const Shells& shells) {
  Solidity& kept = mesh.solidity(mask);
  const ShellTriangles triangles = fetch_triangles(call, mesh, mask);
  Bodies bodies;
  if (!assign_bodies(shells, triangles, bodies)) {
    kept.faces_out = true;
    return;
  }
  const std::vector<Facing> facings = face_bodies(call, mesh, mask, triangles, bodies);

  std::vector<std::uint8_t> turns(bodies.members.size());
  std::vector<std::size_t> partitions;
  std::size_t in_bodies = 0;
  std::size_t reversed = 0;
  bool two_sided = false;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    if (!triangles.takes_part(i)) continue;
    const auto [body, against, doubled] = bodies.members[i];
    if (body == miss || facings[body].partition) {
      partitions.push_back(i);
      continue;
    }
    ++in_bodies;
    if (doubled) turns[i] = doubled_turn;
    two_sided = two_sided || facings[body].two_sided;
    if (against == facings[body].reversed) continue;
    turns[i] |= reversed_turn;
    ++reversed;
  }
  // Nothing says which of two bodies a shared face belongs to, so it goes with the majority.
  for (const std::size_t number : partitions) {
    turns[number] = partition_turn | (2 * reversed > in_bodies ? reversed_turn : 0);
  }

  kept.bodies = label_bodies(bodies, facings, false);
  kept.faces_out = kept.solid = true;
  kept.needs_turns = !kept.boundary->closed() || two_sided;
  if (reversed == 0 && !kept.needs_turns) return;
  kept.turns = std::move(turns);
  report_turns(call, kept, reversed);
}

bool can_orient(const MeshState& mesh, const Boundary& boundary) {
  return boundary.watertight() && mesh.facts().triangle_count <= most_shell_triangles;
}

}  // namespace

const Solidity& examine_solid(Call& call, MeshState& mesh, std::uint32_t mask) {
  Solidity& kept = mesh.solidity(mask);
  if (kept.examined) return kept;
  const Boundary boundary = mesh.boundary(call, mask);
  const bool closed = boundary.closed();
  const ProgressScope scope(call.advance(), mesh.scratch_memory() == Memory::host ? 0.4 : 0.05);
  kept.solid = closed;
  kept.faces_out = !can_orient(mesh, boundary);
  if (!kept.faces_out && (!closed || may_be_two_sided(call, mesh, mask))) {
    const Shells shells = find_shells(call, mesh, mask, closed);
    if (!closed || has_two_sided_shell(shells)) turn_shells(call, mesh, mask, shells);
  }
  kept.examined = true;
  return kept;
}

const Solidity& orient_solid(Call& call, MeshState& mesh, std::uint32_t mask) {
  const Solidity& kept = examine_solid(call, mesh, mask);
  if (!kept.faces_out) {
    const ProgressScope scope(call.advance(), 0.3);
    turn_shells(call, mesh, mask, find_shells(call, mesh, mask, kept.boundary->closed()));
  }
  return kept;
}

const std::vector<std::uint32_t>& find_bodies(Call& call, MeshState& mesh, std::uint32_t mask) {
  examine_solid(call, mesh, mask);
  Solidity& kept = mesh.solidity(mask);
  if (kept.bodies) return *kept.bodies;
  if (mesh.facts().triangle_count > most_shell_triangles) return kept.bodies.emplace();
  const ProgressScope scope(call.advance(), 0.3);
  const Shells shells = find_shells(call, mesh, mask, kept.boundary->closed());
  if (kept.solid) turn_shells(call, mesh, mask, shells);
  if (kept.bodies) return *kept.bodies;
  if (shells.flags.size() < 2) return kept.bodies.emplace();

  // The mesh is no solid, but some of its shells may be closed.
  const ShellTriangles triangles = fetch_triangles(call, mesh, mask);
  Bodies bodies;
  assign_bodies(shells, triangles, bodies);
  return kept.bodies.emplace(
      label_bodies(bodies, face_bodies(call, mesh, mask, triangles, bodies), true));
}

const std::vector<std::int8_t>& outward_faces(Call& call, MeshState& mesh, std::uint32_t mask) {
  orient_solid(call, mesh, mask);
  Solidity& kept = mesh.solidity(mask);
  if (kept.outward) return *kept.outward;
  std::vector<std::int8_t> outward;
  outward.reserve(kept.turns.size());
  for (const std::uint8_t turn : kept.turns) {
    const bool dropped = (turn & partition_turn) != 0 || turn == (doubled_turn | reversed_turn);
    outward.push_back(static_cast<std::int8_t>(dropped ? 0 : (turn & reversed_turn) != 0 ? -1 : 1));
  }
  return kept.outward.emplace(std::move(outward));
}

}  // namespace kerf::detail

namespace kerf {

bool Mesh::is_solid(std::uint32_t mask) const {
  detail::MeshState& mesh = detail::mesh_of(state());
  bool solid = false;
  mesh.run_query("is_solid", [&](detail::Call& call) {
    solid = detail::examine_solid(call, mesh, mask).solid;
  });
  return solid;
}

}  // namespace kerf
