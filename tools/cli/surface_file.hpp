#pragma once

#include <memory>
#include <optional>
#include <string>

#include "command.hpp"
#include "kerf/mesh.hpp"
#include "kerf/surface.hpp"

namespace kerf::cli {

/// A SURFACE argument: a mesh, or a height map and its place.
struct SurfaceFlags {
  std::string path;
  std::optional<Double2> spacing;
  std::optional<Double2> origin;
};

/// Adds SURFACE, --spacing and --origin.
void add_surface_options(Command& command, SurfaceFlags& flags);

/// Throws a UsageError if a mesh is given a height map's flags.
void check_surface_flags(const SurfaceFlags& flags);

// These report the triangles or samples that can never be hit.
Mesh load_mesh(const Context& context, const std::string& path);
std::unique_ptr<Surface> load_surface(const Context& context, const SurfaceFlags& flags);

}  // namespace kerf::cli
