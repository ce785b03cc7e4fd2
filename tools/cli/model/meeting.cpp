#include "model/meeting.hpp"

#include <tuple>
#include <utility>

#include "kerf/collisions.hpp"
#include "model/box_tree.hpp"

namespace kerf::cli {
namespace {

/// Calls `found(i, j)` for the bodies whose boxes touch, until it returns true. Returns whether it
/// did.
template <class Found>
bool find_touching_bodies(const BodyMeshes& a, const BodyMeshes& b, const Found& found) {
  const BoxTree tree(b.boxes());
  double reach = 0;
  for (std::uint32_t i = 0; i < a.list().size() && reach == 0; ++i) {
    tree.visit_near(a.boxes()[i], reach, [&](std::uint32_t j) { reach = found(i, j) ? -1 : 0; });
  }
  return reach != 0;
}

ModelPairs pairs_between(const BodyMeshes& a, std::uint32_t i, const BodyMeshes& b,
                         std::uint32_t j) {
  const TrianglePairs found = intersections(a.mesh(i), a.pose(i), b.mesh(j), b.pose(j));
  ModelPairs pairs(found.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    pairs[k] = {a.number(i, found.a[k]), b.number(j, found.b[k])};
  }
  return pairs;
}

/// Between two bodies of one model, as in its flattened file, a common edge or vertex is no
/// intersection. So the triangles that meet are made one mesh, and that is asked.
ModelPairs self_pairs_between(const Context& context, const BodyMeshes& bodies, std::uint32_t i,
                              std::uint32_t j) {
  const ModelPairs meeting = pairs_between(bodies, i, bodies, j);
  if (meeting.empty()) return {};
  std::vector<std::pair<std::int64_t, bool>> triangles;  // With whether it is of the second body.
  for (const auto& [a, b] : meeting) triangles.insert(triangles.end(), {{a, false}, {b, true}});
  std::sort(triangles.begin(), triangles.end());
  triangles.erase(std::unique(triangles.begin(), triangles.end()), triangles.end());

  const Model& model = bodies.model();
  std::vector<Double3> soup;
  for (const auto& [number, of_second] : triangles) {
    const std::uint32_t instance = model.instance_of(number);
    const Corners corners = model.corners(instance, number - model.first_triangle(instance));
    soup.insert(soup.end(), {corners.a, corners.b, corners.c});
  }
  const TrianglePairs found = self_intersections(Mesh(context, soup, model.options()));
  ModelPairs pairs;
  for (std::size_t k = 0; k < found.size(); ++k) {
    const auto& one = triangles[found.a[k]];
    const auto& other = triangles[found.b[k]];
    if (one.second != other.second) pairs.push_back({one.first, other.first});
  }
  return pairs;
}

void append_pairs(ModelPairs& all, ModelPairs more) {
  if (all.empty()) {
    all = std::move(more);
  } else {
    all.insert(all.end(), more.begin(), more.end());
  }
}

ModelPairs in_order(ModelPairs pairs) {
  if (!std::is_sorted(pairs.begin(), pairs.end())) std::sort(pairs.begin(), pairs.end());
  return pairs;
}

/// Triangles that meet go before a solid that is only buried.
auto clearance_rank(const ModelClearance& found) {
  return std::tuple(found.distance, found.triangles[0] < 0 || found.triangles[1] < 0,
                    found.triangles);
}

}  // namespace

ModelPairs model_intersections(const BodyMeshes& a, const BodyMeshes& b) {
  ModelPairs pairs;
  find_touching_bodies(a, b, [&](std::uint32_t i, std::uint32_t j) {
    append_pairs(pairs, pairs_between(a, i, b, j));
    return false;
  });
  return in_order(std::move(pairs));
}

bool models_intersect(const BodyMeshes& a, const BodyMeshes& b) {
  return find_touching_bodies(a, b, [&](std::uint32_t i, std::uint32_t j) {
    return intersects(a.mesh(i), a.pose(i), b.mesh(j), b.pose(j));
  });
}

ModelPairs model_self_intersections(const Context& context, const BodyMeshes& bodies) {
  std::vector<TrianglePairs> of_shapes;
  for (const Mesh& mesh : bodies.meshes()) of_shapes.push_back(self_intersections(mesh));
  ModelPairs pairs;
  for (std::uint32_t i = 0; i < bodies.list().size(); ++i) {
    const TrianglePairs& own = of_shapes[bodies.list()[i].shape];
    for (std::size_t k = 0; k < own.size(); ++k) {
      pairs.push_back({bodies.number(i, own.a[k]), bodies.number(i, own.b[k])});
    }
  }
  find_touching_bodies(bodies, bodies, [&](std::uint32_t i, std::uint32_t j) {
    if (i < j) append_pairs(pairs, self_pairs_between(context, bodies, i, j));
    return false;
  });
  return in_order(std::move(pairs));
}

bool model_intersects_itself(const Context& context, const BodyMeshes& bodies) {
  for (const Mesh& mesh : bodies.meshes()) {
    if (intersects_itself(mesh)) return true;
  }
  return find_touching_bodies(bodies, bodies, [&](std::uint32_t i, std::uint32_t j) {
    return i < j && !self_pairs_between(context, bodies, i, j).empty();
  });
}

ModelClearance model_clearance(const BodyMeshes& a, const BodyMeshes& b, double max_distance) {
  // The bodies whose boxes are nearest go first, so that most others need no query.
  const BoxTree tree(b.boxes());
  std::vector<std::pair<double, std::uint32_t>> order;
  for (std::uint32_t i = 0; i < a.list().size(); ++i) {
    const Box& box = a.boxes()[i];
    double gap = HUGE_VAL;
    tree.visit_near(box, gap, [&](std::uint32_t j) { gap = box.gap_to(b.boxes()[j]); });
    order.emplace_back(gap, i);
  }
  std::sort(order.begin(), order.end());

  ModelClearance best;
  double reach = max_distance;
  for (const auto& entry : order) {
    const std::uint32_t i = entry.second;
    const ModelClearance best_possible = {0, {a.number(i, 0), 0}};
    if (clearance_rank(best) < clearance_rank(best_possible)) continue;
    tree.visit_near(a.boxes()[i], reach, [&](std::uint32_t j) {
      const Clearance own =
          clearance(a.mesh(i), a.pose(i), b.mesh(j), b.pose(j), {.max_distance = reach});
      if (!own) return;
      const ModelClearance found = {own.distance,
                                    {a.number(i, own.triangle_a), b.number(j, own.triangle_b)},
                                    own.point_a,
                                    own.point_b};
      if (clearance_rank(found) < clearance_rank(best)) best = found;
      reach = best.distance;
    });
  }
  return best;
}

}  // namespace kerf::cli
