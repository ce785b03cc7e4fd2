#include "sections/subject.hpp"

#include <map>
#include <memory>
#include <span>

#include "solids/solid.hpp"

namespace kerf::detail {
namespace {

constexpr std::uint32_t unmasked = 0xFFFFFFFF;

Buffer upload_faces(Call& call, std::span<const std::int8_t> faces) {
  if (faces.empty()) return {};
  Buffer buffer = call.allocate(faces.size());
  upload(call, {{faces.data(), Scalar::uint8, faces.size(), 1, 1}, Scalar::uint8}, buffer);
  return buffer;
}

Pose about_origin(Pose pose, const Double3& origin) {
  const Double3 shift = pose_point(pose, origin);
  for (std::size_t k = 0; k < 3; ++k) pose[k][3] = shift[k];
  return pose;
}

}  // namespace

SectionSubject subject_of(Call& call, MeshState& mesh, std::uint32_t mask,
                          const SortedPlanes& planes) {
  SectionSubject subject{.doubles = mesh.precision() == Precision::float64};
  const Bounds bounds = mesh.bounds();
  if (!(bounds.low[0] <= bounds.high[0])) return subject;
  const SurfaceFacts facts = mesh.facts();
  Hull hull = Hull::of_box(bounds, coordinate_axes);
  hull.centre = plus3(hull.centre, facts.origin);
  hull.margin = 0x1p-20 * bounds.reach() + 0x1p-44 * sum_of_sizes3(facts.origin);
  if (!planes.may_cut(hull)) return subject;
  const std::vector<std::int8_t>& faces = outward_faces(call, mesh, mask);
  subject.shapes.push_back({.pose = about_origin(identity_pose, mesh.coordinates({}).origin),
                            .hull = hull,
                            .triangle_count = static_cast<std::uint32_t>(facts.triangle_count),
                            .was_rounded = facts.was_rounded,
                            .faces = faces.empty() ? miss : 0});
  subject.for_each_store = [&call, &mesh, &faces, mask](const SectionSubject::StoreWork& work) {
    mesh.for_each_view(call, mask, [&](const MeshView& view) {
      const Buffer own = upload_faces(
          call, faces.empty()
                    ? std::span(faces)
                    : std::span(faces).subspan(view.first_triangle, view.triangle_count()));
      TriangleStore store{{view.tree.triangles()}};
      view.tree.add_vertices(store.arguments);
      store.arguments.insert(store.arguments.end(),
                             {view.tree.masks(), mask, own, view.first_triangle});
      if (mesh.scratch_memory() == Memory::host) store.piece_triangles = view.triangle_count();
      work(store);
    });
  };
  subject.bodies = [&call, &mesh, mask](const PlacedShape&) -> const std::vector<std::uint32_t>& {
    return find_bodies(call, mesh, mask);
  };
  return subject;
}

SectionSubject subject_of(Call& call, AssemblyState& assembly, std::uint32_t mask,
                          const SortedPlanes& planes) {
  const PartStore& parts = assembly.parts();
  std::vector<std::int8_t> all_faces;
  std::map<std::uint32_t, std::uint32_t> face_starts;
  const auto faces_of = [&](std::uint32_t part) {
    const auto [at, is_new] = face_starts.emplace(part, miss);
    if (!is_new) return at->second;
    const auto& faces = parts.at(part).mesh->solidity(unmasked).faces;
    if (!faces) {
      const ProgressScope scope(call.advance(), 0.3 / static_cast<double>(parts.count()));
      parts.as_mesh(call, part, [&](MeshState& mesh) { outward_faces(call, mesh, unmasked); });
    }
    if (!faces || faces->once.empty()) return miss;
    at->second = static_cast<std::uint32_t>(all_faces.size());
    all_faces.insert(all_faces.end(), faces->once.begin(), faces->once.end());
    return at->second;
  };

  SectionSubject subject;
  const InstanceTable& instances = assembly.instances();
  for (std::uint32_t index = 0; index < instances.entries().size(); ++index) {
    const InstanceTable::Entry& entry = instances.entries()[index];
    const Part* part = instances.findable_part(index);
    if (part == nullptr || (entry.mask & mask) == 0) continue;
    const Hull hull = part->hull_at(entry.pose);
    if (!planes.may_cut(hull)) continue;
    const SurfaceFacts facts = part->mesh->facts();
    subject.shapes.push_back({about_origin(entry.pose, part->origin), hull, entry.number,
                              entry.part, static_cast<std::uint32_t>(facts.triangle_count),
                              facts.was_rounded, part->place(), faces_of(entry.part)});
  }
  const auto faces = std::make_shared<Buffer>(upload_faces(call, all_faces));
  subject.for_each_store = [&parts, faces](const SectionSubject::StoreWork& work) {
    const Buffer no_masks;
    work({{parts.triangles(), parts.vertices(), no_masks, unmasked, *faces, 0U}});
  };
  subject.bodies = [&call, &parts](const PlacedShape& shape) -> const std::vector<std::uint32_t>& {
    MeshState& kept = *parts.at(shape.part).mesh;
    if (!kept.solidity(unmasked).bodies) {
      parts.as_mesh(call, shape.part, [&](MeshState& mesh) { find_bodies(call, mesh, unmasked); });
    }
    return find_bodies(call, kept, unmasked);
  };
  return subject;
}

}  // namespace kerf::detail
