#include <algorithm>
#include <memory>

#include "command.hpp"
#include "corners.hpp"
#include "ply_output.hpp"
#include "query.hpp"
#include "surface_file.hpp"
#include "walls.hpp"

namespace kerf::cli {
namespace {

struct ThicknessFlags {
  MeshFlags mesh;
  ConeFlags cone;
  std::optional<double> least;
  std::optional<ColorScale> scale;
  std::string output;
  QueryFlags query;
};

// How far rounding may have moved the two faces of the wall behind triangle `i`.
double wall_rounding(const io::MeshData& data, const Mesh& mesh, const Walls& walls,
                     std::size_t i) {
  const auto of_face = [&](std::size_t triangle) {
    const auto [a, b, c] = corners_of(data, triangle);
    return mesh.face_rounding(a, b, c);
  };
  return of_face(i) + of_face(walls.opposite[i]);
}

void report_walls(const io::MeshData& data, const Mesh& mesh, const Walls& walls,
                  std::optional<double> least) {
  const float* const thinnest = std::min_element(walls.thickness.begin(), walls.thickness.end());
  if (thinnest != walls.thickness.end() && std::isfinite(*thinnest)) {
    const auto triangle = static_cast<std::size_t>(thinnest - walls.thickness.begin());
    const Double3 centre = corners_of(data, triangle).centre();
    report("thinnest: " + short_text(*thinnest) + " at " + short_text(centre[0], 10) + "," +
           short_text(centre[1], 10) + "," + short_text(centre[2], 10) + ", from triangle " +
           std::to_string(triangle) + " to " + std::to_string(walls.opposite[triangle]));
  }

  double area = 0;
  double thin_area = 0;
  std::uint64_t thin = 0;
  std::uint64_t doubtful = 0;
  std::uint64_t open = 0;
  for (std::size_t i = 0; i < walls.size(); ++i) {
    const Corners corners = corners_of(data, i);
    const double own = corners.finite() ? corners.area() : 0;
    area += own;
    open += own > 0 && walls.opposite[i] == miss ? 1 : 0;
    // Compared as floats, so that a wall of exactly that thickness is not below it.
    if (!least || !(walls.thickness[i] < static_cast<float>(*least))) continue;
    if (walls.thickness[i] + wall_rounding(data, mesh, walls, i) < *least) {
      thin_area += own;
      ++thin;
    } else if (walls.thickness[i] < 0.999 * *least) {
      ++doubtful;
    }
  }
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
  refuse_overwrite(flags.output, {flags.mesh.path});
  refuse_overwrite(flags.query.trace, {flags.mesh.path, flags.output});
  const io::MeshData data = read_mesh_file(flags.mesh);

  constexpr auto integer = io::ColumnType::integer;
  std::optional<Output> geometry;
  std::optional<TableOutput> table;
  if (colored) {
    geometry.emplace(flags.output);
  } else {
    table.emplace(flags.output, std::vector<io::Column>{
                                    {"triangle", integer}, {"thickness"}, {"opposite", integer}});
  }
  Query query(flags.query);
  const Mesh mesh = load_mesh(query.context(), flags.mesh, data);
  const Walls walls = mesh.thickness(options);
  if (colored) {
    write_colored_mesh(geometry->file(), data, "thickness", walls.thickness,
                       flags.scale ? *flags.scale : scale_for_walls(data, walls));
  } else {
    table->append({numbered(0, walls.size()), walls.thickness, walls.opposite});
    table->finish();
  }
  report_walls(data, mesh, walls, flags.least);
  query.finish("the walls behind " + counted(walls.size(), "triangle"));
}

Command thickness_command() {
  const auto flags = std::make_shared<ThicknessFlags>();
  Command command{
      "thickness",
      "Measure the wall behind each triangle of a mesh",
      "A wall reaches from a triangle's centre, against its normal, to the first triangle\n"
      "that is met from behind. The table has the columns triangle,thickness,opposite;\n"
      "where no triangle is met, they end in inf,-1.\n\n"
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
