#include <cmath>

#include "cli/run.hpp"

namespace kerf::test {
namespace {

class DistanceCommands : public Cli {
 protected:
  DistanceCommands() { folder.write("points.csv", "x,y,z\n0.5,0.25,0.125\n0.5,0.25,3\n"); }
};

TEST_F(DistanceCommands, ClosestWritesSignedDistancesWithinReach) {
  const Outcome outcome = run("kerf closest cube.obj --points points.csv");
  EXPECT_TRUE(outcome.out.starts_with("point,triangle,distance,x,y,z,instance\n")) << outcome.err;
  EXPECT_EQ(columns_of(outcome.out).at("distance"), (Numbers{0.125, 2}));
  EXPECT_EQ(columns_of(outcome.out).at("z"), (Numbers{0, 1}));

  const Columns near = table("kerf closest cube.obj --points points.csv --signed --max-distance 1");
  EXPECT_EQ(near.at("distance"), (Numbers{-0.125, INFINITY}));
  EXPECT_EQ(near.at("triangle")[1], -1);

  folder.write("gap.csv", "0.5,0.25,1.000000000001\n");
  EXPECT_EQ(table("kerf closest cube.obj --points gap.csv --precision double").at("distance"),
            Numbers{1.000000000001 - 1});
}

TEST_F(DistanceCommands, InsideSaysWhenTheMeshIsOpen) {
  const Outcome closed = run("kerf inside cube.obj --points points.csv");
  EXPECT_EQ(closed.out, "point,inside,instance\n0,1,0\n1,0,-1\n");
  EXPECT_FALSE(holds(closed.err, "not watertight"));

  const Outcome open =
      run("head -n -1 cube.obj >open.obj; kerf inside open.obj --points points.csv");
  EXPECT_EQ(open.out, closed.out);
  EXPECT_TRUE(holds(open.err, "open.obj is not watertight"));
}

TEST_F(DistanceCommands, AFlippedFaceLeavesAMeshWatertightAndASolid) {
  std::string flipped = cube_obj;
  flipped.replace(flipped.find("f 5 6 7 8"), 9, "f 8 7 6 5");
  folder.write("flipped.obj", flipped);
  EXPECT_TRUE(holds(run("kerf info flipped.obj").out, "watertight yes\nfault      4 edges where"));
  const Outcome outcome = run("kerf inside flipped.obj --points points.csv");
  EXPECT_EQ(outcome.out, "point,inside,instance\n0,1,0\n1,0,-1\n");
  EXPECT_TRUE(
      holds(outcome.err, "not consistently wound; it is taken as a solid, with 2 of its 12"));
  EXPECT_FALSE(holds(outcome.err, "approximate"));
}

TEST_F(DistanceCommands, TakeALocalOriginAndSayWhereItMergesPositions) {
  folder.write("ground.asc", "ncols 2 nrows 2 xllcenter 0 yllcenter 0 cellsize 1\n1 2\n3 4\n");
  for (const std::string line :
       {"kerf inside cube.obj --points points.csv", "kerf neighbors points.csv",
        "kerf raycast ground.asc --from 0,0,9 --count 1"}) {
    EXPECT_FALSE(holds(run(line + " --local-origin 1,2,3").err, "merges"));
    EXPECT_TRUE(holds(run(line + " --local-origin 1e12,1e12,1e12").err, "merges"));
    EXPECT_TRUE(refused(run(line + " --local-origin 1,2"), 2, "--local-origin"));
  }
}

TEST_F(DistanceCommands, ReadTheirOwnOutputAndSayWhatTheyIgnore) {
  for (const std::string name : {"near.csv", "near.npy"}) {
    ASSERT_EQ(run("kerf closest cube.obj --points points.csv -o " + name).status, 0);
    const Outcome again = run("kerf closest cube.obj --points " + name);
    EXPECT_EQ(columns_of(again.out)["distance"], (Numbers{0, 0}));
    EXPECT_EQ(columns_of(again.out)["z"], (Numbers{0, 1}));
    EXPECT_TRUE(
        holds(again.err, name + ": ignoring columns point, triangle, distance, instance\n"));
  }
}

TEST_F(DistanceCommands, TakeAChoiceOfColumns) {
  folder.write("deep.csv", "x,y,depth\n0.5,0.5,0.5\n0.5,0.5,2\n");
  const std::string line = "kerf inside cube.obj --points deep.csv";
  EXPECT_TRUE(refused(run(line), 1, "with --columns"));
  EXPECT_EQ(table(line + " --columns x,y,depth")["inside"], (Numbers{1, 0}));
  EXPECT_TRUE(refused(run(line + " --columns 0,1,2"), 2, "--columns: columns are numbered from 1"));
}

TEST_F(DistanceCommands, RefuseBadInput) {
  folder.write("flat.csv", "1,2\n");
  EXPECT_TRUE(
      refused(run("kerf inside cube.obj --points flat.csv"), 1, "flat.csv has 2 coordinates"));
  EXPECT_TRUE(refused(run("kerf inside cube.obj"), 2, "--points"));
  EXPECT_TRUE(refused(run("kerf closest cube.obj --points points.csv --max-distance -1"), 2,
                      "zero or more"));
  EXPECT_TRUE(
      refused(run("kerf closest cube.obj --points points.csv -o points.csv"), 2, "points.csv"));
}

}  // namespace
}  // namespace kerf::test
