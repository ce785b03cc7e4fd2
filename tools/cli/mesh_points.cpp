#include "mesh_points.hpp"

#include <optional>
#include <stdexcept>

#include "kerf/io/table_reader.hpp"

namespace kerf::cli {

void add_mesh_points_options(Command& command, MeshPointsFlags& flags,
                             const std::vector<Option>& own) {
  command.options.push_back(
      {"--points", "FILE", "Rows of x,y,z, as text, .ply or .npy", set_text(flags.points), true});
  command.options.insert(command.options.end(), own.begin(), own.end());
  add_mesh_options(command, flags.mesh);
  command.options.push_back(table_option(flags.output));
  add_query_options(command, flags.query);
}

void run_mesh_points(const MeshPointsFlags& flags, const MeshPointsWork& work) {
  refuse_overwrite(flags.output, {flags.mesh.path, flags.points});
  refuse_overwrite(flags.query.trace, {flags.mesh.path, flags.points, flags.output});

  constexpr std::size_t points_at_once = std::size_t{1} << 21;
  io::TableReader file(flags.points, io::TableKind::points);
  io::Rows points = file.read(points_at_once);
  if (!points.empty() && points.width() != 3) {
    throw std::runtime_error(flags.points + " has " + counted(points.width(), "coordinate") +
                             " to a point, but a mesh needs 3");
  }

  TableOutput table(flags.output, work.columns);
  Query query(flags.query);
  const Mesh mesh = load_mesh(query.context(), flags.mesh);
  if (work.asks_inside && !mesh.is_closed()) {
    report(flags.mesh.path +
           " is not closed (it is open, or its triangles' windings clash), so inside is "
           "approximate; see 'kerf info' and --weld");
  }
  std::uint64_t tally = 0;
  for (; !points.empty(); points = file.read(points_at_once)) {
    std::optional<std::uint64_t> total;
    if (points.size() < points_at_once) total = table.rows() + points.size();
    query.bar().next_batch(table.rows(), points.size(), total);
    tally += work.answer(mesh, points, numbered(table.rows(), points.size()), table);
  }
  table.finish();
  query.finish(counted(table.rows(), "point") + " against " +
               counted(mesh.triangle_count(), "triangle") + ": " + counted(tally, "point") + " " +
               work.tally);
}

}  // namespace kerf::cli
