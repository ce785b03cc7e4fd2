#include <algorithm>

#include "files.hpp"

namespace kerf::test {
namespace {

io::MeshSummary summary_of(const std::string& name, const std::string& bytes) {
  return io::summarize(io::read_mesh(Folder().write(name, bytes)));
}

TEST(Summary, ClosedAndOpen) {
  const std::string cube = cube_obj;
  const io::MeshSummary whole = summary_of("a.obj", cube + "v 9 9 9\nf 1 1 2\n");
  EXPECT_EQ(whole.triangles, 13U);
  EXPECT_EQ(whole.vertices, 9U);
  EXPECT_EQ(whole.bounds.value().min, (Double3{0, 0, 0}));
  EXPECT_EQ(whole.bounds.value().max, (Double3{1, 1, 1}));
  EXPECT_TRUE(whole.closed);

  const io::MeshSummary lidless = summary_of("a.obj", cube.substr(0, cube.rfind('f')));
  EXPECT_EQ(lidless.open_edges, 4U);
  EXPECT_FALSE(lidless.closed);
}

TEST(Summary, JoinsEqualPositionsOfASoup) {
  const io::MeshSummary summary = summary_of(
      "a.stl", binary_stl({0, 0, 0, 1, 0, 0, 0, 1, 0, -0.0F, 0, 0, 0, 1, 0, 1, 0, 0}, 2));
  EXPECT_EQ(summary.vertices, 3U);
  EXPECT_TRUE(summary.closed);
}

TEST(Summary, LeavesOutNonFiniteTriangles) {
  const io::MeshSummary summary =
      summary_of("a.obj", std::string(cube_obj) + "v nan 5 5\nv 5 inf 5\nf 9 1 2\nf 1 2 10\n");
  EXPECT_EQ(summary.non_finite_triangles, 2U);
  EXPECT_EQ(summary.bounds.value().max, (Double3{1, 1, 1}));
  EXPECT_TRUE(summary.closed);
}

TEST(Summary, EmptyAndInvalidMeshes) {
  io::MeshData mesh;
  EXPECT_FALSE(io::summarize(mesh).bounds);
  EXPECT_FALSE(io::summarize(mesh).closed);
  mesh.triangles = {{0, 1, 2}};
  EXPECT_TRUE(holds(refusal([&] { io::summarize(mesh); }, ErrorCode::invalid_argument),
                    "triangle 0 uses vertex 0"));
}

TEST(RealFiles, ExportedParts) {
  const std::filesystem::path data = KERF_SHARED_DIR "/data";
  if (!exists(data)) GTEST_SKIP() << data << " is absent";
  const io::MeshSummary plate = io::summarize(io::read_mesh(data / "plate_holes.STL"));
  EXPECT_EQ(plate.triangles, 1252U);
  EXPECT_TRUE(plate.closed);
  EXPECT_NEAR(plate.bounds.value().max[1] - plate.bounds.value().min[1], 304.8, 1e-4);
  const io::MeshSummary block = io::summarize(io::read_mesh(data / "angle_block.STL"));
  EXPECT_EQ(block.triangles, 704U);
  EXPECT_EQ(block.open_edges, 166U);
  const io::MeshSummary tube = io::summarize(io::read_mesh(data / "round.stl"));
  EXPECT_EQ(tube.triangles, 1120U);
  EXPECT_TRUE(tube.closed);

  const io::Rows scan = io::read_points(data / "autzen_lidar.npy");
  ASSERT_EQ(scan.size(), 110000U);
  double highest = 0;
  for (std::size_t i = 0; i < scan.size(); ++i) highest = std::max(highest, scan(i, 2));
  EXPECT_NEAR(highest, 520.51, 1e-6);
}

// The counts are those of "endfacet" in the text files, and (size - 84) / 50 for the binary ones.
TEST(RealFiles, OpenCascadeParts) {
  const std::filesystem::path data = "/usr/share/opencascade/data/stl";
  if (!exists(data)) GTEST_SKIP() << "Debian's occt-misc is absent";
  const std::vector<std::pair<std::string, std::size_t>> parts = {
      {"TR12J_OCC", 26966}, {"TR12J_OCC64K", 67498}, {"bearing", 24696}, {"head", 117694},
      {"motor", 13506},     {"propeller", 7375},     {"sh1", 3290},      {"sh2", 7196},
      {"shape", 494},       {"video_part", 9694}};
  for (const auto& [name, triangles] : parts) {
    EXPECT_EQ(io::read_mesh(data / (name + ".stl")).triangle_count(), triangles) << name;
  }
}

}  // namespace
}  // namespace kerf::test
