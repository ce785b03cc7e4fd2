#pragma once

#include "io/input_file.hpp"
#include "kerf/io/mesh_data.hpp"

namespace kerf::detail {

io::MeshData read_stl(InputFile file);
io::MeshData read_obj(InputFile file);
io::MeshData read_off(InputFile file);
io::MeshData read_ply(InputFile file);

/// Only in a build with KERF_HAS_GLTF. Buffers are looked for in `folder`.
io::MeshData read_gltf(InputFile file, const std::filesystem::path& folder);

/// Only in a build with KERF_HAS_3MF.
io::MeshData read_3mf(InputFile file);

}  // namespace kerf::detail
