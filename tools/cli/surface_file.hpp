#pragma once

// How every command takes and loads its MESH or SURFACE.

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "kerf/height_field.hpp"
#include "kerf/io/assembly_data.hpp"
#include "kerf/io/height_map.hpp"
#include "kerf/io/mesh_data.hpp"
#include "kerf/mesh.hpp"
#include "model/model.hpp"

namespace kerf::cli {

inline constexpr const char* mesh_extensions = ".stl, .obj, .ply, .off, .gltf, .glb, .3mf, .step";

struct WeldFlags {
  bool weld = false;
  io::WeldOptions welding;
};

/// A MESH argument of one file.
struct MeshFlags : WeldFlags {
  std::string path;
};

/// A MESH argument of one file or more, which make a Model.
struct ModelFlags : WeldFlags {
  std::vector<std::string> paths;
  io::ReadOptions reading;
  MeshOptions options;

  /// The paths, and then `others`.
  [[nodiscard]] std::vector<std::string> paths_and(const std::vector<std::string>& others) const;
};

/// A SURFACE argument: meshes, or a height map and its place.
struct SurfaceFlags : ModelFlags {
  std::optional<Double2> spacing;
  std::optional<Double2> origin;
  std::optional<double> height_scale;
  io::HoleOptions holes;

  [[nodiscard]] bool is_height_map() const;
};

/// Adds MESH, --weld and --weld-tolerance, for a command that builds no kerf::Mesh.
void add_mesh_file_options(Command& command, MeshFlags& flags);

/// `--deflection D`.
Option deflection_option(io::ReadOptions& reading);

/// The flags of every command that reads a Model.
void add_build_options(Command& command, ModelFlags& flags);

/// Adds MESH, of one file or more, and the flags of a model whose parts stay apart and in floats.
void add_assembly_options(Command& command, ModelFlags& flags);

/// Adds MESH, of one file or more, and the flags of a model.
void add_mesh_options(Command& command, ModelFlags& flags);

/// Adds SURFACE, the flags of a mesh, and those of a height map.
void add_surface_options(Command& command, SurfaceFlags& flags);

/// Throws a UsageError if a mesh is given a height map's flags, or the other way round.
void check_surface_flags(const SurfaceFlags& flags);

// The file on the host, with the flags applied.
io::MeshData read_mesh_file(const MeshFlags& flags, const io::ReadOptions& reading);
ModelSource read_model(const ModelFlags& flags);
io::HeightMap read_height_map_file(const SurfaceFlags& flags);

/// On the device. It reports the holes.
HeightField load_height_field(const Context& context, const SurfaceFlags& flags);

}  // namespace kerf::cli
