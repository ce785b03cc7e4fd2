#include <nlohmann/json.hpp>

#include "cli/run.hpp"

namespace kerf::test {
namespace {

/// The cube, with a lid that has its own vertices `gap` above the walls.
std::string cube_with_gap(const std::string& gap) {
  std::string text = cube_obj;
  text.replace(text.find("f 5 6 7 8"), 9, "f 9 10 11 12");
  for (const char* corner : {"v 0 0 1.", "v 1 0 1.", "v 1 1 1.", "v 0 1 1."}) {
    text.append(corner).append(gap) += '\n';
  }
  return text;
}

TEST_F(Cli, InfoTellsRoundingFromHoles) {
  folder.write("rounded.obj", cube_with_gap("000000001"));
  EXPECT_TRUE(holds(run("kerf info rounded.obj").out,
                    "volume     1\nwatertight no (8 open edges), but only by rounding"));
  const Outcome welded = run("kerf info rounded.obj --weld");
  EXPECT_TRUE(holds(welded.out, "watertight yes"));
  EXPECT_TRUE(holds(welded.err, "welded 4 positions"));

  folder.write("open.obj", cube_with_gap("01"));
  const auto open = nlohmann::json::parse(run("kerf info open.obj --json").out);
  EXPECT_EQ(open.at("closed_if_welded"), false);
  EXPECT_TRUE(open.at("volume").is_null());
  EXPECT_TRUE(holds(run("kerf info open.obj --weld-tolerance 0.02").out, "watertight yes"));
  EXPECT_TRUE(refused(run("kerf info open.obj --weld-tolerance -1"), 2, "negative"));
}

TEST_F(Cli, InfoListsFaults) {
  folder.write("bad.obj", std::string(cube_obj) + "f 1 1 2\nf 1 2 6\nf 1 2 6\n");
  const std::string text = run("kerf info bad.obj").out;
  for (const char* fault : {"3 non-manifold edges", "3 edges where", "1 degenerate triangle"}) {
    EXPECT_TRUE(holds(text, fault));
  }
  EXPECT_FALSE(holds(text, "volume"));
}

TEST_F(Cli, QueriesSeeTheWeldedMesh) {
  folder.write("open.obj", cube_with_gap("01"));
  folder.write("ray.csv", "0.5,0.25,2,0,0,-1\n");
  EXPECT_NEAR(table("kerf raycast open.obj --rays ray.csv").at("t").at(0), 0.99, 1e-6);
  EXPECT_EQ(table("kerf raycast open.obj --rays ray.csv --weld-tolerance 0.02").at("t"),
            Numbers{1});
}

TEST_F(Cli, AGridHasNorthUpAndFacesTheSky) {
  folder.write(
      "a.asc",
      "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\n8 8 -9999\n0 0 -9999\n");
  folder.write("rays.csv", "106,207.5,50,0,0,-1\n120,207.5,50,0,0,-1\n");
  const Columns hits = table("kerf raycast a.asc --rays rays.csv --height-scale 2 --hits all");
  ASSERT_EQ(hits.at("ray"), Numbers{0});
  EXPECT_NEAR(hits.at("z")[0], 4, 1e-5);
  EXPECT_EQ(hits.at("side"), Numbers{1});
  EXPECT_TRUE(refused(run("kerf raycast a.asc --rays rays.csv --weld"), 2, "is for a mesh"));
  EXPECT_TRUE(
      refused(run("kerf raycast cube.obj --rays rays.csv --height-scale 2"), 2, "height map"));
}

TEST_F(Cli, NodataNamesTheValueOfHoles) {
  folder.write("a.npy", npy_file("<f4", "(2, 4)", bytes_of<float>({-9999, 1, 1, -5, 1, 1, 1, 1})));
  folder.write("rays.csv", "0.5,0.25,9,0,0,-1\n2.5,0.25,9,0,0,-1\n");
  const std::string cast = "kerf raycast a.npy --rays rays.csv --hits any";
  EXPECT_EQ(table(cast).at("hit"), (Numbers{0, 1}));
  EXPECT_TRUE(holds(run(cast).err, "a.npy: 1 hole"));
  EXPECT_EQ(table(cast + " --nodata -5 --height-scale 2").at("hit"), (Numbers{1, 0}));
  EXPECT_EQ(table(cast + " --nodata none").at("hit"), (Numbers{1, 1}));
  EXPECT_TRUE(refused(run(cast + " --nodata low"), 2, "--nodata"));
  EXPECT_TRUE(refused(run("kerf raycast cube.obj --rays rays.csv --nodata 0"), 2, "height map"));
}

TEST_F(Cli, AWritePastTheLimitOfAFilesSizeLeavesNothing) {
  const std::string cast = "kerf raycast cube.obj --from 0.5,0.5,0.5 --count 200000 -o hits.csv";
  // This run also compiles the kernels, which takes files of its own.
  ASSERT_EQ(run(cast).status, 0);
  folder.write("hits.csv", "old");
  for (const char* blocks : {"200", "4000"}) {
    const Outcome outcome = run(std::string("ulimit -f ") + blocks + "; " + cast);
    EXPECT_TRUE(refused(outcome, 1, "hits.csv: cannot write: File too large"));
    EXPECT_EQ(folder.read("hits.csv"), "old");
    EXPECT_EQ(folder.entries(), 2);
  }
}

TEST_F(Cli, PointsInPlaceOfASurfaceAreRemarkedOn) {
  folder.write("ray.csv", "0.5,0.25,2,0,0,-1\n");
  folder.write("cloud.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n");
  const std::string zeros = bytes_of(std::vector<float>(60));
  folder.write("cloud.npy", npy_file("<f4", "(20, 3)", zeros));
  folder.write("map.npy", npy_file("<f4", "(15, 4)", zeros));
  const auto remarks = [&](const std::string& surface) {
    const Outcome outcome = run("kerf raycast --rays ray.csv " + surface);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.err;
  };
  EXPECT_TRUE(holds(remarks("cloud.obj"), "cloud.obj has no triangles"));
  EXPECT_FALSE(holds(remarks("cube.obj"), "no triangles"));
  EXPECT_TRUE(holds(remarks("cloud.npy"), "cloud.npy looks like a list of points"));
  EXPECT_FALSE(holds(remarks("map.npy"), "looks like"));
}

TEST_F(Cli, FramesOfAGltfAsset) {
  const std::string path = KERF_SHARED_DIR "/data/NormalTangentMirrorTest.glb";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is absent";
  const Numbers signs = table("kerf frames " + shell_word(path)).at("sign");
  EXPECT_EQ(signs.size(), 5240U);
  EXPECT_EQ(std::count(signs.begin(), signs.end(), -1), 40);
}

}  // namespace
}  // namespace kerf::test
