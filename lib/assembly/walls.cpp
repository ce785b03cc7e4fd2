// The thickness of an Assembly's parts and instances.

#include <algorithm>

#include "arrays/async.hpp"
#include "assembly/assembly_state.hpp"
#include "kerf/assembly.hpp"
#include "thickness/thickness.hpp"

namespace kerf {
namespace detail {
namespace {

template <class Number>
std::vector<std::array<Number, 4>> fetch_words(Call& call, const Buffer& from, std::size_t count) {
  std::vector<std::array<Number, 4>> words(count);
  copy_items(call, Access::view(from, Layout<Number>::scalar, count, 4), words);
  call.finish();
  return words;
}

void measure_stretched(Call& call, const AssemblyState& assembly, std::uint32_t number,
                       const Pose& stretch, Walls& walls, const ThicknessOptions& options) {
  const Part& part = assembly.parts().at(number);
  std::vector<Double3> vertices;
  std::vector<Triangle> triangles(part.mesh->facts().triangle_count);
  assembly.parts().as_mesh(call, number, [&](MeshState& mesh) {
    const TriangleTree& tree = mesh.tree();
    for (const auto& v : fetch_words<float>(call, tree.vertices(), tree.stored_vertex_count())) {
      vertices.push_back(pose_vector(stretch, plus3(part.origin, {v[0], v[1], v[2]})));
    }
    for (const auto& t : fetch_words<std::uint32_t>(call, tree.triangles(), triangles.size())) {
      triangles[t[3]] = {t[0], t[1], t[2]};
    }
  });
  EarlierRounding earlier = part.mesh->facts().earlier_rounding;
  const double scale = std::max({stretch[0][0], stretch[1][1], stretch[2][2]});
  earlier.least_place *= scale;
  earlier.most_place *= scale;
  MeshState stretched(call, assembly.runtime, vertices, View(triangles),
                      pose_vector(stretch, part.origin), earlier);
  measure_walls(call, stretched, walls, options);
}

enum class WallsOf { part, instance };

void ask_part_walls(AssemblyState& assembly, WallsOf what, std::uint32_t number, Walls& walls,
                    const ThicknessOptions& options) {
  assembly.run_query("thickness", [&](Call& call) {
    std::uint32_t part = number;
    if (what == WallsOf::instance) {
      const InstanceTable::Entry& entry = assembly.instances().at(number);
      const Pose stretch = stretch_of(entry.pose);
      part = entry.part;
      if (!stretches_nothing(stretch) && assembly.parts().at(part).can_be_found()) {
        return measure_stretched(call, assembly, part, stretch, walls, options);
      }
    }
    assembly.parts().as_mesh(call, part,
                             [&](MeshState& mesh) { measure_walls(call, mesh, walls, options); });
  });
}

Pending ask_part_walls_later(AssemblyState& assembly, WallsOf what, std::uint32_t number,
                             Walls& walls, const ThicknessOptions& options) {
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

}  // namespace kerf
