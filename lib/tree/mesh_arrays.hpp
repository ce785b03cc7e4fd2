#pragma once

#include "runtime/buffer.hpp"

namespace kerf::detail {

/// A mesh's arrays on the device. See cl/tree/triangle_tree.cl.
struct MeshArrays {
  Buffer triangles;
  Buffer vertices;
  Buffer doubles;  ///< Empty unless the mesh keeps them.
};

}  // namespace kerf::detail
