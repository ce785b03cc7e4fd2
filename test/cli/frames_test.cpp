#include <cmath>

#include "cli/run.hpp"

namespace kerf::test {
namespace {

using FramesCommand = Cli;

TEST_F(FramesCommand, WritesARowForEachTriangleVertexOrCorner) {
  const Columns flat = table("kerf frames cube.obj");
  EXPECT_EQ(flat.at("triangle").size(), 12U);
  EXPECT_EQ(flat.at("degenerate"), Numbers(12, 1));
  EXPECT_EQ(flat.at("no_area"), Numbers(12, 0));

  const Columns round = table("kerf frames cube.obj --per vertex");
  ASSERT_EQ(round.at("vertex").size(), 8U);
  for (const double x : round.at("nx")) EXPECT_NEAR(std::abs(x), std::sqrt(1.0 / 3), 1e-6);
  EXPECT_NE(table("kerf frames cube.obj --per vertex --weight equal").at("nx"), round.at("nx"));

  const Columns sharp = table("kerf frames cube.obj --per corner --crease 30");
  ASSERT_EQ(sharp.at("corner").size(), 36U);
  for (std::size_t c = 0; c < 36; ++c) EXPECT_EQ(sharp.at("nx")[c], flat.at("nx")[c / 3]);
}

TEST_F(FramesCommand, JoinsTheVerticesOfASoupAndOfAnObjIfAsked) {
  folder.write("fold.stl",
               "solid s\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
               "endloop\nendfacet\nfacet normal 0 0 0\nouter loop\nvertex 1 0 0\nvertex 0 0 0\n"
               "vertex 0 0 -1\nendloop\nendfacet\nendsolid s\n");
  folder.write("fold.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 0\nv 0 0 0\nv 0 0 -1\nf 1 2 3\nf 4 5 6\n");
  const Numbers welded = table("kerf frames fold.stl --per vertex").at("nz");
  ASSERT_EQ(welded.size(), 4U);
  EXPECT_NEAR(welded[0], std::sqrt(0.5), 1e-6);
  EXPECT_EQ(table("kerf frames fold.obj --per vertex").at("nz")[0], 1);
  EXPECT_EQ(table("kerf frames fold.obj --per vertex --weld").at("nz")[0], welded[0]);
  EXPECT_EQ(table("kerf frames fold.obj --per vertex --join-vertices").at("nz")[0], welded[0]);

  // Only --weld moves a vertex across a crack.
  folder.write("crack.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 0\nv 0 0 -1e-8\nv 0 0 -1\nf 1 2 3\nf 4 5 6\n");
  EXPECT_EQ(table("kerf frames crack.obj --per vertex --join-vertices").at("nz")[0], 1);
  EXPECT_EQ(table("kerf frames crack.obj --per vertex --weld").at("nz")[0], welded[0]);
}

TEST_F(FramesCommand, RefusesFlagsThatWouldDoNothing) {
  EXPECT_TRUE(refused(run("kerf frames cube.obj --crease 30"), 2, "--per corner"));
  EXPECT_TRUE(refused(run("kerf frames cube.obj --weight area"), 2, "--per vertex"));
  EXPECT_TRUE(refused(run("kerf frames cube.obj --join-vertices"), 2, "--per vertex"));
  EXPECT_TRUE(refused(run("kerf frames cube.obj --per corner --crease -1"), 2, "negative"));
}

}  // namespace
}  // namespace kerf::test
