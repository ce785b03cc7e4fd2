// The parts of OBJ and STL, and of several files.

#include "assemblies.hpp"
#include "three_mf_files.hpp"

namespace kerf::test {
namespace {

const std::string square_corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

io::AssemblyData checked_objects(const std::string& name, const std::string& bytes) {
  const Folder folder;
  EXPECT_TRUE(keeps_the_mesh(folder.write(name, bytes)));
  return io::read_assembly(folder.path() / name);
}

TEST(ObjStructure, ObjectsAreInstancesInTheOrderOfTheFile) {
  const io::AssemblyData data = checked_objects(
      "a.obj",
      square_corners +
          "vt 0 0\nvt 0.5 0.25\nf 1 2 3\no empty\no Bolt #3 \r\ng one\nf 4/2 3/2 2\ng two\n"
          "f 2 3 4\no plate\nf 1 2 3 4\no plate\nf 1 2 5\no Bolt #3\nf 3 2 1\nv 5 5 5\no last\n");
  ASSERT_EQ(paths_of(data), (Names{"", "Bolt #3", "plate", "plate", "Bolt #3"}));
  EXPECT_EQ(names_of(data.parts), paths_of(data));
  const io::MeshData& bolt = data.parts[1].mesh;
  EXPECT_EQ(numbers_of(bolt.vertices), (std::vector<double>{1, 0, 0, 1, 1, 0, 0, 1, 0}));
  EXPECT_EQ(bolt.triangles, (Triangles{{2, 1, 0}, {0, 1, 2}}));
  EXPECT_EQ(bolt.uvs, (std::vector<Double2>{{0.5, 0.25}}));
  EXPECT_EQ(data.parts[2].mesh.uv_triangles, Triangles());
}

TEST(ObjStructure, GroupsCountWhereThereIsNoObject) {
  const std::string groups = square_corners +
                             "g default\ng left arm\nf 1 2 3\ng default\ng left arm\nf 1 2 4\n"
                             "g right\nf 2 3 4\ng left arm\nf 1 3 4\n";
  EXPECT_EQ(paths_of(checked_objects("a.obj", groups)), (Names{"left arm", "right", "left arm"}));
  EXPECT_EQ(paths_of(checked_objects("a.obj", "o robot\n" + groups)), Names{"robot"});
}

TEST(ObjStructure, NamesAreUtf8) {
  const std::string text = square_corners + "o Gehäuse\nf 1 2 3\no Geh\xE4use \"a\"\nf 1 2 4\n";
  EXPECT_EQ(paths_of(checked_objects("a.obj", text)), (Names{"Gehäuse", "Geh\uFFFDuse \"a\""}));
}

TEST(ObjStructure, ObjectsDoNotCopyASharedListOfVertices) {
  constexpr std::size_t count = 100'000;
  std::ostringstream text;
  for (std::size_t i = 0; i < count + 2; ++i) text << "v " << i << ' ' << i % 2 << " 0\n";
  for (std::size_t i = 0; i < count; ++i) text << "o f\nf 1 " << i + 2 << ' ' << count + 2 << '\n';
  const io::AssemblyData data = io::read_assembly(Folder().write("a.obj", text.str()));
  ASSERT_EQ(data.parts.size(), count);
  for (std::size_t i = 0; i < count; ++i) {
    ASSERT_EQ(data.parts[i].mesh.vertices.size(), 3U);
    ASSERT_EQ(data.parts[i].mesh.vertices(1, 0), i + 1);
  }
}

TEST(StlStructure, SolidsAreInstances) {
  const auto facet = [](const std::string& z) {
    return " facet normal 0 0 1 outer loop vertex 0 0 " + z +
           " vertex 1 0 0 vertex 0 1 0 endloop endfacet\n";
  };
  const io::AssemblyData data =
      checked_objects("a.stl", "solid left wheel\r\n" + facet("1") + facet("2") +
                                   "endsolid left wheel\nsolid none\nendsolid\nSOLIDaxle 2" +
                                   facet("3") + "endsolid\nsolid\n" + facet("4") + "endsolid\n");
  ASSERT_EQ(paths_of(data), (Names{"left wheel", "axle 2", ""}));
  EXPECT_TRUE(data.parts[1].mesh.soup);
  EXPECT_EQ(numbers_of(data.parts[1].mesh.vertices),
            (std::vector<double>{0, 0, 3, 1, 0, 0, 0, 1, 0}));
}

TEST(FileStructure, AnyOtherFileIsOnePartUnderItsName) {
  const std::pair<std::string, std::string> files[] = {
      {"a.stl", binary_stl({0, 0, 0, 1, 0, 0, 0, 1, 0.1F}, 1)},
      {"零件.obj", cube_obj},
      {"points.obj", square_corners},
      {"a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"}};
  for (const auto& [name, bytes] : files) {
    const io::AssemblyData data = checked_objects(name, bytes);
    EXPECT_EQ(paths_of(data), Names{name});
    EXPECT_EQ(names_of(data.parts), Names{name});
  }
}

TEST(FileStructure, SeveralFilesAreAnInstanceEach) {
  const Folder folder;
  const auto cube = folder.write("cube.obj", with(cube_obj, "f 5", "o top\nf 5"));
  const auto tip = folder.write("tip.3mf", package_of(tetrahedron_model));
  const auto soup = folder.write("a.stl", binary_stl({0, 0, 0, 1, 0, 0, 0, 1, 0}, 1));
  const std::vector<std::filesystem::path> paths = {cube, tip, folder.path() / "./cube.obj", soup};
  const io::AssemblyData data = io::read_assembly(paths);
  EXPECT_EQ(paths_of(data), (Names{"cube.obj", "tip.3mf", "cube.obj", "a.stl"}));
  EXPECT_EQ(parts_placed(data), (std::vector<std::uint32_t>{0, 1, 0, 2}));
  EXPECT_EQ(data.unit, "inch");
  EXPECT_EQ(data.remarks, Names());
  std::vector<double> wanted;
  for (const auto& path : paths) add_corners(io::read_mesh(path), identity_pose, wanted);
  EXPECT_EQ(corners_in(io::flatten(data)), wanted);

  const io::AssemblyData mixed =
      io::read_assembly(std::vector{tip, folder.write("a.glb", row_of_boxes(2, 1))});
  EXPECT_EQ(mixed.unit, "");
  EXPECT_TRUE(holds(mixed.remarks.at(0), "inch and meter"));
  EXPECT_TRUE(holds(refusal([&] {
                      io::read_assembly(std::vector{tip, folder.path() / "no.obj"});
                    }),
                    "no.obj: cannot read"));
}

TEST(FileStructure, StepIsCheckedBeforeTheModuleIsNeeded) {
  const Folder folder;
  EXPECT_TRUE(holds(mesh_refusal("a.STP", cube_obj), "a.STP: this is no STEP file"));
  EXPECT_TRUE(holds(mesh_refusal("a.step", "ISO-10303-21;\nHEADER;"), "cut short at offset 21"));
  for (const double bad : {0.0, -1.0, double{NAN}, double{INFINITY}}) {
    const auto read = [&] { io::read_assembly(folder.write("a.step", "text"), {bad}); };
    EXPECT_TRUE(holds(refusal(read, ErrorCode::invalid_argument), "deflection"));
  }
}

TEST(Flatten, AMirroredSoupFacesOutwards) {
  io::AssemblyData data;
  data.parts.push_back({mesh_in("a.stl", binary_stl({0, 0, 0, 1, 0, 0, 0, 1, 0}, 1))});
  data.instances.push_back({0, {{{-2, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 5}}}});
  const io::MeshData flat = io::flatten(data);
  EXPECT_TRUE(flat.soup);
  EXPECT_EQ(numbers_of(flat.vertices), (std::vector<double>{0, 0, 5, 0, 1, 5, -2, 0, 5}));

  data.instances.push_back({1});
  EXPECT_TRUE(holds(refusal([&] { io::flatten(data); }, ErrorCode::invalid_argument),
                    "instance 1 places part 1 of 1"));
}

TEST(SummaryByPart, EqualsThatOfTheFlattenedInstances) {
  io::AssemblyData data = io::read_assembly(Folder().write("a.glb", row_of_boxes(40, 8)));
  data.parts.push_back(
      {mesh_in("a.obj", square_corners + "v nan 0 0\nv 99 0 0\nf 1 2 3\nf 1 5 6\n")});
  std::mt19937 random(1);
  std::uniform_real_distribution<double> any(-50, 50);
  for (io::InstanceData& instance : data.instances) {
    const double a = any(random);
    const double b = any(random);
    const double s = any(random) / 10;
    instance.pose = {{{s * cos(a), -s * sin(a) * cos(b), s * sin(a) * sin(b), any(random)},
                      {s * sin(a), s * cos(a) * cos(b), -s * cos(a) * sin(b), any(random)},
                      {0, s * sin(b), s * cos(b), any(random)}}};
  }
  const auto compare = [&data] {
    const io::MeshSummary flat = io::summarize(io::flatten(data));
    const io::MeshSummary sum = io::summarize_by_part(data);
    EXPECT_EQ(sum.bounds.value().min, flat.bounds.value().min);
    EXPECT_EQ(sum.bounds.value().max, flat.bounds.value().max);
    EXPECT_EQ(std::tie(sum.triangles, sum.vertices, sum.open_edges, sum.non_finite_triangles),
              std::tie(flat.triangles, flat.vertices, flat.open_edges, flat.non_finite_triangles));
    EXPECT_EQ(sum.closed, flat.closed);
    return std::pair(sum.area / flat.area, sum.volume / flat.volume);
  };
  EXPECT_NEAR(compare().first, 1, 1e-9);
  data.instances[3].pose[0][1] += 200;
  EXPECT_TRUE(std::isnan(compare().first));
  EXPECT_NEAR(compare().second, 1, 1e-9);
  data.instances.push_back({1, {{{1, 0, 0, 500}, {0, 1, 0, 0}, {0, 0, 1, 0}}}});
  compare();
  EXPECT_FALSE(io::summarize_by_part({}).bounds);
}

}  // namespace
}  // namespace kerf::test
