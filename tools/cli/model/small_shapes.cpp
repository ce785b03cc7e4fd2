// join_small_shapes() and join_many_bodies(). A joined mesh has the precision of its whole size, so
// the bodies are cut into clusters, always the one first that is largest beside its smallest body.

#include <map>
#include <utility>

#include "model/bodies.hpp"

namespace kerf::cli {
namespace {

/// A shape is small if all its bodies together have no more triangles.
constexpr std::uint64_t most_small_triangles = 2048;

/// So many small shapes are left as they are, and more are joined into at most so many.
constexpr std::size_t most_small_shapes = 256;

/// A cluster of up to this many times the size of its smallest body is not cut.
constexpr double tight_spread = 16;

struct SmallBody {
  std::uint32_t number = 0;
  Box box;
};

using Cluster = std::vector<SmallBody>;

double spread_of(const Cluster& cluster) {
  Box all;
  double smallest = HUGE_VAL;
  for (const SmallBody& body : cluster) {
    all.add(body.box);
    if (body.box.size() > 0) smallest = std::min(smallest, body.box.size());
  }
  return std::isfinite(smallest) ? all.size() / smallest : 0;
}

/// Takes out the bodies that are nearly as large as the cluster, or else those of its upper half.
Cluster cut_cluster(Cluster& cluster) {
  Box all;
  Box centres;
  for (const SmallBody& body : cluster) {
    all.add(body.box);
    centres.add(body.box.centre());
  }
  auto cut = std::partition(cluster.begin(), cluster.end(), [&all](const SmallBody& body) {
    return body.box.size() < all.size() / 2;
  });
  if (cut == cluster.end()) {
    const std::size_t axis = centres.longest_axis();
    cut = std::partition(cluster.begin(), cluster.end(), [&](const SmallBody& body) {
      return body.box.centre()[axis] <= centres.centre()[axis];
    });
  }
  Cluster taken(cut, cluster.end());
  cluster.erase(cut, cluster.end());
  return taken;
}

/// Empty if there are few small shapes.
Cluster small_bodies(const Model& model, const Bodies& bodies) {
  std::vector<std::uint64_t> triangles(bodies.shapes.size());
  for (const Body& body : bodies.list) triangles[body.shape] += model.triangle_count(body.members);
  const auto is_small = [](std::uint64_t count) { return count <= most_small_triangles; };
  const auto count = std::count_if(triangles.begin(), triangles.end(), is_small);
  if (static_cast<std::size_t>(count) <= most_small_shapes) return {};
  Cluster found;
  for (std::uint32_t i = 0; i < bodies.list.size(); ++i) {
    if (!is_small(triangles[bodies.list[i].shape])) continue;
    Box box;
    for (const std::uint32_t instance : bodies.list[i].members) box.add(model.box(instance));
    if (box.finite()) found.push_back({i, box});
  }
  return found;
}

void join_clusters(const Model& model, Bodies& bodies, Cluster all) {
  if (all.empty()) return;
  std::multimap<double, Cluster> clusters;
  const double spread = spread_of(all);
  clusters.emplace(spread, std::move(all));
  while (clusters.size() < most_small_shapes && clusters.rbegin()->first > tight_spread) {
    Cluster rest = std::move(clusters.extract(std::prev(clusters.end())).mapped());
    Cluster taken = cut_cluster(rest);
    const bool divided = !rest.empty() && !taken.empty();
    for (Cluster* half : {&rest, &taken}) {
      const double left = divided ? spread_of(*half) : 0;
      if (!half->empty()) clusters.emplace(left, std::move(*half));
    }
  }

  for (const auto& entry : clusters) {
    if (entry.second.size() == 1) continue;
    Members members;
    for (const SmallBody& body : entry.second) {
      const Members own = std::exchange(bodies.list[body.number].members, {});
      members.insert(members.end(), own.begin(), own.end());
    }
    std::sort(members.begin(), members.end());
    bodies.add(model, std::move(members));
  }
  std::erase_if(bodies.list, [](const Body& body) { return body.members.empty(); });
  bodies.tidy();
}

}  // namespace

void join_small_shapes(const Model& model, Bodies& bodies) {
  join_clusters(model, bodies, small_bodies(model, bodies));
}

void join_many_bodies(const Model& model, Bodies& bodies) {
  constexpr std::uint64_t most_joined_triangles = 1U << 24;
  if (bodies.list.size() <= most_small_shapes || !model.flattens_within(most_joined_triangles)) {
    return join_small_shapes(model, bodies);
  }
  const std::vector<Box> boxes = bodies.boxes(model);
  Cluster all;
  for (std::uint32_t i = 0; i < boxes.size(); ++i) {
    if (boxes[i].finite()) all.push_back({i, boxes[i]});
  }
  join_clusters(model, bodies, std::move(all));
}

}  // namespace kerf::cli
