#include <cmath>

#include "formats.hpp"

namespace kerf::test {
namespace {

/// The cube as a soup, with each corner moved at random by up to `noise` along each axis.
io::MeshData shaken_cube(double noise, double offset) {
  const io::MeshData cube = mesh_in("a.obj", cube_obj);
  std::mt19937 random(1);
  std::vector<double> coordinates;
  for (const Triangle& triangle : cube.triangles) {
    for (std::size_t i = 0; i < 9; ++i) {
      const double shift = std::uniform_real_distribution(-noise, noise)(random);
      coordinates.push_back(cube.vertices(triangle[i / 3], i % 3) + offset + shift);
    }
  }
  return {io::Rows(coordinates, 3), true};
}

TEST(Weld, ClosesCracksWhereverTheyLieInTheGrid) {
  for (int step = 0; step < 40; ++step) {
    io::MeshData mesh = shaken_cube(2.5e-7, 431000 * (step % 2) + 2e-7 * step);
    EXPECT_EQ(io::summarize(mesh).open_edges, 36U);
    const io::WeldResult result = io::weld(mesh);
    EXPECT_NEAR(result.tolerance, 1e-6, 1e-11);
    EXPECT_EQ(result.moved, 36U - 8);
    EXPECT_TRUE(io::summarize(mesh).closed);
  }
}

TEST(Weld, NoVertexMovesFurtherThanTheTolerance) {
  // A chain of vertices, each within the tolerance of the next.
  std::vector<double> chain;
  for (int i = 0; i < 30; ++i) chain.insert(chain.end(), {0.75 * i, 0, 0});
  io::MeshData mesh{io::Rows(chain, 3), true};
  EXPECT_EQ(io::weld(mesh, {0.5}).moved, 0U);
  EXPECT_EQ(io::weld(mesh, {1}).moved, 15U);
  for (std::size_t i = 0; i < 30; ++i) EXPECT_EQ(mesh.vertices(i, 0), chain[3 * (i - i % 2)]);
}

TEST(Weld, LeavesAClosedMeshAlone) {
  io::MeshData mesh = mesh_in("a.obj", cube_obj);
  EXPECT_EQ(io::weld(mesh, {5}).moved, 0U);
  EXPECT_EQ(io::summarize(mesh).volume, 1);
  for (const double tolerance : {-1.0, std::nan("")}) {
    EXPECT_TRUE(holds(refusal([&] { io::weld(mesh, {tolerance}); }, ErrorCode::invalid_argument),
                      "tolerance"));
  }
}

TEST(Faults, AreCountedApart) {
  const auto faults = [](const std::string& obj) {
    const io::MeshSummary s = io::summarize(mesh_in("a.obj", obj));
    return std::array{s.open_edges, s.non_manifold_edges, s.clashing_edges, s.degenerate_triangles};
  };
  using Counts = std::array<std::size_t, 4>;
  const std::string cube = cube_obj;
  EXPECT_EQ(faults(cube), (Counts{0, 0, 0, 0}));
  EXPECT_EQ(faults(with(cube, "f 5 6 7 8", "f 8 7 6 5")), (Counts{0, 0, 4, 0}));
  EXPECT_EQ(faults(cube + "v 0 -1 0\nf 1 2 9\n"), (Counts{3, 1, 0, 0}));
  EXPECT_EQ(faults(cube + "v 0 -1 0\nf 1 2 9\nf 2 1 9\n"), (Counts{0, 1, 0, 0}));
  EXPECT_EQ(faults(cube + "f 1 2 1\nf 3 3 3\n"), (Counts{0, 0, 0, 2}));
  EXPECT_EQ(faults("v 0 0 0\nv 1 2 3\nv 2 4 6\nf 1 2 3\n"), (Counts{3, 0, 0, 1}));
}

TEST(Faults, VolumeKeepsItsDigitsFarFromTheOrigin) {
  const io::MeshSummary summary = io::summarize(shaken_cube(0, 1e15 + 0.125));
  EXPECT_EQ(summary.area, 6);
  EXPECT_EQ(summary.volume, 1);
}

}  // namespace
}  // namespace kerf::test
