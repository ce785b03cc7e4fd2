#pragma once

// Tells bodies from cavities, by what lies within what.

#include "solids/probing.hpp"

namespace kerf::detail {

/// Closed surfaces, each consistently wound once its members that are `against` are reversed.
struct Bodies {
  std::vector<Shells::Member>
      members;  ///< For each triangle. The `shell` is the body, or kerf::miss.
  std::size_t count = 0;
};

/// Gives each triangle its body: its shell, if that can be wound so as to close. A face that bodies
/// share gets none. The rest make one more body as they are written. Unless they close it, they get
/// none either, and this returns false.
bool assign_bodies(const Shells& shells, const ShellTriangles& triangles, Bodies& bodies);

/// What to do with a whole body, so that it faces out of the material.
struct Facing {
  bool reversed = false;
  bool two_sided = false;  ///< Its faces are written twice, and not all one way.
  bool partition = false;  ///< It is a cavity and the insert that fills it: material on both sides.

  /// The body whose material it bounds: itself, or for a cavity the one round it. It is kerf::miss
  /// if that is no single body.
  std::uint32_t owner = miss;

  double volume = 0;  ///< What it adds to the material, which is negative for a cavity.
};

/// A body that lies in no material is material. Within material, one that has a winding of its own
/// stays what it was to the body round it: a cavity, or a buried part. Any other is a cavity.
std::vector<Facing> face_bodies(const Probing& probing, const ShellTriangles& triangles,
                                const Bodies& bodies);

}  // namespace kerf::detail
