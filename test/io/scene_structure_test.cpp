// The parts, instances and groups of glTF and 3MF.

#include "assemblies.hpp"
#include "three_mf_files.hpp"

namespace kerf::test {
namespace {

using PartNumbers = std::vector<std::uint32_t>;

io::AssemblyData checked_scene(const std::string& name, const std::string& bytes) {
  const Folder folder;
  EXPECT_TRUE(keeps_the_mesh(folder.write(name, bytes)));
  return io::read_assembly(folder.path() / name);
}

std::string scene_refusal(const std::string& bytes) {
  return refusal([&] { io::read_assembly(Folder().write("a.glb", bytes)); });
}

/// Node 0 stands for 2 to the power of `levels` boxes.
std::string doubling_boxes(int levels) {
  GlbWriter glb;
  glb.add_box("box");
  std::ostringstream nodes;
  for (int i = 1; i <= levels; ++i) nodes << R"({"children": [)" << i << ',' << i << "]},";
  return glb.with_nodes(nodes.str() + R"({"mesh": 0})");
}

TEST(GltfStructure, NodesAreInstancesInATree) {
  GlbWriter glb;
  glb.add_box("bolt");
  glb.add_box("");
  glb.add_box("unused");
  const io::AssemblyData data = checked_scene("a.glb", glb.with_nodes(R"(
      {"name": "engine", "translation": [5000000.125, 0, 0], "children": [1, 2, 4]},
      {"name": "螺栓", "mesh": 0, "scale": [-1, 2, 3]},
      {"name": "head", "mesh": 1, "translation": [0, 7, 0], "children": [3]},
      {"mesh": 0, "rotation": [0.5, 0.5, 0.5, 0.5]},
      {"name": "lamps", "children": [5]}, {"name": "lamp"}, {"name": "spare", "mesh": 1})"));
  EXPECT_EQ(names_of(data.parts), (Names{"bolt", "head"}));
  EXPECT_EQ(parts_placed(data), (PartNumbers{0, 1, 0, 1}));
  EXPECT_EQ(paths_of(data),
            (Names{"engine/螺栓", "engine/head/head", "engine/head/bolt", "spare"}));
  EXPECT_EQ(data.groups.size(), 2U);
  EXPECT_EQ(data.instances[0].pose, (Pose{{{-1, 0, 0, 5000000.125}, {0, 2, 0, 0}, {0, 0, 3, 0}}}));
  EXPECT_EQ(data.instances[2].pose, (Pose{{{0, 0, 1, 5000000.125}, {1, 0, 0, 7}, {0, 1, 0, 0}}}));
  EXPECT_EQ(data.unit, "meter");
  EXPECT_DOUBLE_EQ(io::summarize(io::flatten(data)).volume, 6 + 1 + 1 + 1);
}

TEST(GltfStructure, GpuInstancesLieWithinTheirNode) {
  GlbWriter glb;
  glb.add_box("bolt");
  const std::string moves = glb.add({1, 2, 3, 4, 5, 6}, 3);
  const std::string turns = glb.add({0, 0, 0, 1, 0.5, 0.5, 0.5, 0.5}, 4);
  const std::string sizes = glb.add({1, 1, 1, 2, 3, -4}, 3);
  const std::string three = glb.add(std::vector<float>(9), 3);
  const auto file = [&](const std::string& attributes) {
    return glb.with_nodes(
        R"({"name": "bolts", "mesh": 0, "scale": [10, 10, 10], "children": [1],)" +
            GlbWriter::copies(attributes) + R"(}, {"name": "one", "mesh": 0})",
        R"(, "extensionsRequired": ["EXT_mesh_gpu_instancing"])");
  };
  const io::AssemblyData data = checked_scene(
      "a.glb",
      file(R"("TRANSLATION": )" + moves + R"(, "ROTATION": )" + turns + R"(, "SCALE": )" + sizes));
  EXPECT_EQ(data.parts.size(), 1U);
  ASSERT_EQ(paths_of(data), (Names{"bolts/bolts", "bolts/bolts", "bolts/one"}));
  EXPECT_EQ(data.instances[0].pose, (Pose{{{10, 0, 0, 10}, {0, 10, 0, 20}, {0, 0, 10, 30}}}));
  EXPECT_EQ(data.instances[1].pose, (Pose{{{0, 0, -40, 40}, {20, 0, 0, 50}, {0, 30, 0, 60}}}));

  EXPECT_EQ(checked_scene("a.glb", file(R"("_COLOR": )" + three)).instances.size(), 4U);
  EXPECT_TRUE(holds(scene_refusal(file(R"("TRANSLATION": )" + moves + R"(, "SCALE": )" + three)),
                    "SCALE has 3 items for 2 instances"));
  EXPECT_TRUE(holds(scene_refusal(file(R"("ROTATION": )" + moves)), "must have 4 numbers"));
}

TEST(GltfStructure, APoseThatNoInstanceCanHaveGoesIntoAPart) {
  GlbWriter glb;
  glb.add_box("box");
  // The last matrix has columns in one line, but for rounding.
  const io::AssemblyData data = checked_scene("a.glb", glb.with_nodes(R"(
      {"mesh": 0, "scale": [0, 0, 0]}, {"mesh": 0, "scale": [0, 0, 0], "translation": [1, 2, 3]},
      {"mesh": 0, "scale": [1, 0, 1], "rotation": [0.1, 0.2, 0.3, 0.4]},
      {"mesh": 0, "scale": [1e-30, 1, -1]}, {"mesh": 0, "scale": [1e30, 1, 1]},
      {"mesh": 0, "matrix": [1,1,0,0, 1,1.00000001,0,0, 0,0,1,0, 0,0,0,1]},
      {"mesh": 0, "matrix": [0.1,0.7,0.3,0, 0.03,0.21,0.09,0, 0.11,0.77,0.33,0, 0,0,0,1]},
      {"mesh": 0, "scale": [1e-9, 1, 1e9]})"));
  EXPECT_EQ(parts_placed(data), (PartNumbers{0, 0, 1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(data.instances[1].pose, (Pose{{{1, 0, 0, 1}, {0, 1, 0, 2}, {0, 0, 1, 3}}}));
  for (const int i : {0, 2, 3, 4, 5, 6}) EXPECT_EQ(data.instances[i].pose, identity_pose) << i;
  EXPECT_EQ(data.instances[7].pose[0][0], 1e-9);

  const io::AssemblyData endless = checked_scene("a.glb", glb.with_nodes(R"(
      {"translation": [1e308, 0, 0], "children": [1]}, {"mesh": 0, "translation": [1e308, 0, 0]})"));
  EXPECT_EQ(endless.instances.at(0).pose, identity_pose);
}

TEST(GltfStructure, EveryInstanceReachesTheDeviceUnderItsNumber) {
  GlbWriter glb;
  glb.add_box("coarse");
  glb.add_box("fine", 3);
  const io::AssemblyData data = checked_scene("a.glb", glb.with_nodes(R"(
      {"mesh": 0, "scale": [0, 0, 0], "translation": [9, 9, 9]},
      {"mesh": 1, "scale": [1, 1, 0], "translation": [2, 0, 3]},
      {"mesh": 0, "translation": [0, 1e31, 0]},
      {"mesh": 1, "scale": [-1, 1, 2], "translation": [5, 0, 0]}, {"mesh": 0})"));
  const Context context;
  const Assembly assembly = io::make_assembly(context, data);
  ASSERT_EQ(assembly.instance_count(), 5U);
  for (std::uint32_t i = 0; i < 5; ++i) {
    EXPECT_EQ(assembly.instance(i).part, data.instances[i].part);
    EXPECT_EQ(assembly.instance(i).pose, data.instances[i].pose);
  }
  const std::vector<std::array<double, 6>> rays = {
      {2.4, 0.3, 10, 0, 0, -1}, {4.4, 0.3, 10, 0, 0, -1}, {0.4, 0.3, 10, 0, 0, -1}};
  const InstanceHits hits = assembly.closest_hits(rays);
  for (const auto& [ray, instance, t] : {std::tuple{0, 1U, 7}, {1, 3U, 8}, {2, 4U, 9}}) {
    EXPECT_EQ(hits[ray].instance, instance);
    EXPECT_NEAR(hits[ray].t, t, 1e-5);
  }
  EXPECT_EQ(io::make_assembly(context, {}).instance_count(), 0U);
}

TEST(GltfStructure, WeightsAndSkinsMakeOtherParts) {
  GlbWriter glb;
  const std::string target = glb.add(std::vector<float>(72, 1), 3);
  glb.add_box("box", 1, R"(, "targets": [{"POSITION": )" + target + "}]");
  const io::AssemblyData data =
      checked_scene("a.glb", glb.with_nodes(R"(
      {"mesh": 0}, {"mesh": 0, "weights": [0.5]}, {"mesh": 0, "weights": [0]},
      {"mesh": 0, "weights": [0.25]}, {"mesh": 0, "weights": [0.5]},
      {"mesh": 0, "skin": 0, "translation": [9, 0, 0]})",
                                            R"(, "skins": [{"joints": [0]}])"));
  EXPECT_EQ(parts_placed(data), (PartNumbers{0, 1, 0, 2, 1, 3}));
  EXPECT_EQ(data.parts[2].mesh.vertices(0, 0), 1.25);
  EXPECT_EQ(data.parts[3].mesh.vertices(0, 0), 10);
}

TEST(GltfStructure, ManyInstancesOfALargePartAreNotFlattened) {
  const Folder folder;
  const auto path = folder.write("a.glb", row_of_boxes(40'000, 100));
  EXPECT_TRUE(holds(refusal([&] { io::read_mesh(path); }), "more triangles or vertices than"));
  const io::AssemblyData data = io::read_assembly(path);
  ASSERT_EQ(data.parts.size(), 1U);
  EXPECT_EQ(data.triangle_count(), 4'800'000'000U);
  EXPECT_EQ(data.instances.back().pose[0][3], 79'998);
  EXPECT_TRUE(holds(refusal([&] { io::flatten(data); }, ErrorCode::invalid_argument),
                    "4800000000 triangles"));
}

TEST(GltfStructure, ASmallFileCannotExhaustMemory) {
  EXPECT_EQ(checked_scene("a.glb", doubling_boxes(6)).instances.size(), 64U);
  EXPECT_TRUE(holds(scene_refusal(doubling_boxes(24)), "than the limit of 10000000"));
  EXPECT_TRUE(holds(scene_refusal(doubling_boxes(80)), "more parts than the limit"));
}

TEST(ThreeMfStructure, ItemsAndComponents) {
  const std::string model = with(assembly_of(R"(<object id="2" name="pair"><components>
      <component objectid="1"/><component objectid="1" transform="-1 0 0 0 1 0 0 0 1 9 0 0"/>
      </components></object>)",
                                             R"(objectid="2"/><item objectid="1" partnumber="P-7"/>
         <item objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 20")"),
                                 R"(type="model")", R"(name="tip")");
  const io::AssemblyData data = checked_scene("a.3mf", package_of(model));
  EXPECT_EQ(names_of(data.parts), Names{"tip"});
  ASSERT_EQ(paths_of(data), (Names{"pair/tip", "pair/tip", "P-7", "pair/tip", "pair/tip"}));
  EXPECT_NE(data.instances[0].group, data.instances[3].group);
  EXPECT_EQ(data.instances[4].pose, (Pose{{{-1, 0, 0, 9}, {0, 1, 0, 0}, {0, 0, 1, 20}}}));
  EXPECT_EQ(data.unit, "inch");
}

}  // namespace
}  // namespace kerf::test
