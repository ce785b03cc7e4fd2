#pragma once

#include <cstdint>
#include <vector>

#include "io/placement.hpp"
#include "kerf/io/mesh_data.hpp"

namespace kerf::detail {

/// Makes one mesh of placed copies of parts. The caller keeps the counts within 32 bits.
class MeshJoiner {
 public:
  /// Sets room aside. For a `soup`, every part must be one, without UVs.
  MeshJoiner(std::uint64_t vertices, std::uint64_t triangles, bool soup = false);

  /// The triangles of a mirrored part keep facing outwards.
  void append(const io::MeshData& part, const Placement& placement) { add(part, &placement); }

  /// Keeps the bits of the coordinates.
  void append(const io::MeshData& part) { add(part, nullptr); }

  /// The coordinates are floats if all came from floats that stayed in place.
  io::MeshData finish();

 private:
  void add(const io::MeshData& part, const Placement* placement);

  std::vector<double> coordinates_;
  bool all_floats_ = true;
  io::MeshData mesh_;
};

}  // namespace kerf::detail
