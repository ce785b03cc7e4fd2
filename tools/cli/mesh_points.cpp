#include "mesh_points.hpp"

#include <optional>
#include <stdexcept>

namespace kerf::cli {

void add_mesh_points_options(Command& command, MeshPointsFlags& flags,
                             const std::vector<Option>& own) {
  command.options.push_back({"--points", "FILE", "Rows of x,y,z, as text, .las, .ply or .npy",
                             set_text(flags.points.path), true});
  command.options.push_back(columns_option(flags.points, "x,y,z"));
  command.options.insert(command.options.end(), own.begin(), own.end());
  add_mesh_options(command, flags.mesh);
  add_query_options(command, flags.query);
}

void run_mesh_points(const MeshPointsFlags& flags, const MeshPointsWork& work) {
  refuse_overwrite(flags.output, flags.mesh.paths_and({flags.points.path}));
  refuse_overwrite(flags.query.trace, flags.mesh.paths_and({flags.points.path, flags.output}));

  constexpr std::size_t points_at_once = std::size_t{1} << 21;
  TableInput file(flags.points, io::TableKind::points);
  io::Rows points = file.read(points_at_once);
  if (!points.empty() && points.width() != 3) {
    throw std::runtime_error(flags.points.path + " has " + counted(points.width(), "coordinate") +
                             " to a point, but a mesh needs 3; choose the columns with --columns");
  }

  std::optional<ColoredPoints> cloud;
  std::optional<TableOutput> table;
  if (has_extension(flags.output, ".ply")) {
    cloud.emplace(flags.output, "distance",
                  work.asks_inside ? Palette::diverging : Palette::sequential);
  } else {
    table.emplace(flags.output, work.columns);
  }
  Query query(flags.query);
  const Model model(read_model(flags.mesh));
  Scene scene(query.context(), model, work.asks_inside ? Joining::solids : Joining::none);
  if (work.asks_inside) scene.report_unless_solid();
  std::uint64_t done = 0;
  std::uint64_t tally = 0;
  for (; !points.empty(); points = file.read(points_at_once)) {
    std::optional<std::uint64_t> total;
    if (points.size() < points_at_once) total = done + points.size();
    query.bar().next_batch(done, points.size(), total);
    tally += cloud ? work.color(scene, points, *cloud)
                   : work.answer(model, scene, points, numbered(done, points.size()), *table);
    done += points.size();
  }
  cloud ? cloud->finish() : table->finish();
  query.finish(counted(done, "point") + " against " + counted(scene.triangle_count(), "triangle") +
               ": " + counted(tally, "point") + " " + work.tally);
}

}  // namespace kerf::cli
