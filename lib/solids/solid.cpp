#include "solids/solid.hpp"

#include <algorithm>
#include <utility>

#include "runtime/fail.hpp"
#include "solids/copies.hpp"
#include "solids/knots.hpp"
#include "solids/nesting.hpp"
#include "solids/outward.hpp"

namespace kerf::detail {
namespace {

// As in cl/mesh/turns.h.
constexpr std::uint8_t reversed_turn = 1;
constexpr std::uint8_t partition_turn = 2;
constexpr std::uint8_t doubled_turn = 4;

// Whether some shell may be a body whose faces are written in both windings, or a piece of one.
bool has_two_sided_shell(const Shells& shells) {
  return std::ranges::any_of(shells.members, [&](const Shells::Member& member) {
    const ShellFlags& flags = shells.flags[member.shell];
    return flags.doubled && (member.against || flags.conflicting) &&
           (flags.border == 0 || flags.knotted);
  });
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
void turn_shells(Call& call, MeshState& mesh, std::uint32_t mask, Shells shells) {
  Solidity& kept = mesh.solidity(mask);
  const ShellTriangles triangles = fetch_triangles(call, mesh, mask);
  untie_knots(triangles, shells);
  unjoin_seated(triangles, shells);
  Bodies bodies;
  if (!assign_bodies(shells, triangles, bodies)) {
    kept.faces_out = true;
    return;
  }
  const std::vector<Facing> facings = face_bodies(probing_of(call, mesh, mask), triangles, bodies);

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
  Shells shells = find_shells(call, mesh, mask, kept.boundary->closed());
  if (kept.solid) turn_shells(call, mesh, mask, shells);
  if (kept.bodies) return *kept.bodies;
  if (shells.flags.size() < 2) return kept.bodies.emplace();

  // The mesh is no solid, but some of its shells may be closed.
  const ShellTriangles triangles = fetch_triangles(call, mesh, mask);
  unjoin_seated(triangles, shells);
  Bodies bodies;
  assign_bodies(shells, triangles, bodies);
  return kept.bodies.emplace(
      label_bodies(bodies, face_bodies(probing_of(call, mesh, mask), triangles, bodies), true));
}

const SolidFaces& solid_faces(Call& call, MeshState& mesh, std::uint32_t mask) {
  if (const std::optional<SolidFaces>& kept = mesh.solidity(mask).faces) return *kept;
  const ProgressScope scope(call.advance(), 0.3);
  const std::size_t count = mesh.facts().triangle_count;
  SolidFaces faces{.solid = mesh.boundary(call, mask).closed()};
  if (count != 0 && count <= most_shell_triangles && !plainly_faces_out(call, mesh, mask)) {
    ShellTriangles triangles = fetch_triangles(call, mesh, mask);
    faces = turn_outwards(&call, probing_of(call, mesh, mask), triangles,
                          find_shells(call, mesh, mask, faces.solid));
  }
  const auto report = [&](int sign, std::string_view what) {
    const auto found = std::ranges::count(faces.once, sign);
    if (found == 0) return;
    call.log(LogLevel::warning,
             fmt::format("{} of the mesh's {} triangles {}", found, count, what));
  };
  report(-1, "face the wrong way, and are taken reversed");
  report(0, "repeat a face or have material on both sides, and are left out");
  return mesh.solidity(mask).faces.emplace(std::move(faces));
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
