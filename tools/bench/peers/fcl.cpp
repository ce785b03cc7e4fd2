// FCL's rows. One pair of meshes runs on one core, since FCL has no other way; the pairs of an
// assembly run on all.

#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <memory>
#include <numeric>

#include "bench/collision_scenes.hpp"
#include "bench/peers/fcl_model.hpp"
#include "bench/peers/peers.hpp"
#include "bench/peers/threads.hpp"
#include "bench/ray_scenes.hpp"

namespace kerf::bench {
namespace {

std::shared_ptr<FclModel> fcl_mesh(const workloads::IndexedMesh& mesh) {
  return fcl_model(mesh.vertices, mesh.triangles);
}

std::size_t fcl_crossing_pairs(const FclModel& model) {
  const fcl::CollisionRequestd every_pair(std::numeric_limits<std::size_t>::max());
  fcl::CollisionResultd result;
  return fcl::collide(&model, fcl_pose(identity_pose), &model, fcl_pose(crossing_pose()),
                      every_pair, result);
}

void fcl_crossing(Bench& bench) {
  Lazy<workloads::IndexedMesh> torus([&] { return scatter_mesh(bench.scale()); });
  bench.row("pairs", [&](Row& row) {
    const auto model = fcl_mesh(*torus);
    std::size_t pairs = 0;
    row.on_one_thread();
    row.time([&] { pairs = fcl_crossing_pairs(*model); });
    row.answer("pairs", static_cast<double>(pairs));
  });
  bench.row("build-and-pairs", [&](Row& row) {
    const workloads::IndexedMesh& mesh = *torus;
    std::size_t pairs = 0;
    row.on_one_thread();
    row.time([&] { pairs = fcl_crossing_pairs(*fcl_mesh(mesh)); });
    row.answer("pairs", static_cast<double>(pairs));
  });
}

void fcl_clearance(Bench& bench) {
  Lazy<std::shared_ptr<FclModel>> model([&] { return fcl_mesh(scatter_mesh(bench.scale())); });
  const auto time_distance = [&](Row& row, const Pose& pose) {
    const FclModel* both = model->get();
    const fcl::DistanceRequestd with_points(true);
    double distance = 0;
    row.on_one_thread();
    row.time([&] {
      fcl::DistanceResultd result;
      distance =
          fcl::distance(both, fcl_pose(identity_pose), both, fcl_pose(pose), with_points, result);
    });
    row.answer("distance", distance);
  };
  bench.row("apart", [&](Row& row) { time_distance(row, apart_pose()); });
  bench.row("linked", [&](Row& row) { time_distance(row, linked_pose()); });
}

// An instance whose box is wider by half the clearance, so that the broad phase finds near pairs.
class FclInstance : public fcl::CollisionObjectd {
 public:
  FclInstance(const std::shared_ptr<FclModel>& part, const Pose& pose)
      : fcl::CollisionObjectd(part, fcl_pose(pose)) {
    aabb.expand(fcl::Vector3d::Constant(plant_clearance / 2));
  }
};

using FclPair = std::array<const fcl::CollisionObjectd*, 2>;

std::vector<double> fcl_gaps(const fcl::DynamicAABBTreeCollisionManagerd& tree) {
  std::vector<FclPair> pairs;
  tree.collide(&pairs, [](fcl::CollisionObjectd* a, fcl::CollisionObjectd* b, void* list) {
    static_cast<std::vector<FclPair>*>(list)->push_back({a, b});
    return false;
  });
  std::vector<double> gaps(pairs.size());
  for_each_block(pairs.size(), 64, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i)
      gaps[i] = fcl_gap(*pairs[i][0], *pairs[i][1], plant_clearance);
  });
  std::erase_if(gaps, [](double gap) { return gap >= plant_clearance; });
  return gaps;
}

// FCL knows surfaces alone, so it cannot tell an overlap from a touch, nor find a buried part.
void fcl_plant(Bench& bench) {
  bench.row("clash", [&](Row& row) {
    const workloads::Plant plant = crowded_plant(bench.scale());
    std::vector<std::shared_ptr<FclModel>> parts(plant.parts.size());
    std::ranges::transform(plant.parts, parts.begin(), fcl_mesh);
    std::deque<FclInstance> instances;
    std::vector<fcl::CollisionObjectd*> objects(plant.poses.size());
    for (std::size_t i = 0; i < objects.size(); ++i)
      objects[i] = &instances.emplace_back(parts[plant.part_of[i]], plant.poses[i]);
    fcl::DynamicAABBTreeCollisionManagerd tree;
    tree.registerObjects(objects);
    tree.setup();

    std::vector<double> gaps;
    row.time([&] { gaps = fcl_gaps(tree); });
    row.answer("meet", static_cast<double>(std::ranges::count(gaps, 0)));
    row.answer("within", static_cast<double>(gaps.size()));
    row.answer("distances", std::accumulate(gaps.begin(), gaps.end(), 0.0));
  });
}

}  // namespace

std::vector<Workload> fcl_workloads() {
  return {{"crossing", fcl_crossing, "FCL"},
          {"clearance", fcl_clearance, "FCL"},
          {"plant", fcl_plant, "FCL"}};
}

}  // namespace kerf::bench
