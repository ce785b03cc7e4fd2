#include <algorithm>

#include "cli/blocks.hpp"
#include "cli/run.hpp"

namespace kerf::test {
namespace {

struct PlyVertex {
  Double3 place;
  std::array<std::uint8_t, 3> color;
  float value;
};

// The vertices of a file whose header says what it should. `rest` gets the bytes after them.
std::vector<PlyVertex> ply_vertices(const std::string& bytes, const std::string& name,
                                    std::size_t count, std::string& rest) {
  EXPECT_TRUE(bytes.starts_with("ply\nformat binary_little_endian 1.0\n"));
  EXPECT_TRUE(holds(bytes.substr(0, 400),
                    "element vertex " + std::to_string(count) +
                        "\nproperty double x\nproperty double y\nproperty double z\n"
                        "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                        "property float scalar_" +
                        name + "\n"));
  std::istringstream stream(bytes.substr(bytes.find("end_header\n") + 11));
  std::vector<PlyVertex> vertices(count);
  for (PlyVertex& vertex : vertices) {
    stream.read(reinterpret_cast<char*>(&vertex.place), 24);
    stream.read(reinterpret_cast<char*>(&vertex.color), 3);
    stream.read(reinterpret_cast<char*>(&vertex.value), 4);
  }
  EXPECT_TRUE(stream.good());
  rest.assign(std::istreambuf_iterator<char>(stream), {});
  return vertices;
}

TEST_F(Cli, ThicknessGivesATableAndTheThinPlaces) {
  folder.write("plates.obj", shell_obj(posed(three_plates(), {}, {500000, 0, 0})));
  const Outcome outcome = run("kerf thickness plates.obj --min 3");
  EXPECT_TRUE(outcome.out.starts_with("triangle,thickness,opposite,instance,least\n0,8,"));
  const Numbers walls = columns_of(outcome.out).at("thickness");
  ASSERT_EQ(walls.size(), 36);
  for (std::size_t i = 0; i < 36; ++i) EXPECT_EQ(walls[i], i % 12 < 8 ? 8 : i / 12 + 1);
  EXPECT_TRUE(
      holds(outcome.err, "thinnest: 1 at 500002.6667,5.333333333,0, from triangle 8 to 11"));
  EXPECT_TRUE(holds(outcome.err, "; it ends at 500002.6667,5.333333333,1\n"));
  EXPECT_TRUE(holds(outcome.err, "below 3: 8 triangles with an area of 256 (44.44% of 576)"));
  // From a rim, a cone reaches the plate's faces.
  EXPECT_LT(table("kerf thickness plates.obj --cone 45 --cone-rays 50").at("thickness").at(0), 0.6);
}

TEST_F(Cli, ThicknessChecksTheLeastWallWhereNoCentreLies) {
  folder.write("taper.obj", shell_obj(tapered_plate()));
  const Outcome thin = run("kerf thickness taper.obj --min 1.5 --check --ends");
  EXPECT_EQ(thin.status, 3);
  EXPECT_TRUE(holds(thin.err, "thinnest: 1 at "));
  const Columns walls = columns_of(thin.out);
  EXPECT_GT(std::ranges::min(walls.at("thickness")), 1.6);
  for (std::size_t i = 8; i < 12; ++i) {
    EXPECT_NEAR(walls.at("least").at(i), 1, 1e-5);
    EXPECT_EQ(walls.at("least_opposite")[i] < 10, i >= 10);
    EXPECT_NEAR(walls.at("x0")[i], 0, 1e-5);
    EXPECT_NEAR(walls.at("x1")[i], 0, 1e-5);
    EXPECT_NEAR(walls.at("y0")[i], walls.at("y1")[i], 1e-2);
    EXPECT_NEAR(walls.at("z0")[i], i < 10 ? 0 : 1, 1e-5);
    EXPECT_NEAR(walls.at("z1")[i], i < 10 ? 1 : 0, 1e-5);
  }
  EXPECT_EQ(run("kerf thickness taper.obj --min 1.5").status, 0);
  EXPECT_EQ(run("kerf thickness taper.obj --min 1 --check").status, 0);
  // At this angle a square corner is a wall. The file is whole though the check fails.
  EXPECT_EQ(run("kerf thickness taper.obj --min 1 --check --angle 50 -o a.csv").status, 3);
  EXPECT_EQ(columns_of(folder.read("a.csv")).at("least"), Numbers(12, 0));
}

TEST_F(Cli, ThicknessPassesAWallAtTheMinimumAndNoThinnerOne) {
  Shell plates;
  for (int k = 0; k < 20; ++k) {
    Shell plate;
    add_block(plate, {0, 0, 12.1}, {30, 20, 12.9});
    plate = posed(plate, {k % 2 * 0.3 * k, k % 2 * 1.7 * k, 0.9 * k},
                  {70.0 * (k % 5), 70.0 * (k % 4), 3.3 * k});
    plates.insert(plates.end(), plate.begin(), plate.end());
  }
  folder.write("near.obj", shell_obj(plates));
  folder.write("survey.obj", shell_obj(posed(plates, {}, {500000, 4000000, 0})));
  for (const std::string mesh : {"near.obj", "survey.obj", "survey.obj --precision double"}) {
    EXPECT_TRUE(holds(run("kerf thickness " + mesh + " --min 0.8").err, "below 0.8: 0 triangles"));
    EXPECT_TRUE(holds(run("kerf thickness " + mesh + " --min 0.801").err, ": 80 triangles"));
  }
}

TEST_F(Cli, ThicknessAllowsForTheDigitsOfTheFile) {
  Shell plate;
  add_block(plate, {0, 0, 0}, {30, 20, 0.8});
  const auto check = [&](Shell shell, double unit, const std::string& least) {
    for (Double3& point : shell) {
      for (double& x : point) x = std::round(x * unit) / unit;
    }
    folder.write("plate.obj", shell_obj(shell));
    return run("kerf thickness plate.obj --min " + least).err;
  };
  EXPECT_TRUE(holds(check(posed(plate, {1, 2, 3}), 1e4, "0.8"), "below 0.8: 0 triangles"));
  EXPECT_TRUE(holds(check(posed(plate, {1, 2, 3}), 1e4, "0.801"), "below 0.801: 4 triangles"));
  // Typed in tenths, and square to the axes.
  const Shell survey = posed(plate, {}, {451200.1, 206300.2, 4500.3});
  EXPECT_TRUE(holds(check(survey, 10, "0.801"), "below 0.801: 4 triangles"));
  EXPECT_TRUE(holds(check(posed(plate, {1, 2, 3}, {900, 900, 900}), 100, "0.805"), "not counted"));
}

TEST_F(Cli, ThicknessSaysWhereNothingLiesBehind) {
  folder.write("sheet.obj", shell_obj({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  const Outcome outcome = run("kerf thickness sheet.obj");
  EXPECT_EQ(outcome.out, "triangle,thickness,opposite,instance,least\n0,inf,-1,0,inf\n");
  EXPECT_TRUE(holds(outcome.err, "no wall"));
  EXPECT_TRUE(holds(outcome.err, "nothing lies behind 1 triangle"));
}

TEST_F(Cli, ThicknessWritesColoredTriangles) {
  Shell shell = posed(three_plates(), {}, {4000000.001, 0, 0});
  shell.insert(shell.end(), {{4e6, 0, 9}, {4e6, 1, 9}, {4e6 + 1, 0, 9}});
  folder.write("plates.obj", shell_obj(shell));
  EXPECT_TRUE(holds(run("kerf thickness plates.obj --range 1,3 -o walls.PLY").err,
                    "thickness from 1 (yellow) to 3 (dark blue)"));
  std::string faces;
  const auto vertices = ply_vertices(folder.read("walls.PLY"), "thickness", 111, faces);
  std::string wanted;
  for (int i = 0; i < 111; i += 3) wanted += '\3' + bytes_of<int>({i, i + 1, i + 2});
  EXPECT_EQ(faces, wanted);
  for (std::size_t i = 0; i < 111; ++i) EXPECT_EQ(vertices[i].place, shell[i]);
  for (std::size_t plate = 0; plate < 3; ++plate)
    EXPECT_EQ(vertices[36 * plate + 30].value, plate + 1);
  EXPECT_GT(vertices[30].color[1], vertices[66].color[1] + 50);
  EXPECT_GT(vertices[66].color[1], vertices[102].color[1] + 50);
  EXPECT_EQ(vertices[0].color, vertices[102].color);
  EXPECT_TRUE(std::isnan(vertices[110].value));
}

TEST_F(Cli, RaycastWritesColoredHits) {
  folder.write("rays.csv", "0.5,0.25,3,0,0,-1\n9,9,9,0,0,1\n");
  ASSERT_EQ(run("kerf raycast cube.obj --rays rays.csv -o first.ply").status, 0);
  ASSERT_EQ(run("kerf raycast cube.obj --rays rays.csv --hits all -o all.ply").status, 0);
  std::string rest;
  EXPECT_EQ(ply_vertices(folder.read("first.ply"), "t", 1, rest)[0].value, 2);
  const auto hits = ply_vertices(folder.read("all.ply"), "t", 2, rest);
  EXPECT_EQ(rest, "");
  EXPECT_EQ(hits[1].place, (Double3{0.5, 0.25, 0}));
  EXPECT_EQ(hits[1].value, 3);
  EXPECT_NE(hits[0].color, hits[1].color);
}

TEST_F(Cli, ClosestColorsItsPointsBySignedDistance) {
  folder.write("scan.csv", "0.5,0.5,1.25\n0.5,0.5,1\n0.5,0.5,0.75\n9,9,9\nnan,0,0\n");
  EXPECT_TRUE(
      holds(run("kerf closest cube.obj --points scan.csv --signed --max-distance 1 -o a.ply").err,
            "distance from -0.3 (blue) to 0.3 (brown)"));
  std::string rest;
  const auto points = ply_vertices(folder.read("a.ply"), "distance", 4, rest);
  EXPECT_EQ(points[0].place, (Double3{0.5, 0.5, 1.25}));
  EXPECT_EQ(points[2].value, -0.25);
  EXPECT_GT(points[0].color[0], points[0].color[2] + 100);
  EXPECT_GT(points[1].color[1], 235);
  EXPECT_GT(points[2].color[2], points[2].color[0] + 100);
  EXPECT_TRUE(std::isnan(points[3].value));
}

TEST_F(Cli, ThicknessAndPlyRefuseWrongUsage) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"thickness cube.obj --cone 90", "below 90"},
      {"thickness cube.obj --cone 9 --cone-rays 0", "1 to 1024"},
      {"thickness cube.obj --cone-rays 9", "needs --cone"},
      {"thickness cube.obj --min -1", "negative"},
      {"thickness cube.obj --check", "needs --min"},
      {"thickness cube.obj --angle 90", "below 90"},
      {"thickness cube.obj --ends -o a.ply", "for a table"},
      {"thickness cube.obj --range 1,2", "FILE.ply"},
      {"thickness cube.obj --range 2,2 -o a.ply", "less than HIGH"},
      {"thickness cube.obj -o a.png", ".ply"},
      {"inside cube.obj --points a.csv -o a.ply", ".csv or .npy"},
      {"thickness a.ply -o ./a.ply", "named twice"},
      {"raycast cube.obj --from 0,0,0 --count 1 --hits any -o a.ply", "no points"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_TRUE(refused(run("kerf " + arguments), 2, message)) << arguments;
  }
}

}  // namespace
}  // namespace kerf::test
