// Inputs that lie in the results of the same query.

#include "bench/workloads.hpp"
#include "kerf/kerf.hpp"
#include "support/context.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

class Aliasing : public testing::TestWithParam<Memory> {};

TEST_P(Aliasing, RaysRefuseAnyPartOfTheirResults) {
  const Mesh mesh(context(), sheets(3));
  const Rays rays(8, ray_down(0.7F, 0.1F, 9));
  const View four = View(rays).slice(0, 4);
  HitLists lists(context(), GetParam());
  mesh.all_hits(rays, lists);
  Hits& hits = lists.hits;
  const std::vector<std::uint32_t> before = hits.triangle.to_vector();
  for (const std::size_t first : {0U, 1U, 20U}) {
    const RayOptions options{.ignore = View(hits.triangle).slice(first, 4)};
    EXPECT_TRUE(refused("own results", [&] { mesh.closest_hits(four, hits, options); }));
    EXPECT_TRUE(refused("own results", [&] { mesh.all_hits_async(four, lists, options).wait(); }));
  }
  const RayOptions offsets{.ignore = View(lists.offsets).slice(2, 4)};
  EXPECT_TRUE(refused("own results", [&] { mesh.touched_hits(four, lists, offsets); }));
  if (GetParam() != Memory::device) {
    const View points(hits.point[2].data(), 4, 6, 6 * sizeof(double));
    EXPECT_TRUE(refused("the rays are", [&] { mesh.closest_hits(points, hits); }));
  }
  EXPECT_EQ(hits.triangle.to_vector(), before);

  Hits other(context(), GetParam());
  mesh.closest_hits(four, other, {.ignore = View(hits.triangle).slice(3, 4)});
  EXPECT_EQ(other.t.to_vector(), (std::vector<float>{8, 7, 7, 8}));
}

TEST_P(Aliasing, ClosestPointsMayBeProjectedAgain) {
  ContextOptions chunked = options();
  chunked.memory_limit = 256 << 10;
  const Context small(chunked);
  const Mesh torus(small, workloads::torus_soup(12, 6));
  const Mesh plates(small, sheets(2));
  ClosestPoints closest(small, GetParam());
  torus.closest_points(workloads::box_points(6, 2000), closest);
  // From the second point on, so that each answer lands on a point that is still to be read.
  const ClosestPoints wanted = plates.closest_points(View(closest.point).slice(1, 1999));
  plates.closest_points(View(closest.point).slice(1, 1999), closest);
  EXPECT_EQ(closest.point.to_vector(), wanted.point.to_vector());
  EXPECT_EQ(closest.distance.to_vector(), wanted.distance.to_vector());
}

TEST_P(Aliasing, NeighborsMayTakeTheirLastDistancesAsRadii) {
  const PointSet set(context(), workloads::uniform_points_3d(200));
  NeighborLists lists(context(), GetParam());
  set.nearest(itself, 5, lists);
  const View radii = View(lists.neighbors.distance).slice(700, 200);
  const NeighborLists wanted = set.within(itself, radii);
  std::vector<std::uint32_t> found;
  set.within_in_batches(itself, radii, lists,
                        [&](std::size_t, const NeighborLists& batch) {
                          append(found, batch.neighbors.point.to_vector());
                        },
                        {.batch_size = 2000});
  EXPECT_EQ(found, wanted.neighbors.point.to_vector());
}

// There are more corners than vertices, so the normals' storage is given up as they are read.
TEST_P(Aliasing, FramesMayTakeTheirLastNormals) {
  const workloads::IndexedMesh torus = workloads::torus(12, 6);
  const Topology topology(context(),
                          {.positions = torus.vertices, .triangles = View(torus.triangles)});
  Frames frames(context(), GetParam());
  topology.vertex_frames(torus.vertices, frames);
  const SmoothOptions given{.vertex_normals = frames.normal};
  const Frames wanted = topology.corner_frames(torus.vertices, given);
  topology.corner_frames(torus.vertices, frames, given);
  EXPECT_EQ(frames.normal.to_vector(), wanted.normal.to_vector());

  const Frames of_normals = triangle_frames(context(), frames.normal);
  triangle_frames(context(), FrameInput{frames.normal}, frames);
  EXPECT_EQ(frames.normal.to_vector(), of_normals.normal.to_vector());
}

INSTANTIATE_TEST_SUITE_P(In, Aliasing,
                         testing::Values(Memory::host, Memory::pinned, Memory::device));

}  // namespace
}  // namespace kerf::test
