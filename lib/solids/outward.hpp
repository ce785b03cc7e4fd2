#pragma once

#include "solids/probing.hpp"

namespace kerf::detail {

/// Finds which way each triangle faces the air, and which only repeat a face. Closed shells go by
/// face_bodies(), and open ones by the majority of their triangles; so does a closed one that may
/// be the cavity of an open one. Copies lose their keys. `call` may be null.
SolidFaces turn_outwards(Call* call, const Probing& probing, ShellTriangles& triangles,
                         Shells shells);

}  // namespace kerf::detail
