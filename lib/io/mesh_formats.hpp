#pragma once

#include <filesystem>
#include <variant>

#include "io/input_file.hpp"
#include "io/mesh_objects.hpp"
#include "io/scene.hpp"

namespace kerf::detail {

MeshWithObjects read_stl(InputFile file);
MeshWithObjects read_obj(InputFile file);
io::MeshData read_off(InputFile file);
io::MeshData read_ply(InputFile file);

/// Reads the format that the extension of `path` names. `file` is that path, opened. It outlives a
/// scene, and is otherwise used up.
std::variant<MeshWithObjects, FileScene> read_any_model(InputFile& file,
                                                        const std::filesystem::path& path,
                                                        const io::ReadOptions& options);

}  // namespace kerf::detail
