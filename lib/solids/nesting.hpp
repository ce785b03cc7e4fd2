#pragma once

// Tells bodies from cavities, by what lies within what.

#include "solids/shells.hpp"

namespace kerf::detail {

/// Closed surfaces, each consistently wound once its members that are `against` are reversed.
struct Bodies {
  std::vector<Shells::Member>
      members;                ///< For each triangle. The `shell` is the body, or kerf::miss.
  std::vector<bool> doubled;  ///< For each body: its faces are written more than once.
};

/// What to do with a whole body, so that it faces out of the material.
enum class Facing : std::uint8_t {
  kept,
  reversed,
  partition,  ///< It is a cavity and the insert that fills it, so there is material on both sides.
};

/// A body that lies within no other is material. One that does, and is consistently wound as
/// written, stays what it was to the body round it: a cavity, or a buried part. Any other is the
/// opposite of the body round it.
std::vector<Facing> face_bodies(Call& call, MeshState& mesh, std::uint32_t mask,
                                const ShellTriangles& triangles, const Bodies& bodies);

}  // namespace kerf::detail
