#include "assembly/instance_shape.hpp"

#include <algorithm>

namespace kerf::detail {
namespace {

template <class Number>
std::vector<std::array<Number, 4>> fetch_words(Call& call, const Buffer& from, std::size_t count) {
  std::vector<std::array<Number, 4>> words(count);
  copy_items(call, Access::view(from, Layout<Number>::scalar, count, 4), words);
  call.finish();
  return words;
}

void as_stretched_mesh(Call& call, const AssemblyState& assembly, std::uint32_t number,
                       const Pose& stretch, const std::function<void(MeshState&)>& work) {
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
  work(stretched);
}

}  // namespace

void with_instance_shape(Call& call, AssemblyState& assembly, std::uint32_t instance,
                         const std::function<void(MeshState&, const Pose& rigid)>& work) {
  const InstanceTable::Entry& entry = assembly.instances().at(instance);
  Pose rigid = entry.pose;
  const auto with_pose = [&](MeshState& mesh) { work(mesh, rigid); };
  const Pose stretch = stretch_of(entry.pose);
  if (stretches_nothing(stretch) || !assembly.parts().at(entry.part).can_be_found()) {
    return assembly.parts().as_mesh(call, entry.part, with_pose);
  }
  const Matrix3 back = linear_inverse(stretch);
  for (std::size_t k = 0; k < 3; ++k) {
    const Double3 column = pose_vector(entry.pose, {back[0][k], back[1][k], back[2][k]});
    for (std::size_t j = 0; j < 3; ++j) rigid[j][k] = column[j];
  }
  as_stretched_mesh(call, assembly, entry.part, stretch, with_pose);
}

}  // namespace kerf::detail
