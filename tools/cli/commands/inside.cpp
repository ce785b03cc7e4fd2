#include <algorithm>
#include <memory>
#include <optional>

#include "command.hpp"
#include "mesh_points.hpp"
#include "model/holders.hpp"

namespace kerf::cli {
namespace {

void run_inside(const MeshPointsFlags& flags) {
  std::optional<Holders> holders;
  Containment found;
  const auto answer = [&](const Model& model, Scene& scene, const io::Rows& points, View numbers,
                          TableOutput& table) {
    if (!holders) holders.emplace(model, scene);
    holders->find(points, found);
    table.append({numbers, found.inside, found.instance});
    return std::count(found.inside.begin(), found.inside.end(), 1);
  };
  constexpr auto integer = io::ColumnType::integer;
  run_mesh_points(
      flags,
      {{{"point", integer}, {"inside", integer}, {"instance", integer}}, true, "inside", answer});
}

Command inside_command() {
  const auto flags = std::make_shared<MeshPointsFlags>();
  Command command{
      "inside",
      "Tell which points are inside a mesh",
      "The table has the columns point,inside,instance: the lowest instance that holds the\n"
      "point, or -1. A point on a triangle is inside. The answer is exact for a mesh that is\n"
      "watertight and consistently wound. Any other is reported, and answered by its\n"
      "approximate winding numbers.\n\n"
      "Example:\n"
      "  kerf inside part.stl --points lattice.npy -o inside.npy",
      {},
      [flags] { run_inside(*flags); }};
  add_mesh_points_options(command, *flags, {table_option(flags->output)});
  return command;
}

const CommandEntry inside_entry(30, inside_command);

}  // namespace
}  // namespace kerf::cli
