#include "surface_file.hpp"

#include "kerf/io/height_map.hpp"
#include "kerf/io/mesh_data.hpp"
#include "output.hpp"

namespace kerf::cli {

void add_surface_options(Command& command, SurfaceFlags& flags) {
  const std::vector<Option> options = {
      {"SURFACE", "", "A mesh (.stl, .obj) or a height map (.npy)", set_text(flags.path), true},
      {"--spacing", "DX,DY", "The distance between a height map's samples (default 1,1)",
       [&flags](const std::string& text) {
         Double2& spacing = flags.spacing.emplace();
         parse_numbers(text, spacing);
         if (spacing[0] == 0 || spacing[1] == 0) throw UsageError("the spacing cannot be zero");
       }},
      {"--origin", "X,Y", "The place of a height map's first sample (default 0,0)",
       [&flags](const std::string& text) { parse_numbers(text, flags.origin.emplace()); }},
  };
  command.options.insert(command.options.end(), options.begin(), options.end());
}

void check_surface_flags(const SurfaceFlags& flags) {
  if ((flags.spacing || flags.origin) && !io::is_height_map(flags.path)) {
    throw UsageError("--spacing and --origin place a height map, which " + flags.path + " is not");
  }
}

Mesh load_mesh(const Context& context, const std::string& path) {
  Mesh mesh = io::make_mesh(context, io::read_mesh(path));
  if (const std::size_t count = mesh.non_finite_triangles(); count != 0) {
    report(path + ": ignoring " + counted(count, "triangle") + " with a NaN or infinite vertex");
  }
  return mesh;
}

std::unique_ptr<Surface> load_surface(const Context& context, const SurfaceFlags& flags) {
  if (!io::is_height_map(flags.path)) return std::make_unique<Mesh>(load_mesh(context, flags.path));
  io::HeightMap map = io::read_height_map(flags.path);
  map.grid.spacing = flags.spacing.value_or(map.grid.spacing);
  map.grid.origin = flags.origin.value_or(map.grid.origin);
  auto field = std::make_unique<HeightField>(context, map.heights, map.grid);
  if (const std::size_t count = field->holes(); count != 0) {
    report(flags.path + ": " + counted(count, "hole") + " (NaN or infinite heights)");
  }
  return field;
}

}  // namespace kerf::cli
