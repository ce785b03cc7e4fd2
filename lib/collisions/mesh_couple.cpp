#include "collisions/mesh_couple.hpp"

#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

Store store_of(const MeshView& view, std::uint32_t mask) {
  const TriangleTree& tree = view.tree;
  return {view.oriented() ? tree.oriented_nodes() : tree.nodes(), tree.triangles(),
          tree.keeps_doubles() ? tree.doubles() : tree.vertices(), tree.masks(), mask};
}

PosedMember member_of(const PosedMesh& posed, const MeshView& view) {
  PosedMember member = posed.member();
  member.member.oriented = view.oriented() ? 1 : 0;
  return member;
}

}  // namespace

PosedMember PosedMesh::member() const {
  const std::uint16_t doubles = mesh->precision() == Precision::float64 ? 1 : 0;
  return {{.doubles = doubles}, pose, mesh->facts().origin};
}

MeshCouple::MeshCouple(const Mesh& first, const Pose& pose_a, std::uint32_t mask_a,
                       const Mesh& second, const Pose& pose_b, std::uint32_t mask_b)
    : a{&mesh_of(Access::state(first)), pose_a, mask_a},
      b{&mesh_of(Access::state(second)), pose_b, mask_b} {
  const DefaultFloats floats;
  if (a.mesh->runtime != b.mesh->runtime) refuse("the two meshes belong to different contexts");
  if (const char* fault = pose_fault(pose_a)) refuse("the pose of the first mesh {}", fault);
  if (const char* fault = pose_fault(pose_b)) refuse("the pose of the second mesh {}", fault);
}

MeshCouple::MeshCouple(const Mesh& mesh, std::uint32_t mask_a, std::uint32_t mask_b)
    : MeshCouple(mesh, identity_pose, mask_a, mesh, identity_pose, mask_b) {
  within = true;
}

void MeshCouple::run_query(std::string_view operation,
                           const std::function<void(Call&)>& work) const {
  a.mesh->run_query_with(*b.mesh, operation, work);
}

void MeshCouple::for_each(Call& call, const std::function<bool(const ViewCouple&)>& work) const {
  const std::size_t count = b.mesh->facts().triangle_count;
  if (a.mesh->facts().triangle_count == 0 || count == 0 || a.mask == 0 || b.mask == 0) return;
  bool goes_on = true;
  const auto search = [&](const MeshView& first, const MeshView& second, Sides sides) {
    const CoupleRecord record(member_of(a, first), member_of(b, second));
    Front front(call, store_of(first, a.mask), store_of(second, b.mask), {&record, 1},
                std::uint64_t{first.triangle_count()} + second.triangle_count());
    goes_on = work({front, sides, first.first_triangle, second.first_triangle});
  };
  a.mesh->for_each_half_view(call, 0, goes_on, [&](const MeshView& first) {
    const std::size_t end = std::size_t{first.first_triangle} + first.triangle_count();
    if (within) {
      const ProgressScope scope(call.advance(), end == count ? 1 : 0.3);
      search(first, first, Sides::one_mesh);
      if (end == count) return;
    }
    b.mesh->for_each_half_view(call, within ? end : 0, goes_on, [&](const MeshView& second) {
      search(first, second, within ? Sides::pieces : Sides::two_meshes);
    });
  });
}

}  // namespace kerf::detail
