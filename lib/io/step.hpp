#pragma once

#include <filesystem>

#include "io/scene.hpp"

namespace kerf::detail {

/// Reads `file`, which is `path` opened, through the module on Open CASCADE.
FileScene read_step_scene(InputFile& file, const std::filesystem::path& path,
                          const io::ReadOptions& options);

}  // namespace kerf::detail
