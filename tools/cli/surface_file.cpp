#include "surface_file.hpp"

#include <limits>
#include <utility>

#include "output.hpp"
#include "ply_output.hpp"
#include "query.hpp"
#include "runtime/path_text.hpp"

namespace kerf::cli {
namespace {

void add_weld_options(Command& command, WeldFlags& flags) {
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

Option files_argument(const std::string& name, const std::string& more, ModelFlags& flags) {
  return {name,
          "",
          std::string("A mesh (") + mesh_extensions + "), or several as one instance each" + more,
          [&flags](const std::string& text) { set_text(flags.paths.emplace_back())(text); },
          true,
          true};
}

}  // namespace

std::vector<std::string> ModelFlags::paths_and(const std::vector<std::string>& others) const {
  std::vector<std::string> all = paths;
  all.insert(all.end(), others.begin(), others.end());
  return all;
}

bool SurfaceFlags::is_height_map() const {
  return io::is_height_map(detail::path_from_text(paths.front()));
}

void add_mesh_file_options(Command& command, MeshFlags& flags) {
  command.options.push_back(
      {"MESH", "", std::string("A mesh: ") + mesh_extensions, set_text(flags.path), true});
  add_weld_options(command, flags);
}

Option deflection_option(io::ReadOptions& reading) {
  return {"--deflection", "D",
          "How far a STEP file's triangles may lie from its faces (default: 1/10,000 of each part)",
          [&reading](const std::string& text) {
            parse_numbers(text, {&reading.deflection.emplace(), 1});
            if (*reading.deflection <= 0) throw UsageError("the distance must be above 0");
          }};
}

void add_build_options(Command& command, ModelFlags& flags) {
  command.options.push_back(deflection_option(flags.reading));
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

void add_assembly_options(Command& command, ModelFlags& flags) {
  command.options.push_back(files_argument("MESH", "", flags));
  command.options.push_back(deflection_option(flags.reading));
  add_weld_options(command, flags);
}

void add_mesh_options(Command& command, ModelFlags& flags) {
  command.options.push_back(files_argument("MESH", "", flags));
  add_build_options(command, flags);
}

void add_surface_options(Command& command, SurfaceFlags& flags) {
  const std::vector<Option> options = {
      files_argument("SURFACE", "; or a height map (.npy, .png, .asc, .tif)", flags),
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
  for (const std::string& path : flags.paths) {
    if (flags.paths.size() > 1 && io::is_height_map(detail::path_from_text(path))) {
      throw UsageError(path + " is a height map, which cannot be one of several files");
    }
  }
  const std::string& path = flags.paths.front();
  if (flags.is_height_map()) {
    if (flags.weld) throw UsageError("--weld is for a mesh, which " + path + " is not");
    if (flags.options.precision == Precision::float64) {
      throw UsageError("--precision double is for a mesh, which " + path + " is not");
    }
  } else if (flags.spacing || flags.origin || flags.height_scale || flags.holes.no_data) {
    throw UsageError(
        "--spacing, --origin, --height-scale and --nodata place a height map (.npy, "
        ".png, .asc or .tif), which " +
        path + " is not");
  }
}

io::MeshData read_mesh_file(const MeshFlags& flags, const io::ReadOptions& reading) {
  io::MeshData mesh = io::read_as_mesh(detail::path_from_text(flags.path), reading);
  if (mesh.triangle_count() == 0) report(flags.path + " has no triangles");
  if (flags.weld) report_welding(report, flags.path, io::weld(mesh, flags.welding));
  return mesh;
}

ModelSource read_model(const ModelFlags& flags) {
  std::vector<std::filesystem::path> paths;
  paths.reserve(flags.paths.size());
  for (const std::string& path : flags.paths) paths.push_back(detail::path_from_text(path));
  const bool several = paths.size() > 1;
  io::AssemblyData data = several ? io::read_assembly(paths, flags.reading)
                                  : io::read_assembly(paths.front(), flags.reading);
  const std::string prefix = several ? "" : flags.paths.front() + ": ";
  for (const std::string& remark : data.remarks) report(prefix + remark);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const std::uint64_t count =
        several ? data.parts[data.instances[i].part].mesh.triangle_count() : data.triangle_count();
    if (count == 0) report(flags.paths[i] + " has no triangles");
  }
  return {std::move(data),
          several ? "the assembly of " + counted(paths.size(), "file") : flags.paths.front(),
          report,
          flags.options,
          flags.weld ? std::optional(flags.welding) : std::nullopt,
          several};
}

io::HeightMap read_height_map_file(const SurfaceFlags& flags) {
  const std::string& path = flags.paths.front();
  io::HeightMap map = io::read_height_map(detail::path_from_text(path),
                                          {flags.height_scale.value_or(1)}, flags.holes);
  if (has_extension(path, ".npy") && map.grid.columns <= 3 && map.grid.rows > 10) {
    report(path + " looks like a list of points, but is read as a height map of " +
           counted(map.grid.rows, "row") + " and " + counted(map.grid.columns, "column"));
  }
  map.grid.spacing = flags.spacing.value_or(map.grid.spacing);
  map.grid.origin = flags.origin.value_or(map.grid.origin);
  return map;
}

HeightField load_height_field(const Context& context, const SurfaceFlags& flags) {
  const io::HeightMap map = read_height_map_file(flags);
  HeightField field(context, map.heights, map.grid, HeightFieldOptions{flags.options.local_origin});
  if (const std::size_t count = field.holes(); count != 0) {
    report(flags.paths.front() + ": " + counted(count, "hole") + " (samples without a height)");
  }
  return field;
}

}  // namespace kerf::cli
