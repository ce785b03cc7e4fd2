// The reference for a file with instances is one mesh of its placed triangles, in double precision.

#include <algorithm>

#include "cli/placed_parts.hpp"
#include "io/assemblies.hpp"

namespace kerf::test {
namespace {

class Instances : public Cli {
 protected:
  void write_scene() const {
    scene.write_gltf(folder, "a");
    folder.write("flat.obj", scene.obj());
    folder.write("objects.obj", scene.obj(true));
  }

  /// Points within `reach` of each centre, and rays to them from above.
  void write_probes(const std::vector<Double3>& centres, double reach, int each) const {
    std::mt19937 random(7);
    const auto offset = [&] { return reach * (static_cast<double>(random()) * 0x1p-31 - 1); };
    std::vector<Numbers> points;
    std::vector<Numbers> rays;
    for (const auto& [x, y, z] : centres) {
      for (int i = 0; i < each; ++i) {
        const Numbers p = {x + offset(), y + offset(), z + offset()};
        const Double3 d = {offset(), offset(), -4 * reach};
        points.push_back(p);
        rays.push_back({p[0] - d[0], p[1] - d[1], p[2] - d[2], d[0], d[1], d[2]});
      }
    }
    folder.write("points.csv", csv_of(points));
    folder.write("rays.csv", csv_of(rays));
  }

  /// Compares all columns but `ignored`, and returns the file's table.
  Columns expect_flat_answers(const std::string& line, const std::string& file = "a.gltf",
                              const std::vector<std::string>& ignored = {}) const {
    SCOPED_TRACE(line + " " + file);
    Columns found = table("kerf " + line + " " + file);
    Columns wanted = table("kerf " + line + " flat.obj --precision double");
    if (found.contains("triangle")) {
      wanted["instance"] = scene.instances_of(found.at("triangle"));
    } else {
      wanted.erase("instance");
    }
    for (const std::string& name : ignored) wanted.erase(name);
    EXPECT_FALSE(wanted.empty());
    for (const auto& [name, numbers] : wanted) {
      const auto close = [](double a, double b) {
        return a == b || std::abs(a - b) < 2e-5 || (std::isnan(a) && std::isnan(b));
      };
      const Numbers& own = found[name];
      const auto differ = std::ranges::mismatch(own, numbers, close);
      EXPECT_TRUE(differ.in1 == own.end() && differ.in2 == numbers.end())
          << name << " differs from row " << differ.in1 - own.begin() << " on";
    }
    return found;
  }

  /// At a shared edge either triangle may be the nearest, and either may lie behind a centre.
  void expect_all_flat_answers(const std::string& file = "a.gltf") const {
    for (const std::string mode : {"closest", "any", "all"}) {
      expect_flat_answers("raycast --rays rays.csv --hits " + mode, file);
    }
    expect_flat_answers("closest --points points.csv --signed", file, {"triangle"});
    expect_flat_answers("inside --points points.csv", file);
    expect_flat_answers("thickness", file);
  }

  [[nodiscard]] Numbers holders(const std::string& file, const std::vector<Numbers>& points) const {
    folder.write("asked.csv", csv_of(points));
    return table("kerf inside --points asked.csv " + file)["instance"];
  }

  /// Plain, mirrored, unevenly scaled, 5 km away and evenly scaled.
  void place_blocks() {
    const std::size_t plate = scene.add_part(block_shell({-1, -0.5, -0.25}, {1, 0.5, 0.25}));
    const std::size_t cube = scene.add_part(block_shell({-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}, 2));
    const std::vector<Double3> centres = {
        {0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {5e6 + 0.1, 4e6, 0.3}, {4, 4, 0}};
    scene.place(plate);
    scene.place(cube, pose_of(centres[1], {0.3, 0.2, 1}, {1, -1, 1}));
    scene.place(plate, pose_of(centres[2], {1, 2, 3}, {-0.5, 1.5, 3}));
    scene.place(plate, pose_of(centres[3], {0.5, 0, 2}));
    scene.place(cube, pose_of(centres[4], {2, 1, 0}, {1.5, 1.5, 1.5}));
    write_scene();
    write_probes(centres, 1, 40);
  }

  PlacedParts scene;
};

TEST_F(Instances, AnswerAsTheFlattenedFileHoweverTheyArePosed) {
  place_blocks();
  expect_all_flat_answers();
  expect_flat_answers("raycast --rays rays.csv --hits touched");
  expect_flat_answers("raycast --rays rays.csv --hits all", "a.gltf --memory-limit 8M");
  expect_flat_answers("raycast --rays rays.csv", "a.gltf --precision double");
  expect_flat_answers("thickness", "a.gltf --precision double");

  const Columns inside = table("kerf inside a.gltf --points points.csv");
  EXPECT_GT(std::ranges::count(inside.at("inside"), 1), 20);
  for (int i = 0; i < 200; ++i) {
    const int centre = i / 40;
    EXPECT_EQ(inside.at("instance").at(i), inside.at("inside")[i] == 1 ? centre : -1) << i;
  }
  EXPECT_EQ(table("kerf inside a.gltf --points points.csv --precision double"), inside);
}

TEST_F(Instances, AreAllCountedInTheSummaryOfWalls) {
  const std::size_t plate = scene.add_part(block_shell({0, 0, 0}, {8, 8, 1}));
  scene.place(plate, pose_of({0, 0, 0}, {}, {2, 2, 2}));
  scene.place(plate, pose_of({20, 0, 0}));
  scene.place(plate, pose_of({40, 0, 0}, {1, 2, 3}));
  scene.place(plate, pose_of({60, 0, 0}, {}, {1, 1, 0.5}));
  write_scene();
  const std::string said = run("kerf thickness a.gltf --min 2").err;
  EXPECT_TRUE(holds(said, "below 2: 12 triangles with an area of 384 (34.78% of 1104)"));
  EXPECT_TRUE(
      holds(said, "0.5 at 62.66666667,5.333333333,0, from triangle 44 to 47, in instance 3"));
  // The ends of each path lie in the world, on the instance's own faces.
  const Columns walls = table("kerf thickness a.gltf --ends");
  std::vector<Numbers> ends;
  for (std::size_t i = 0; i < 48; ++i) {
    const auto at = [&](const char* name) { return walls.at(name).at(i); };
    EXPECT_NEAR(std::hypot(at("x1") - at("x0"), at("y1") - at("y0"), at("z1") - at("z0")),
                at("least"), 1e-5);
    ends.insert(ends.end(), {{at("x0"), at("y0"), at("z0")}, {at("x1"), at("y1"), at("z1")}});
  }
  folder.write("ends.csv", csv_of(ends));
  const Columns nearest = table("kerf closest a.gltf --points ends.csv");
  for (std::size_t i = 0; i < 96; ++i) {
    EXPECT_LT(nearest.at("distance").at(i), 1e-5);
    EXPECT_EQ(nearest.at("instance")[i], i / 24);
  }
  ASSERT_EQ(run("kerf thickness a.gltf -o a.ply && kerf thickness flat.obj -o b.ply").status, 0);
  EXPECT_EQ(numbers_of(io::read_mesh(folder.path() / "a.ply").vertices),
            numbers_of(io::read_mesh(folder.path() / "b.ply").vertices));
}

TEST_F(Instances, ThatCloseASurfaceTogetherAreOneSolid) {
  // Instances 0 to 5: a cube of one quad. 6 to 11 and 12 to 17: blocks of faces, one mirrored.
  const std::size_t quad = scene.add_faces(block_shell({-1, -1, -1}, {1, 1, 1})).back();
  for (const double sign : {1, -1}) {
    scene.place(quad, {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, sign, 0}}});
    scene.place(quad, {{{0, 0, sign, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}}});
    scene.place(quad, {{{0, 1, 0, 0}, {0, 0, sign, 0}, {1, 0, 0, 0}}});
  }
  const auto faces = scene.add_faces(block_shell({-1, -1, -0.5}, {1, 1, 0.5}));
  for (const std::size_t face : faces) scene.place(face, pose_of({5, 0, 0}, {1, 2, 3}));
  for (const std::size_t face : faces) scene.place(face, pose_of({0, 5, 0}, {3, 1, 2}, {1, -1, 1}));
  write_scene();
  write_probes({{0, 0, 0}, {5, 0, 0}, {0, 5, 0}}, 1.5, 40);
  for (const std::string file : {"a.gltf", "objects.obj"}) {
    expect_all_flat_answers(file);
    EXPECT_EQ(holders(file, {{0, 0, 0}, {5, 0, 0}, {0, 5, 0}, {3, 3, 0}}), (Numbers{0, 6, 12, -1}));
    EXPECT_FALSE(holds(run("kerf inside --points points.csv " + file).err, "approximate"));
    // In at an edge of the cube and out at another, and then through two of its corners.
    folder.write("edges.csv", "-2,-2,0.5,1,1,0\n-2,-2,-2,1,1,1\n");
    EXPECT_EQ(expect_flat_answers("raycast --rays edges.csv --hits all", file)["t"],
              (Numbers{1, 3, 1, 3}));
  }
}

TEST_F(Instances, ThatMeetOnlyInFloatsAreWatertight) {
  const std::size_t quad = scene.add_faces(block_shell({-1, -1, -1}, {1, 1, 1})).back();
  constexpr double right = std::numbers::pi / 2;
  for (const double turns : {0, 1, 2, 3}) scene.place(quad, pose_of({}, {turns * right, 0, 0}));
  for (const double turns : {1, 3}) scene.place(quad, pose_of({}, {0, turns * right, 0}));
  scene.place(scene.add_part(block_shell({5, 0, 0}, {6, 1, 1})));
  write_scene();
  folder.write("points.csv", "0.9,0.9,0.9\n1.1,0,0\n");
  const Outcome outcome = run("kerf inside a.gltf --points points.csv");
  EXPECT_EQ(outcome.out, "point,inside,instance\n0,1,0\n1,0,-1\n");
  EXPECT_FALSE(holds(outcome.err, "approximate"));
}

TEST_F(Instances, ThatFaceInwardsAreVoids) {
  const Shell outer = block_shell({-1, -1, -1}, {1, 1, 1});
  const Shell hollow = inside_out(block_shell({-0.75, -0.75, -0.75}, {0.75, 0.75, 0.75}));
  const std::size_t whole = scene.add_part(outer);
  const std::size_t cavity = scene.add_part(hollow);
  // 0 to 2: a block, its void and a block in that. 3 to 9 and 10 to 16: one of the two as faces.
  scene.place(whole);
  scene.place(cavity);
  scene.place(whole, pose_of({}, {1, 1, 1}, {0.25, 0.25, 0.25}));
  for (const std::size_t face : scene.add_faces(outer)) scene.place(face, pose_of({5, 0, 0}));
  scene.place(cavity, pose_of({5, 0, 0}, {}, {1, 0.875, 0.75}));
  scene.place(whole, pose_of({0, 5, 0}));
  for (const std::size_t face : scene.add_faces(hollow)) scene.place(face, pose_of({0, 5, 0}));
  write_scene();
  write_probes({{0, 0, 0}, {5, 0, 0}, {0, 5, 0}}, 1.2, 40);
  for (const std::string file : {"a.gltf", "objects.obj"}) {
    expect_flat_answers("closest --points points.csv --signed", file, {"triangle"});
    expect_flat_answers("thickness", file, {"opposite"});
    EXPECT_EQ(
        holders(
            file,
            {{0.9, 0, 0}, {0.6, 0, 0}, {0, 0, 0}, {5.9, 0, 0}, {5, 0, 0}, {0.9, 5, 0}, {0, 5, 0}}),
        (Numbers{0, -1, 2, 3, -1, 10, -1}));
  }
}

TEST_F(Instances, InsideNamesTheLowestHolder) {
  const Shell cube = block_shell({0, 0, 0}, {2, 2, 2});
  const std::size_t whole = scene.add_part(cube);
  const auto faces = scene.add_faces(cube);
  // In a row: two that overlap, two of faces in contact, and two that lack a triangle.
  scene.place(whole, pose_of({1, 0.25, 0.25}));
  scene.place(whole);
  for (const double x : {10, 12}) {
    for (const std::size_t face : faces) scene.place(face, pose_of({x, 0, 0}));
  }
  const std::size_t holed = scene.add_part({cube.begin(), cube.end() - 3});
  for (const double x : {14, 16}) scene.place(holed, pose_of({x, 0, 0}));
  write_scene();
  std::vector<Numbers> points;
  for (const double x : {0.5, 1.5, 2.5, 3.0, 0.0, 11.0, 12.0, 13.0, 15.0, 17.0, 19.0}) {
    points.push_back({x, 1, 0.75});
  }
  for (const std::string file : {"a.gltf", "objects.obj"}) {
    EXPECT_EQ(holders(file, points), (Numbers{1, 0, 0, 0, 1, 2, 2, 8, 14, 15, -1})) << file;
  }
}

TEST_F(Instances, SheetsThatAreApartMakeAWall) {
  const auto faces = scene.add_faces(block_shell({0, 0, 0}, {1, 1, 0.5}));
  for (const std::size_t face : {faces[4], faces[5]}) scene.place(face, pose_of({1, 2, 3}));
  write_scene();
  EXPECT_EQ(expect_flat_answers("thickness")["thickness"], Numbers(4, 0.5));
}

TEST_F(Instances, OfManySmallPartsKeepTheirAnswers) {
  std::vector<Double3> centres;
  for (int i = 0; i < 300; ++i) {
    const double half = 0.25 + i / 1024.0;
    const int row = i / 20;
    centres.push_back({3.0 * (i % 20) + (i % 7 == 0 ? 5e6 : 0), 3.0 * row, 0});
    scene.place(scene.add_part(block_shell({-half, -0.5, -0.75}, {half, 0.5, 0.75})),
                pose_of(centres.back(), {0.1 * i, 1, 2}, {1, i % 3 == 0 ? -0.5 : 1, 1}));
  }
  write_scene();
  write_probes(centres, 0.5, 1);
  expect_all_flat_answers();
  Numbers each(300);
  std::vector<Numbers> points;
  for (const auto& [x, y, z] : centres) {
    each[points.size()] = static_cast<double>(points.size());
    points.push_back({x, y, z});
  }
  EXPECT_EQ(holders("a.gltf", points), each);
}

TEST_F(Instances, AreWeldedToEachOther) {
  const auto faces = scene.add_faces(block_shell({0, 0, 0}, {1, 1, 1}));
  for (const std::size_t face : faces) scene.place(face, pose_of({0, 0, face == 5 ? 0.01 : 0}));
  write_scene();
  folder.write("ray.csv", "0.5,0.25,2,0,0,-1\n");
  EXPECT_NEAR(table("kerf raycast a.gltf --rays ray.csv")["t"].at(0), 0.99, 1e-6);
  Columns welded = table("kerf raycast a.gltf --rays ray.csv --weld-tolerance 0.02");
  EXPECT_EQ(welded["t"], Numbers{1});
  EXPECT_EQ(welded["instance"], Numbers{5});
}

TEST_F(Instances, AreOneForEachFile) {
  folder.write("high.obj", "o a\n" + shell_obj(block_shell({0, 0, 2}, {1, 1, 4})) + "o b\n" +
                               shell_obj(block_shell({5, 0, 0}, {6, 1, 1})));
  folder.write("ray.csv", "0.75,0.25,9,0,0,-1\n");
  Columns hits = table("kerf raycast cube.obj --rays ray.csv high.obj cube.obj --hits all");
  EXPECT_EQ(hits["t"], (Numbers{5, 7, 8, 8, 9, 9}));
  EXPECT_EQ(hits["instance"], (Numbers{1, 1, 0, 2, 0, 2}));
  EXPECT_EQ(hits["triangle"], (Numbers{22, 21, 2, 38, 1, 37}));
  EXPECT_EQ(holders("high.obj cube.obj", {{0.5, 0.5, 0.5}, {5.5, 0.5, 0.5}}), (Numbers{1, 0}));
  EXPECT_EQ(table("kerf thickness high.obj cube.obj")["instance"].at(24), 1);

  const std::string cast = "kerf raycast --rays ray.csv cube.obj ";
  EXPECT_TRUE(refused(run(cast + "absent.stl"), 1, "absent.stl"));
  EXPECT_TRUE(refused(run(cast + "ground.npy"), 2, "ground.npy is a height map"));
  EXPECT_TRUE(refused(run(cast + "b.ply -o b.ply"), 2, "named twice"));
}

TEST_F(Instances, AreFlattenedWhereTheDeviceHasNoRoom) {
  folder.write("a.glb", row_of_boxes(2, 160));
  folder.write("ray.csv", "2.302,0.405,3,0,0,-1\n");
  const std::string line = "kerf raycast a.glb --rays ray.csv";
  Columns hits = table(line + " --memory-limit 8M");
  EXPECT_EQ(hits["instance"], Numbers{1});
  EXPECT_EQ(hits["t"], Numbers{2});
  EXPECT_EQ(hits["triangle"], table(line + " --precision double")["triangle"]);

  folder.write("a.glb", row_of_boxes(1000, 160));
  EXPECT_TRUE(refused(run(line + " --memory-limit 8M"), 1, "do not fit on the device"));
  EXPECT_TRUE(refused(run(line + " --precision double"), 1, "too large to flatten: 307,200,000"));
  EXPECT_TRUE(refused(run("kerf undercuts a.glb --direction 0,0,1"), 1, "too large to flatten"));
}

TEST_F(Instances, OfStepFilesTakeADeflection) {
  folder.write("p.csv", "0,0,0\n");
  const std::string screw = " /usr/share/opencascade/data/step/screw.step";
  for (const std::string command : {"thickness", "frames", "inside --points p.csv"}) {
    EXPECT_TRUE(refused(run("kerf " + command + " a.step --deflection 0"), 2, "above 0"));
  }
  if (!std::filesystem::exists(screw.substr(1))) GTEST_SKIP() << "Debian's occt-misc is absent";
  for (const std::string line : {"kerf thickness", "kerf frames"}) {
    const Outcome coarse = run(line + screw + " --deflection 0.5");
    if (holds(coarse.err, "needs the module")) GTEST_SKIP() << coarse.err;
    EXPECT_LT(2 * columns_of(coarse.out)["triangle"].size(),
              table(line + screw + " --deflection 0.005")["triangle"].size());
  }
}

}  // namespace
}  // namespace kerf::test
