#pragma once

#include "io/input_file.hpp"
#include "kerf/io/mesh_data.hpp"

namespace kerf::detail {

io::MeshData read_stl(InputFile file);
io::MeshData read_obj(InputFile file);

}  // namespace kerf::detail
