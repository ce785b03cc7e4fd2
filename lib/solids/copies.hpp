#pragma once

// Finds the faces that are written more than once.

#include "solids/shells.hpp"

namespace kerf::detail {

struct FaceCopy {
  std::uint32_t number = 0;
  std::uint32_t original = 0;  ///< A triangle that stays, of the same face.
  bool against = false;        ///< Whether the two face opposite ways.
};

/// The triangles to leave out, so that each face is there once. A face's copies may be split into
/// other triangles over the same corners. No edge is opened, so a face that two overlapping bodies
/// both need stays twice. `signs` has 1, -1 or 0 for each triangle: to take it as written, to
/// reverse it or to ignore it.
std::vector<FaceCopy> find_face_copies(const ShellTriangles& triangles,
                                       const std::vector<std::int8_t>& signs);

/// A ring that is seated on a shaft's shoulder may share an edge with it, where the two look like
/// one face that is written both ways. This takes such a shell as it is written, if it is closed so
/// and has few copies.
void unjoin_seated(const ShellTriangles& triangles, Shells& shells);

}  // namespace kerf::detail
