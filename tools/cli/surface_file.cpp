#include "surface_file.hpp"

#include <limits>

#include "output.hpp"
#include "ply_output.hpp"
#include "query.hpp"
#include "runtime/path_text.hpp"

namespace kerf::cli {
namespace {

void add_weld_options(Command& command, MeshFlags& flags) {
  command.options.push_back({"--weld", "",
                             "Mend cracks: move vertices together that nearly coincide",
                             set_flag(flags.weld)});
  command.options.push_back({"--weld-tolerance", "D",
                             "Weld within this distance (default: a millionth of the size)",
                             [&flags](const std::string& text) {
                               parse_numbers(text, {&flags.welding.tolerance.emplace(), 1});
                               if (*flags.welding.tolerance < 0)
                                 throw UsageError("the distance cannot be negative");
                               flags.weld = true;
                             }});
}

/// The flags of every command that builds a kerf::Mesh.
void add_build_options(Command& command, MeshFlags& flags) {
  add_weld_options(command, flags);
  command.options.push_back(local_origin_option(flags.options.local_origin));
  command.options.push_back(
      {"--precision", "TYPE", "What to hold the mesh and compute in: float (default) or double",
       [&flags](const std::string& text) {
         std::string type;
         set_choice(type, {"float", "double"})(text);
         flags.options.precision = type == "double" ? Precision::float64 : Precision::float32;
       }});
}

Option mesh_argument(MeshFlags& flags) {
  return {"MESH", "", "A mesh: .stl, .obj, .ply, .off, .gltf, .glb or .3mf", set_text(flags.path),
          true};
}

}  // namespace

void add_mesh_file_options(Command& command, MeshFlags& flags) {
  command.options.push_back(mesh_argument(flags));
  add_weld_options(command, flags);
}

void add_mesh_options(Command& command, MeshFlags& flags) {
  command.options.push_back(mesh_argument(flags));
  add_build_options(command, flags);
}

void add_surface_options(Command& command, SurfaceFlags& flags) {
  const std::vector<Option> options = {
      {"SURFACE", "",
       "A mesh (.stl, .obj, .ply, .off, .gltf, .glb, .3mf) or a height map (.npy, .png, .asc, "
       ".tif)",
       set_text(flags.path), true},
      {"--spacing", "DX,DY",
       "The distance between a height map's samples (default: the file's, or 1,1)",
       [&flags](const std::string& text) {
         Double2& spacing = flags.spacing.emplace();
         parse_numbers(text, spacing);
         if (spacing[0] == 0 || spacing[1] == 0) throw UsageError("the spacing cannot be zero");
       }},
      {"--origin", "X,Y", "The place of a height map's first sample (default: the file's, or 0,0)",
       [&flags](const std::string& text) { parse_numbers(text, flags.origin.emplace()); }},
      {"--height-scale", "S", "Multiply a height map's heights; a 16-bit PNG has 0 to 65535",
       [&flags](const std::string& text) {
         parse_numbers(text, {&flags.height_scale.emplace(), 1});
       }},
      {"--nodata", "V|none", "The value of a height map's holes (default: the usual marks)",
       [&flags](const std::string& text) {
         double& mark = flags.holes.no_data.emplace(std::numeric_limits<double>::quiet_NaN());
         if (text != "none" && text != "nan") parse_numbers(text, {&mark, 1});
       }},
  };
  command.options.insert(command.options.end(), options.begin(), options.end());
  add_build_options(command, flags);
}

void check_surface_flags(const SurfaceFlags& flags) {
  if (io::is_height_map(detail::path_from_text(flags.path))) {
    if (flags.weld) throw UsageError("--weld is for a mesh, which " + flags.path + " is not");
    if (flags.options.precision == Precision::float64) {
      throw UsageError("--precision double is for a mesh, which " + flags.path + " is not");
    }
  } else if (flags.spacing || flags.origin || flags.height_scale || flags.holes.no_data) {
    throw UsageError(
        "--spacing, --origin, --height-scale and --nodata place a height map (.npy, "
        ".png, .asc or .tif), which " +
        flags.path + " is not");
  }
}

io::MeshData read_mesh_file(const MeshFlags& flags) {
  io::MeshData mesh = io::read_mesh(detail::path_from_text(flags.path));
  if (mesh.triangle_count() == 0) report(flags.path + " has no triangles");
  if (!flags.weld) return mesh;
  const io::WeldResult welded = io::weld(mesh, flags.welding);
  if (welded.moved != 0) {
    report(flags.path + ": welded " + counted(welded.moved, "position") + " within " +
           real_text(welded.tolerance));
  }
  return mesh;
}

io::HeightMap read_height_map_file(const SurfaceFlags& flags) {
  io::HeightMap map = io::read_height_map(detail::path_from_text(flags.path),
                                          {flags.height_scale.value_or(1)}, flags.holes);
  if (has_extension(flags.path, ".npy") && map.grid.columns <= 3 && map.grid.rows > 10) {
    report(flags.path + " looks like a list of points, but is read as a height map of " +
           counted(map.grid.rows, "row") + " and " + counted(map.grid.columns, "column"));
  }
  map.grid.spacing = flags.spacing.value_or(map.grid.spacing);
  map.grid.origin = flags.origin.value_or(map.grid.origin);
  return map;
}

Mesh load_mesh(const Context& context, const MeshFlags& flags) {
  return load_mesh(context, flags, read_mesh_file(flags));
}

Mesh load_mesh(const Context& context, const MeshFlags& flags, const io::MeshData& data) {
  Mesh mesh = io::make_mesh(context, data, flags.options);
  if (const std::size_t count = mesh.non_finite_triangles(); count != 0) {
    report(flags.path + ": ignoring " + counted(count, "triangle") +
           " with a NaN or infinite vertex");
  }
  return mesh;
}

std::unique_ptr<Surface> load_surface(const Context& context, const SurfaceFlags& flags) {
  if (!io::is_height_map(detail::path_from_text(flags.path)))
    return std::make_unique<Mesh>(load_mesh(context, flags));
  const io::HeightMap map = read_height_map_file(flags);
  auto field = std::make_unique<HeightField>(context, map.heights, map.grid,
                                             HeightFieldOptions{flags.options.local_origin});
  if (const std::size_t count = field->holes(); count != 0) {
    report(flags.path + ": " + counted(count, "hole") + " (samples without a height)");
  }
  return field;
}

}  // namespace kerf::cli
