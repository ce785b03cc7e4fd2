#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/run.hpp"

namespace kerf::test {
namespace {

/// Down through the cube, past it, down through the diagonals of its top and bottom, and a NaN.
const std::string four_rays =
    "ox,oy,oz,dx,dy,dz\n0.75,0.25,3,0,0,-2\n5,5,5,0,0,1\n0.5,0.5,2,0,0,-1\nnan,0,0,0,0,1\n";

TEST_F(Cli, RaycastClosest) {
  folder.write("rays.csv", four_rays);
  const Outcome outcome = run("kerf raycast cube.obj --rays rays.csv");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(
      holds(outcome.out,
            "ray,triangle,t,u,v,x,y,z,side,instance\n0,2,1,0.5,0.25,0.75,0.25,1,1,0\n1,-1,inf,"));
  EXPECT_EQ(columns_of(outcome.out).at("triangle"), (Numbers{2, -1, 2, -1}));
  EXPECT_TRUE(
      holds(outcome.err, "4 rays at 12 triangles: 2 rays hit on " + Context().device().name));

  EXPECT_EQ(run("cat rays.csv | kerf raycast cube.obj --rays /dev/stdin -o hits.csv").out, "");
  EXPECT_EQ(folder.read("hits.csv"), outcome.out);
}

TEST_F(Cli, RaycastTakesAChoiceOfColumns) {
  folder.write("normals.csv", "x,y,z,nx,ny,nz\n0.75,0.25,3,0,0,-2\n");
  const std::string line = "kerf raycast cube.obj --rays normals.csv";
  EXPECT_TRUE(refused(run(line), 1, "with --columns"));
  EXPECT_EQ(table(line + " --columns x,y,z,nx,ny,nz")["t"], Numbers{1});
  EXPECT_TRUE(refused(run(line + " --columns 1,2,3"), 2, "rays have the 6 or 8 columns"));
  EXPECT_TRUE(refused(run("kerf raycast cube.obj --from 0,0,0 --count 1 --columns 1,2"), 2,
                      "needs --rays"));
}

TEST_F(Cli, RaycastOtherModes) {
  folder.write("rays.csv", four_rays);
  const std::string line = "kerf raycast cube.obj --rays rays.csv --hits ";
  EXPECT_EQ(run(line + "any").out, "ray,hit\n0,1\n1,0\n2,1\n3,0\n");
  const Columns all = table(line + "all");
  EXPECT_EQ(all.at("ray"), (Numbers{0, 0, 2, 2}));
  EXPECT_EQ(all.at("t"), (Numbers{1, 1.5, 1, 2}));
  EXPECT_EQ(all.at("side"), (Numbers{1, -1, 1, -1}));
  EXPECT_EQ(table(line + "touched").at("triangle"), (Numbers{2, 1, 2, 3, 0, 1}));
}

TEST_F(Cli, RaycastInDoubles) {
  folder.write("gap.obj",
               "v 1000 0 0\nv 1000 1 0\nv 1000 0 1\nv 1000.000001 0 0\nv 1000.000001 1 0\n"
               "v 1000.000001 0 1\nv 0 5 5\nf 4 5 6\nf 1 2 3\n");
  folder.write("rays.csv", "0,0.25,0.25,1,0,0\n");
  const Columns hits = table("kerf raycast gap.obj --rays rays.csv --hits all --precision double");
  EXPECT_EQ(hits.at("triangle"), (Numbers{1, 0}));
  EXPECT_EQ(hits.at("t"), (Numbers{1000, 1000.000001}));
  EXPECT_EQ(hits.at("x"), hits.at("t"));
  EXPECT_EQ(run("kerf raycast gap.obj --rays rays.csv --precision half").status, 2);
  EXPECT_EQ(run("kerf raycast ground.npy --rays rays.csv --precision double").status, 2);
}

TEST_F(Cli, RaycastNpyEqualsCsvWhateverTheFlags) {
  const std::string line = "kerf raycast cube.obj --from -0.5,-.25,0.5 --count 200 ";
  const Columns csv = table(line);
  ASSERT_EQ(run(line + "-o a.npy --chunk 7 --memory-limit 8M --trace trace.json -v").status, 0);
  const std::string npy = folder.read("a.npy");
  EXPECT_TRUE(holds(npy, "[('ray', '<i8'), ('triangle', '<i8'), ('t', '<f8'), ('u', '<f8'), "));
  EXPECT_TRUE(holds(npy, "'shape': (200,)"));
  std::string rows;
  for (std::size_t i = 0; i < 200; ++i) {
    for (const std::string name :
         {"ray", "triangle", "t", "u", "v", "x", "y", "z", "side", "instance"}) {
      const double cell = csv.at(name).at(i);
      rows += name.size() == 1 ? bytes_of<double>({cell})
                               : bytes_of<std::int64_t>({static_cast<std::int64_t>(cell)});
    }
  }
  EXPECT_TRUE(npy.ends_with('\n' + rows));

  const auto trace = nlohmann::json::parse(folder.read("trace.json"));
  std::size_t spans = 0;
  for (const auto& event : trace.at("traceEvents")) spans += event.at("ph") == "X" ? 1 : 0;
  EXPECT_GE(spans, 200U / 7);
}

// From the centre, each face of a cube covers a sixth of the sphere. 6,000 rays are two batches.
TEST_F(Cli, RaycastFanIsEven) {
  const Columns hits = table("kerf raycast cube.obj --from 0.5,0.5,0.5 --count 6e3 --hits all");
  ASSERT_EQ(hits.at("ray").size(), 6000U);
  std::array<int, 6> on_face{};
  for (std::size_t i = 0; i < 6000; ++i) {
    ASSERT_EQ(hits.at("ray")[i], static_cast<double>(i));
    ASSERT_NEAR(hits.at("t")[i],
                std::hypot(hits.at("x")[i] - 0.5, hits.at("y")[i] - 0.5, hits.at("z")[i] - 0.5),
                1e-5);
    ++on_face.at(static_cast<std::size_t>(hits.at("triangle")[i]) / 2);
  }
  for (const int count : on_face) EXPECT_NEAR(count, 1000, 10);
  EXPECT_EQ(run("kerf raycast cube.obj --from 0,0,0 --count 0 --hits any").out, "ray,hit\n");
}

TEST_F(Cli, RaycastNumbersRaysAcrossBatches) {
  const Outcome outcome =
      run("kerf raycast cube.obj --from 0.5,0.5,0.5 --count 524289 --hits any -o a.csv && tail -n "
          "2 a.csv");
  EXPECT_EQ(outcome.out, "524287,1\n524288,1\n");
  EXPECT_TRUE(holds(outcome.err, "524,289 rays hit"));
}

TEST_F(Cli, RaycastHeightMap) {
  folder.write("map.npy", npy_file("<f4", "(2, 3)", bytes_of<float>({0, 4, NAN, 0, 4, 4})));
  folder.write("rays.npy",
               npy_file("<f4", "(2, 6)",
                        bytes_of<float>({-8.5, -19, 10, 0, 0, -1, -6.5, -19, 10, 0, 0, -1})));
  const Outcome outcome =
      run("kerf raycast map.npy --spacing 2,4 --origin -10,-20 --rays rays.npy");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Columns hits = columns_of(outcome.out);
  EXPECT_EQ(hits.at("triangle"), (Numbers{0, -1}));
  EXPECT_EQ(hits.at("instance"), (Numbers{0, -1}));
  EXPECT_NEAR(hits.at("t").at(0), 7, 1e-5);
  EXPECT_TRUE(holds(outcome.err, "map.npy: 1 hole"));
}

TEST_F(Cli, RaycastReportsNonFiniteTriangles) {
  folder.write("a.obj", std::string(cube_obj) + "v nan 0 0\nf 1 2 9\n");
  const Outcome outcome = run("kerf raycast a.obj --from 0.5,0.5,0.5 --count 2 --hits any");
  EXPECT_EQ(outcome.out, "ray,hit\n0,1\n1,1\n");
  EXPECT_TRUE(holds(outcome.err, "a.obj: ignoring 1 triangle"));
}

TEST_F(Cli, RaycastKeepsTheEarlierOutput) {
  folder.write("hits.csv", "old");
  folder.write("bad.obj", "v 0 0 0\nf 1 1 2\n");
  const std::string flags = " --from 0,0,0 --count 1e9 --hits any -o hits.csv";
  EXPECT_TRUE(refused(run("kerf raycast bad.obj" + flags), 1, "bad.obj: line 2"));
  // Ends kerf once it has written some rows.
  const Outcome ended = run("kerf raycast cube.obj" + flags +
                            " & until [ -s .kerf-*.tmp ] || ! kill -0 $!; do sleep 0.05; done;"
                            " kill $!; wait $!");
  EXPECT_EQ(ended.status, 128 + SIGTERM) << ended.err;
  EXPECT_EQ(folder.read("hits.csv"), "old");
  EXPECT_EQ(folder.entries(), 3);
}

}  // namespace
}  // namespace kerf::test
