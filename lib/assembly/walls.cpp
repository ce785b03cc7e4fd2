// The thickness and the least walls of an Assembly's parts and instances.

#include <cmath>

#include "arrays/async.hpp"
#include "assembly/instance_shape.hpp"
#include "kerf/assembly.hpp"
#include "thickness/least_walls.hpp"
#include "thickness/thickness.hpp"

namespace kerf {
namespace detail {
namespace {

enum class WallsOf { part, instance };

// Calls `work` with a mesh that has the shape of a part or an instance. Returns the pose that takes
// that mesh to where the instance is.
Pose with_shape_of(Call& call, AssemblyState& assembly, WallsOf what, std::uint32_t number,
                   const std::function<void(MeshState&)>& work) {
  if (what == WallsOf::part) {
    assembly.parts().as_mesh(call, number, work);
    return identity_pose;
  }
  Pose pose{};
  with_instance_shape(call, assembly, number, [&](MeshState& mesh, const Pose& rigid) {
    pose = rigid;
    work(mesh);
  });
  return pose;
}

void ask_part_walls(AssemblyState& assembly, WallsOf what, std::uint32_t number, Walls& walls,
                    const ThicknessOptions& options) {
  assembly.run_query("thickness", [&](Call& call) {
    with_shape_of(call, assembly, what, number,
                  [&](MeshState& mesh) { measure_walls(call, mesh, walls, options); });
  });
}

void place_points(Call& call, const Pose& pose, Array<Double3>& points) {
  if (points.empty() || pose == identity_pose) return;
  std::vector<Double3> placed(points.size());
  copy_items(call, points, placed);
  call.finish();
  for (Double3& point : placed) {
    if (!std::isnan(point[0])) point = pose_point(pose, point);
  }
  put_result(call, points, placed);
  call.finish();
}

void ask_part_walls(AssemblyState& assembly, WallsOf what, std::uint32_t number, LeastWalls& walls,
                    const LeastWallOptions& options) {
  assembly.run_query("least_walls", [&](Call& call) {
    const Pose pose = with_shape_of(call, assembly, what, number, [&](MeshState& mesh) {
      find_least_walls(call, mesh, walls, options);
    });
    place_points(call, pose, walls.start);
    place_points(call, pose, walls.end);
  });
}

template <class Results, class Options>
Pending ask_part_walls_later(AssemblyState& assembly, WallsOf what, std::uint32_t number,
                             Results& walls, const Options& options) {
  return query_later(*assembly.runtime, [&assembly, what, number, &walls, options] {
    ask_part_walls(assembly, what, number, walls, options);
  });
}

}  // namespace
}  // namespace detail

using detail::WallsOf;

Walls Assembly::part_thickness(std::uint32_t part, const ThicknessOptions& options) const {
  Walls walls;
  part_thickness(part, walls, options);
  return walls;
}

void Assembly::part_thickness(std::uint32_t part, Walls& walls,
                              const ThicknessOptions& options) const {
  detail::ask_part_walls(state(), WallsOf::part, part, walls, options);
}

Pending Assembly::part_thickness_async(std::uint32_t part, Walls& walls,
                                       const ThicknessOptions& options) const {
  return detail::ask_part_walls_later(state(), WallsOf::part, part, walls, options);
}

Walls Assembly::instance_thickness(std::uint32_t instance, const ThicknessOptions& options) const {
  Walls walls;
  instance_thickness(instance, walls, options);
  return walls;
}

void Assembly::instance_thickness(std::uint32_t instance, Walls& walls,
                                  const ThicknessOptions& options) const {
  detail::ask_part_walls(state(), WallsOf::instance, instance, walls, options);
}

Pending Assembly::instance_thickness_async(std::uint32_t instance, Walls& walls,
                                           const ThicknessOptions& options) const {
  return detail::ask_part_walls_later(state(), WallsOf::instance, instance, walls, options);
}

LeastWalls Assembly::part_least_walls(std::uint32_t part, const LeastWallOptions& options) const {
  LeastWalls walls;
  part_least_walls(part, walls, options);
  return walls;
}

void Assembly::part_least_walls(std::uint32_t part, LeastWalls& walls,
                                const LeastWallOptions& options) const {
  detail::ask_part_walls(state(), WallsOf::part, part, walls, options);
}

Pending Assembly::part_least_walls_async(std::uint32_t part, LeastWalls& walls,
                                         const LeastWallOptions& options) const {
  return detail::ask_part_walls_later(state(), WallsOf::part, part, walls, options);
}

LeastWalls Assembly::instance_least_walls(std::uint32_t instance,
                                          const LeastWallOptions& options) const {
  LeastWalls walls;
  instance_least_walls(instance, walls, options);
  return walls;
}

void Assembly::instance_least_walls(std::uint32_t instance, LeastWalls& walls,
                                    const LeastWallOptions& options) const {
  detail::ask_part_walls(state(), WallsOf::instance, instance, walls, options);
}

Pending Assembly::instance_least_walls_async(std::uint32_t instance, LeastWalls& walls,
                                             const LeastWallOptions& options) const {
  return detail::ask_part_walls_later(state(), WallsOf::instance, instance, walls, options);
}

}  // namespace kerf
