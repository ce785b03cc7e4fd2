#include "assembly/part_store.hpp"

#include <utility>

#include "arrays/local_origin.hpp"
#include "runtime/fail.hpp"
#include "tree/wide_builder.hpp"

namespace kerf::detail {
namespace {

// A ray in a part's frame starts within 16 reaches, or is moved up. Rounding it and its hit's t
// then moves the hit by less than this share of the reach. See cl/assembly/part_ray.h.
constexpr double hull_padding = 0x1p-13;

Bounds widened(Bounds box, double by) {
  return {plus3(box.low, {by, by, by}, -1), plus3(box.high, {by, by, by})};
}

// The box of the root of these oriented nodes, if it is much smaller than the `aligned` one.
std::optional<Hull> oriented_hull(Call& call, const Buffer& nodes, const Bounds& aligned) {
  if (!nodes) return {};
  // See cl/tree/oriented_node.h.
  const auto root = call.read<std::array<float, 20>>(nodes);
  const Double3 x{root[0], root[1], root[2]};
  const Double3 y{root[4], root[5], root[6]};
  const Double3 start{root[3], root[7], root[11]};
  const Double3 sides = scaled3(255, {root[8], root[9], root[10]});
  const double slack = root[19];
  const Double3 plain = plus3(aligned.high, aligned.low, -1);
  const auto area = [](const Double3& s) { return s[0] * (s[1] + s[2]) + s[1] * s[2]; };
  if (!std::isfinite(slack) || !(area(sides) < 0.75 * area(plain))) return {};
  return Hull::of_box(
      widened({start, plus3(start, sides)}, 3 * slack + hull_padding * aligned.reach()),
      {x, y, cross3(x, y)});
}

// A part too small to keep oriented nodes may still be a tilted beam, which the tree over the
// instances must know.
Hull hull_of_part(Call& call, const TriangleTree& tree, const Bounds& bounds) {
  const Buffer tried =
      tree.triangle_count() < fewest_oriented_triangles ? tree.try_oriented(call) : Buffer();
  return oriented_hull(call, tried ? tried : tree.oriented_nodes(), bounds)
      .value_or(Hull::of_box(widened(bounds, hull_padding * bounds.reach()), coordinate_axes));
}

}  // namespace

PartPlace Part::place() const {
  return {(oriented ? oriented : nodes).place(), triangles.place(), vertices.place(),
          oriented ? 1U : 0U};
}

// The margin is for the rounding of a point that is posed in floats, and of the instance's origin.
Hull Part::hull_at(const Pose& pose) const {
  Hull posed = Hull{plus3(origin, hull.centre), hull.halves}.posed(pose);
  double stretch = 0;
  for (std::size_t k = 0; k < 3; ++k) stretch += sum_of_sizes3(pose_column(pose, k));
  posed.margin = stretch * (0x1p-20 * bounds.reach() + 0x1p-44 * sum_of_sizes3(origin)) +
                 0x1p-44 * sum_of_sizes3(posed.centre);
  return posed;
}

std::unique_ptr<Part> PartStore::build(Call& call, std::unique_ptr<MeshState> mesh) {
  auto part = std::make_unique<Part>(Part{std::move(mesh)});
  const TriangleTree& tree = part->mesh->tree();
  part->origin = part->mesh->facts().origin;
  part->nodes = nodes_.store(call, tree.nodes(), tree.node_count() * node_bytes);
  if (tree.oriented_nodes()) {
    part->oriented =
        nodes_.store(call, tree.oriented_nodes(), tree.node_count() * oriented_node_bytes);
  }
  if (tree.triangle_count() != 0) {
    part->triangles =
        triangles_.store(call, tree.triangles(), tree.triangle_count() * Arena::word_bytes);
    part->vertices =
        vertices_.store(call, tree.vertices(), tree.stored_vertex_count() * Arena::word_bytes);
  }
  part->bounds = tree.bounds();
  if (part->can_be_found()) part->hull = hull_of_part(call, tree, part->bounds);
  part->mesh->replace_buffers({});
  call.finish();
  return part;
}

std::uint32_t PartStore::add(Call& call, const std::shared_ptr<Runtime>& runtime,
                             const View& vertices, const std::optional<View>& triangles) {
  const auto build_about = [&](const std::optional<Double3>& origin) {
    return build(call, std::make_unique<MeshState>(call, runtime, vertices, triangles, origin));
  };
  std::unique_ptr<Part> part = build_about({});
  // A mesh leaves floats where they are. Queries are rounded into a part's frame, so a part that
  // was drawn far from zero gets an origin nearby, which floats are moved to exactly.
  if (part->origin == Double3{} && part->bounds.reach() > 16 * part->bounds.size()) {
    const Double3 origin = rounded_centre(std::exchange(part, nullptr)->bounds);
    part = build_about(origin);
  }
  parts_.push_back(std::move(part));
  wide_ = {};
  ++count_;
  if (parts_.back()->oriented) ++oriented_count_;
  return static_cast<std::uint32_t>(parts_.size() - 1);
}

void PartStore::remove(std::uint32_t number) {
  const Part& part = at(number);
  if (part.oriented) --oriented_count_;
  if (part.skin && part.skin->oriented) --oriented_count_;
  parts_[number].reset();
  wide_ = {};
  --count_;
}

const Buffer& PartStore::wide(Call& call, std::uint64_t rays) {
  return wide_.for_rays(call, rays, triangles().size() / Arena::word_bytes, [&] {
    WideBuilder builder(call.choices().wide_lanes, parts_.size());
    for (std::size_t number = 0; number < parts_.size(); ++number) {
      const Part* part = parts_[number].get();
      if (part == nullptr || !part->can_be_found()) continue;
      const PartPlace place = part->place();
      builder.add(number,
                  {(part->oriented ? part->oriented : part->nodes).read<std::uint32_t>(call),
                   place.oriented != 0, false, place.triangles, place.vertices});
    }
    return builder.finish(call, triangles(), vertices());
  });
}

void PartStore::set_skin(Call& call, const std::shared_ptr<Runtime>& runtime, std::uint32_t number,
                         const View& soup, bool has_sheets) {
  Part& part = *parts_[number];
  if (!soup.empty()) {
    part.skin =
        build(call, std::make_unique<MeshState>(call, runtime, soup, std::nullopt, Double3{}));
    if (part.skin->oriented) ++oriented_count_;
  }
  part.has_sheets = has_sheets;
  part.skin_was_sought = true;
}

const Part& PartStore::at(std::uint32_t number) const {
  const Part* part = find(number);
  if (part != nullptr) return *part;
  if (number < parts_.size()) refuse("part {} was removed", number);
  refuse("there is no part {}: {} have been added", number, parts_.size());
}

void PartStore::as_mesh(Call& call, std::uint32_t number,
                        const std::function<void(MeshState&)>& work) const {
  const Part& part = at(number);
  part.mesh->replace_buffers({part.nodes.copy(call), part.oriented.copy(call),
                              part.triangles.copy(call), part.vertices.copy(call)});
  try {
    work(*part.mesh);
  } catch (...) {
    part.mesh->replace_buffers({});
    throw;
  }
  part.mesh->replace_buffers({});
}

}  // namespace kerf::detail
