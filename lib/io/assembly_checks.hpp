#pragma once

#include <string>

#include "io/edges.hpp"
#include "kerf/error.hpp"
#include "kerf/io/assembly_data.hpp"

namespace kerf::detail {

/// Throws if a caller's assembly names a part or a vertex that it does not have.
inline void check_assembly_data(const io::AssemblyData& data) {
  for (const io::PartData& part : data.parts) check_mesh_arrays(part.mesh);
  for (std::size_t i = 0; i < data.instances.size(); ++i) {
    if (data.instances[i].part < data.parts.size()) continue;
    throw Error(ErrorCode::invalid_argument, "instance " + std::to_string(i) + " places part " +
                                                 std::to_string(data.instances[i].part) + " of " +
                                                 std::to_string(data.parts.size()));
  }
}

}  // namespace kerf::detail
