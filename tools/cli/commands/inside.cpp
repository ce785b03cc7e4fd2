#include <algorithm>
#include <memory>

#include "command.hpp"
#include "mesh_points.hpp"

namespace kerf::cli {
namespace {

void run_inside(const MeshPointsFlags& flags) {
  Array<std::uint8_t> inside;
  const auto answer = [&](const Mesh& mesh, View points, View numbers, TableOutput& table) {
    mesh.inside(points, inside);
    table.append({numbers, inside});
    return std::count(inside.begin(), inside.end(), 1);
  };
  constexpr auto integer = io::ColumnType::integer;
  run_mesh_points(flags, {{{"point", integer}, {"inside", integer}}, true, "inside", answer});
}

Command inside_command() {
  const auto flags = std::make_shared<MeshPointsFlags>();
  Command command{
      "inside",
      "Tell which points are inside a mesh",
      "The table has the columns point,inside. A point on a triangle is inside. The answer is\n"
      "exact for a mesh that is watertight and consistently wound. Any other is reported, and\n"
      "answered by its approximate winding numbers.\n\n"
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
