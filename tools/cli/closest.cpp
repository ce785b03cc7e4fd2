#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "mesh_points.hpp"

namespace kerf::cli {
namespace {

struct ClosestFlags : MeshPointsFlags {
  DistanceOptions options;
};

void run_closest(const ClosestFlags& flags) {
  ClosestPoints closest;
  const auto answer = [&](const Mesh& mesh, View points, View numbers, TableOutput& table) {
    mesh.closest_points(points, closest, flags.options);
    table.append({numbers, closest.triangle, closest.distance, closest.point});
    return closest.size() - std::count(closest.triangle.begin(), closest.triangle.end(), miss);
  };
  constexpr auto integer = io::ColumnType::integer;
  run_mesh_points(flags,
                  {{{"point", integer}, {"triangle", integer}, {"distance"}, {"x"}, {"y"}, {"z"}},
                   flags.options.with_sign,
                   "in reach",
                   answer});
}

}  // namespace

Command closest_command() {
  const auto flags = std::make_shared<ClosestFlags>();
  Command command{
      "closest",
      "Find the nearest point of a mesh, and its distance",
      "The table has the columns point,triangle,distance,x,y,z. A point with no triangle in reach\n"
      "has triangle -1 and an infinite distance.\n\n"
      "Examples:\n"
      "  kerf closest part.stl --points scan.npy --signed -o deviation.npy\n"
      "  kerf closest part.stl --points probes.csv --max-distance 0.5",
      {},
      [flags] { run_closest(*flags); }};
  const auto set_max_distance = [flags](const std::string& text) {
    double& distance = flags->options.max_distance;
    parse_numbers(text, {&distance, 1});
    if (distance < 0) throw UsageError("a distance must be zero or more, not " + text);
  };
  add_mesh_points_options(
      command, *flags,
      {{"--signed", "", "Make distances negative inside", set_flag(flags->options.with_sign)},
       {"--max-distance", "D", "The largest distance, which itself counts", set_max_distance}});
  return command;
}

}  // namespace kerf::cli
