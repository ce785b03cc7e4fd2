#pragma once

// How every command takes and loads its MESH or SURFACE.

#include <memory>
#include <optional>
#include <string>

#include "command.hpp"
#include "kerf/io/height_map.hpp"
#include "kerf/io/mesh_data.hpp"
#include "kerf/mesh.hpp"
#include "kerf/surface.hpp"

namespace kerf::cli {

/// A MESH argument.
struct MeshFlags {
  std::string path;
  bool weld = false;
  io::WeldOptions welding;
  MeshOptions options;
};

/// A SURFACE argument: a mesh, or a height map and its place.
struct SurfaceFlags : MeshFlags {
  std::optional<Double2> spacing;
  std::optional<Double2> origin;
  std::optional<double> height_scale;
  io::HoleOptions holes;
};

/// Adds MESH, --weld and --weld-tolerance, for a command that builds no kerf::Mesh.
void add_mesh_file_options(Command& command, MeshFlags& flags);

/// The same, and the flags that set MeshFlags::options.
void add_mesh_options(Command& command, MeshFlags& flags);

/// Adds SURFACE, the flags of a mesh, and those of a height map.
void add_surface_options(Command& command, SurfaceFlags& flags);

/// Throws a UsageError if a mesh is given a height map's flags, or the other way round.
void check_surface_flags(const SurfaceFlags& flags);

// The file on the host, with the flags applied.
io::MeshData read_mesh_file(const MeshFlags& flags);
io::HeightMap read_height_map_file(const SurfaceFlags& flags);

// On the device. These report the triangles or samples that can never be hit.
Mesh load_mesh(const Context& context, const MeshFlags& flags);
Mesh load_mesh(const Context& context, const MeshFlags& flags, const io::MeshData& data);
std::unique_ptr<Surface> load_surface(const Context& context, const SurfaceFlags& flags);

}  // namespace kerf::cli
