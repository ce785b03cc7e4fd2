#pragma once

// Where several bodies meet at the same edges, joining triangles in pairs can cut a body in pieces.

#include "solids/shells.hpp"

namespace kerf::detail {

/// A knot is all that hangs together with an edge whose triangles were not all joined. If it can be
/// bodies that touch and do not overlap, each written once or twice, it gets new shells: closed
/// ones, and one of its partitions. Any other knot keeps its shells.
void untie_knots(const ShellTriangles& triangles, Shells& shells);

}  // namespace kerf::detail
