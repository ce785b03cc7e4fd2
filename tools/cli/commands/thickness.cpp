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
  LeastWallOptions least;
  std::optional<double> minimum;
  bool check = false;
  bool with_ends = false;
  std::optional<ColorScale> scale;
  std::string output;
  QueryFlags query;
};

std::vector<io::Column> wall_columns(bool with_ends) {
  constexpr auto integer = io::ColumnType::integer;
  std::vector<io::Column> columns = {{"triangle", integer},
                                     {"thickness"},
                                     {"opposite", integer},
                                     {"instance", integer},
                                     {"least"}};
  if (with_ends) {
    columns.insert(columns.end(),
                   {{"least_opposite", integer}, {"x0"}, {"y0"}, {"z0"}, {"x1"}, {"y1"}, {"z1"}});
  }
  return columns;
}

void write_walls(const Model& model, const ModelWalls& walls, bool with_ends, TableOutput& table) {
  constexpr std::size_t walls_at_once = std::size_t{1} << 19;
  struct Rows {
    std::vector<float> thickness;
    std::vector<std::int64_t> opposite;
    std::vector<std::uint32_t> instance;
    std::vector<float> least;
    std::vector<std::int64_t> least_opposite;
    std::vector<Double3> start;
    std::vector<Double3> end;
  } rows;
  const auto flush = [&] {
    const std::vector<std::uint64_t> numbers = numbered(table.rows(), rows.thickness.size());
    std::vector<View> fields = {numbers, rows.thickness, rows.opposite, rows.instance, rows.least};
    if (with_ends) fields.insert(fields.end(), {rows.least_opposite, rows.start, rows.end});
    table.append(fields);
    rows = {};
  };
  for (std::uint32_t instance = 0; instance < model.instance_count(); ++instance) {
    for (std::size_t i = 0; i < model.triangle_count(instance); ++i) {
      if (rows.thickness.size() == walls_at_once) flush();
      rows.thickness.push_back(walls.thickness(instance, i));
      rows.opposite.push_back(walls.opposite(instance, i));
      rows.instance.push_back(instance);
      rows.least.push_back(walls.least(instance, i));
      if (!with_ends) continue;
      const ModelWalls::Path path = walls.least_path(instance, i);
      rows.least_opposite.push_back(path.opposite);
      rows.start.push_back(path.start);
      rows.end.push_back(path.end);
    }
  }
  flush();
  table.finish();
}

struct Place {
  std::uint32_t instance = 0;
  std::size_t triangle = 0;
  float wall = HUGE_VALF;
};

// The first triangle with the smallest value of a column.
Place smallest(const Model& model, const ModelWalls& walls,
               float (ModelWalls::*column)(std::uint32_t, std::size_t) const) {
  Place found;
  for (const ModelWalls::Repeated& kind : walls.distinct()) {
    for (std::size_t i = 0; i < model.triangle_count(kind.instance); ++i) {
      const float wall = (walls.*column)(kind.instance, i);
      if (wall < found.wall) found = {kind.instance, i, wall};
    }
  }
  return found;
}

void report_thinnest(const Model& model, const ModelWalls& walls) {
  Place place = smallest(model, walls, &ModelWalls::least);
  const float thinnest = place.wall;
  if (!std::isfinite(thinnest)) {
    report("no wall: no two faces of a body oppose each other");
    return;
  }
  ModelWalls::Path path = walls.least_path(place.instance, place.triangle);

  // Between parallel faces many paths are as short, and one from a centre is the easiest to find.
  const Place central = smallest(model, walls, &ModelWalls::thickness);
  const auto is_as_thin = [&](float wall) { return std::abs(wall - thinnest) < 1e-6 * thinnest; };
  if (is_as_thin(central.wall) && is_as_thin(walls.least(central.instance, central.triangle))) {
    place = central;
    path = walls.least_path(place.instance, place.triangle);
    const Corners corners = model.corners(place.instance, place.triangle);
    const Double3 normal = unit(cross(corners.b - corners.a, corners.c - corners.a));
    const double depth = std::copysign(double{place.wall}, dot(normal, path.end - path.start));
    path = {corners.centre(), corners.centre() + depth * normal,
            walls.opposite(place.instance, place.triangle)};
  }
  const auto text = [](const Double3& p) {
    return short_text(p[0], 10) + "," + short_text(p[1], 10) + "," + short_text(p[2], 10);
  };
  report("thinnest: " + short_text(thinnest) + " at " + text(path.start) + ", from triangle " +
         std::to_string(model.first_triangle(place.instance) + place.triangle) + " to " +
         std::to_string(path.opposite) +
         (model.instance_count() > 1 ? ", in instance " + std::to_string(place.instance) : "") +
         "; it ends at " + text(path.end));
}

// Returns whether any wall is below the minimum.
bool report_walls(const Model& model, const ModelWalls& walls, std::optional<double> minimum) {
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
      const float thickness = walls.least(instance, i);
      area += own;
      open += own > 0 && walls.opposite(instance, i) < 0 ? count : 0;
      // Compared as floats, so that a wall of exactly that thickness is not below it.
      if (!minimum || !(thickness < static_cast<float>(*minimum))) continue;
      if (thickness + walls.rounding(instance, i) < *minimum) {
        thin_area += own;
        thin += count;
      } else if (thickness < 0.999 * *minimum) {
        doubtful += count;
      }
    }
  }
  model.report_non_finite(non_finite);
  report_thinnest(model, walls);
  if (minimum) {
    const double percent = thin == 0 ? 0 : std::round(1e4 * thin_area / area) / 100;
    report("below " + real_text(*minimum) + ": " + counted(thin, "triangle") + " with an area of " +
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
  return thin != 0;
}

void run_thickness(const ThicknessFlags& flags) {
  const ThicknessOptions options = flags.cone.options();
  const bool colored = has_extension(flags.output, ".ply");
  if (flags.scale && !colored) throw UsageError("--range is for the colours of -o FILE.ply");
  if (flags.with_ends && colored) throw UsageError("--ends is for a table, not for FILE.ply");
  if (flags.check && !flags.minimum) throw UsageError("--check needs --min T");
  refuse_overwrite(flags.output, flags.mesh.paths);
  refuse_overwrite(flags.query.trace, flags.mesh.paths_and({flags.output}));
  const Model model(read_model(flags.mesh));

  std::optional<Output> geometry;
  std::optional<TableOutput> table;
  if (colored) {
    geometry.emplace(flags.output);
  } else {
    table.emplace(flags.output, wall_columns(flags.with_ends));
  }
  Query query(flags.query);
  const ModelWalls walls(query.context(), model, {options, flags.least, flags.minimum.has_value()});
  if (colored) {
    const auto thickness = [&walls](std::uint32_t instance, std::size_t triangle) {
      return walls.thickness(instance, triangle);
    };
    write_colored_mesh(geometry->file(), model, "thickness", thickness,
                       flags.scale ? *flags.scale : scale_for_walls(model, walls));
  } else {
    write_walls(model, walls, flags.with_ends, *table);
  }
  const bool too_thin = report_walls(model, walls, flags.minimum);
  query.finish("the walls behind " + counted(model.triangle_count(), "triangle"));
  if (flags.check && too_thin) throw CheckFailed();
}

Command thickness_command() {
  const auto flags = std::make_shared<ThicknessFlags>();
  Command command{
      "thickness",
      "Measure the wall behind each triangle of a mesh",
      "The table has the columns triangle,thickness,opposite,instance,least.\n"
      "  thickness  from the triangle's centre, against its normal, to the first triangle that\n"
      "             is met from behind: the opposite. Where there is none, inf and -1\n"
      "  least      the shortest path through material from anywhere on the triangle to a face\n"
      "             of the same body that opposes it, or inf\n"
      "The summary and --min go by least, whose minimum does not depend on the tessellation.\n\n"
      "Examples:\n"
      "  kerf thickness part.stl --min 1.5 --check -o walls.csv\n"
      "  kerf thickness part.stl -o walls.ply",
      {{"--min", "T", "Report the area whose least walls are below this by more than a rounding",
        [flags](const std::string& text) {
          parse_numbers(text, {&flags->minimum.emplace(), 1});
          if (*flags->minimum < 0) throw UsageError("a thickness cannot be negative");
        }},
       {"--check", "", "End with exit status 3 if a wall is below --min", set_flag(flags->check)},
       {"--ends", "", "Add each least wall's path: least_opposite,x0,y0,z0,x1,y1,z1",
        set_flag(flags->with_ends)},
       {"--angle", "DEGREES",
        "The most between a least wall's path and each face's normal (default 30)",
        [flags](const std::string& text) { flags->least.angle = parse_cone_angle(text); }},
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
