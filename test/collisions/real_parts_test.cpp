// Parts as CAD programs write them, with long thin triangles, cracks and T-junctions.

#include <filesystem>

#include "collisions/exact_pairs.hpp"
#include "collisions/pair_checks.hpp"
#include "kerf/io/mesh_data.hpp"

namespace kerf::test::collisions {
namespace {

class RealPartCollisions : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    const auto path = std::filesystem::path(KERF_SHARED_DIR "/data") / GetParam();
    if (!exists(path)) GTEST_SKIP() << path << " is absent";
    const io::MeshData data = io::read_mesh(path);
    std::vector<Double3> points(data.vertices.size());
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] = {data.vertices(i, 0), data.vertices(i, 1), data.vertices(i, 2)};
    soup = rounded_soup(points);
    if (!data.soup) soup = workloads::soup({soup, data.triangles});
    for (std::size_t k = 0; k < 3; ++k) {
      const auto [low, high] = std::ranges::minmax(soup, {}, [&](const Float3& p) { return p[k]; });
      box.low[k] = low[k];
      box.high[k] = high[k];
      size = std::max(size, box.high[k] - box.low[k]);
    }
  }

  Soup soup;
  Box box{};
  double size = 0;
};

TEST_P(RealPartCollisions, HaveThePairsOfRationalArithmetic) {
  const Mesh mesh(context(), soup);
  EXPECT_TRUE(same_pairs(self_intersections(mesh), exact_own_pairs(soup), soup, soup));

  // The shift has few digits, so that the sums are exact in double.
  const double little = std::ldexp(1.0, std::ilogb(size) - 5);
  const Pose pose = shift_by({little, 3 * little, 0});
  const Soup moved = rounded_soup(in_world(pose, soup));
  const PairList wanted = exact_pairs(soup, moved);
  EXPECT_FALSE(wanted.empty());
  EXPECT_TRUE(same_pairs(intersections(mesh, identity_pose, mesh, pose), wanted, soup, moved));
}

TEST_P(RealPartCollisions, AreTwiceAsFarFromTheirMirrorImageAsFromTheMirror) {
  const auto image = [&](double gap) {
    return Placed{soup, nested(shift_by({0, 0, 2 * box.low[2] - gap}), scale_by({1, 1, -1}))};
  };
  const ClashOptions options{.clearance = size / 10};
  const double slack = 4e-6 * size;
  EXPECT_TRUE(clash_is(near_at({size / 20}), {soup}, image(size / 20), options, slack));
  EXPECT_TRUE(clash_is(touch_at(), {soup}, image(0), options, slack));
  EXPECT_TRUE(
      clash_is(overlap_of({size / 2000, size / 1000}), {soup}, image(-size / 1000), {}, slack));
}

INSTANTIATE_TEST_SUITE_P(Each, RealPartCollisions,
                         testing::Values("angle_block.STL", "box_with_sliver.stl", "manifold.obj"),
                         [](const auto& each) {
                           return std::filesystem::path(each.param).stem().string();
                         });

}  // namespace
}  // namespace kerf::test::collisions
