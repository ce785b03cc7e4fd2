#include <algorithm>
#include <memory>

#include "command.hpp"
#include "mesh_points.hpp"

namespace kerf::cli {
namespace {

struct ClosestFlags : MeshPointsFlags {
  DistanceOptions options;
};

void run_closest(const ClosestFlags& flags) {
  ScenePoints nearest;
  const InstancePoints& closest = nearest.closest;
  const auto find = [&](Scene& scene, View points) {
    scene.closest_points(points, nearest, flags.options);
    return closest.size() - std::count(closest.instance.begin(), closest.instance.end(), miss);
  };
  const auto answer = [&](const Model&, Scene& scene, View points, View numbers,
                          TableOutput& table) {
    const auto found = find(scene, points);
    table.append({numbers, nearest.triangle, closest.distance, closest.point, closest.instance});
    return found;
  };
  const auto color = [&](Scene& scene, const io::Rows& points, ColoredPoints& cloud) {
    const auto found = find(scene, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      cloud.add({points(i, 0), points(i, 1), points(i, 2)},
                static_cast<float>(closest.distance[i]));
    }
    return found;
  };
  constexpr auto integer = io::ColumnType::integer;
  const std::vector<io::Column> columns = {
      {"point", integer},   {"triangle", integer}, {"distance"}, {"x"}, {"y"}, {"z"},
      {"instance", integer}};
  run_mesh_points(flags, {columns, flags.options.with_sign, "in reach", answer, color});
}

Command closest_command() {
  const auto flags = std::make_shared<ClosestFlags>();
  Command command{
      "closest",
      "Find the nearest point of a mesh, and its distance",
      "The table has the columns point,triangle,distance,x,y,z,instance. A point with no triangle\n"
      "in reach has triangle and instance -1, and an infinite distance.\n\n"
      "Examples:\n"
      "  kerf closest part.stl --points scan.npy --signed -o deviation.ply\n"
      "  kerf closest part.stl --points probes.csv --max-distance 0.5",
      {},
      [flags] { run_closest(*flags); }};
  add_mesh_points_options(
      command, *flags,
      {{"--signed", "", "Make distances negative inside", set_flag(flags->options.with_sign)},
       {"--max-distance", "D", "The largest distance, which itself counts",
        set_distance(flags->options.max_distance)},
       table_or_ply_option(flags->output)});
  return command;
}

const CommandEntry closest_entry(20, closest_command);

}  // namespace
}  // namespace kerf::cli
