#include <algorithm>
#include <memory>

#include "command.hpp"
#include "ply_output.hpp"
#include "query.hpp"
#include "surface_file.hpp"
#include "walls.hpp"

namespace kerf::cli {
namespace {

struct ThicknessFlags {
  ModelFlags mesh;
  ConeFlags cone;
  std::optional<double> least;
  std::optional<ColorScale> scale;
  std::string output;
  QueryFlags query;
};

void write_walls(const Model& model, const ModelWalls& walls, TableOutput& table) {
  constexpr std::size_t walls_at_once = std::size_t{1} << 19;
  std::vector<float> thickness;
  std::vector<std::int64_t> opposite;
  std::vector<std::uint32_t> instances;
  const auto flush = [&] {
    table.append({numbered(table.rows(), thickness.size()), thickness, opposite, instances});
    thickness.clear();
    opposite.clear();
    instances.clear();
  };
  for (std::uint32_t instance = 0; instance < model.instance_count(); ++instance) {
    for (std::size_t i = 0; i < model.triangle_count(instance); ++i) {
      if (thickness.size() == walls_at_once) flush();
      thickness.push_back(walls.thickness(instance, i));
      opposite.push_back(walls.opposite(instance, i));
      instances.push_back(instance);
    }
  }
  flush();
  table.finish();
}

void report_thinnest(const Model& model, const ModelWalls& walls) {
  float thinnest = HUGE_VALF;
  std::uint32_t instance = 0;
  std::size_t triangle = 0;
  for (const ModelWalls::Repeated& kind : walls.distinct()) {
    for (std::size_t i = 0; i < model.triangle_count(kind.instance); ++i) {
      if (!(walls.thickness(kind.instance, i) < thinnest)) continue;
      thinnest = walls.thickness(kind.instance, i);
      instance = kind.instance;
      triangle = i;
    }
  }
  if (!std::isfinite(thinnest)) return;
  const Double3 centre = model.corners(instance, triangle).centre();
  report("thinnest: " + short_text(thinnest) + " at " + short_text(centre[0], 10) + "," +
         short_text(centre[1], 10) + "," + short_text(centre[2], 10) + ", from triangle " +
         std::to_string(model.first_triangle(instance) + triangle) + " to " +
         std::to_string(walls.opposite(instance, triangle)) +
         (model.instance_count() > 1 ? ", in instance " + std::to_string(instance) : ""));
}

void report_walls(const Model& model, const ModelWalls& walls, std::optional<double> least) {
  double area = 0;
  double thin_area = 0;
  std::uint64_t thin = 0;
  std::uint64_t doubtful = 0;
  std::uint64_t open = 0;
  std::uint64_t non_finite = 0;
  for (const auto& [instance, count] : walls.distinct()) {
    for (std::size_t i = 0; i < model.triangle_count(instance); ++i) {
      const double own = static_cast<double>(count) * walls.area(instance, i);
      if (std::isnan(own)) {
        non_finite += count;
        continue;
      }
      const float thickness = walls.thickness(instance, i);
      area += own;
      open += own > 0 && walls.opposite(instance, i) < 0 ? count : 0;
      // Compared as floats, so that a wall of exactly that thickness is not below it.
      if (!least || !(thickness < static_cast<float>(*least))) continue;
      if (thickness + walls.rounding(instance, i) < *least) {
        thin_area += own;
        thin += count;
      } else if (thickness < 0.999 * *least) {
        doubtful += count;
      }
    }
  }
  report_non_finite(model.name(), non_finite);
  report_thinnest(model, walls);
  if (least) {
    const double percent = thin == 0 ? 0 : std::round(1e4 * thin_area / area) / 100;
    report("below " + real_text(*least) + ": " + counted(thin, "triangle") + " with an area of " +
           short_text(thin_area) + " (" + short_text(percent) + "% of " + short_text(area) + ")");
  }
  if (doubtful != 0) {
    report("not counted: " + counted(doubtful, "triangle") +
           " that may be thinner only because the coordinates are coarsely rounded");
  }
  if (open != 0) {
    report("nothing lies behind " + counted(open, "triangle") +
           ": the mesh may have holes, or a winding that kerf cannot mend (see 'kerf info')");
  }
}

void run_thickness(const ThicknessFlags& flags) {
  const ThicknessOptions options = flags.cone.options();
  const bool colored = has_extension(flags.output, ".ply");
  if (flags.scale && !colored) throw UsageError("--range is for the colours of -o FILE.ply");
  refuse_overwrite(flags.output, flags.mesh.paths);
  refuse_overwrite(flags.query.trace, flags.mesh.paths_and({flags.output}));
  const Model model(flags.mesh);

  constexpr auto integer = io::ColumnType::integer;
  std::optional<Output> geometry;
  std::optional<TableOutput> table;
  if (colored) {
    geometry.emplace(flags.output);
  } else {
    table.emplace(
        flags.output,
        std::vector<io::Column>{
            {"triangle", integer}, {"thickness"}, {"opposite", integer}, {"instance", integer}});
  }
  Query query(flags.query);
  const ModelWalls walls(query.context(), model, {options, flags.least.has_value()});
  if (colored) {
    const auto thickness = [&walls](std::uint32_t instance, std::size_t triangle) {
      return walls.thickness(instance, triangle);
    };
    write_colored_mesh(geometry->file(), model, "thickness", thickness,
                       flags.scale ? *flags.scale : scale_for_walls(model, walls));
  } else {
    write_walls(model, walls, *table);
  }
  report_walls(model, walls, flags.least);
  query.finish("the walls behind " + counted(model.triangle_count(), "triangle"));
}

Command thickness_command() {
  const auto flags = std::make_shared<ThicknessFlags>();
  Command command{
      "thickness",
      "Measure the wall behind each triangle of a mesh",
      "A wall reaches from a triangle's centre, against its normal, to the first triangle\n"
      "that is met from behind. The table has the columns triangle,thickness,opposite,instance;\n"
      "where no triangle is met, the thickness is inf and the opposite -1.\n\n"
      "Examples:\n"
      "  kerf thickness part.stl --min 1.5 -o walls.csv\n"
      "  kerf thickness part.stl --cone 20 -o walls.ply",
      {{"--min", "T", "Report the area whose walls are thinner than this by more than a rounding",
        [flags](const std::string& text) {
          parse_numbers(text, {&flags->least.emplace(), 1});
          if (*flags->least < 0) throw UsageError("a thickness cannot be negative");
        }},
       table_or_ply_option(flags->output),
       range_option(flags->scale)},
      [flags] { run_thickness(*flags); }};
  add_cone_options(command, flags->cone);
  add_mesh_options(command, flags->mesh);
  add_query_options(command, flags->query);
  return command;
}

const CommandEntry thickness_entry(40, thickness_command);

}  // namespace
}  // namespace kerf::cli
