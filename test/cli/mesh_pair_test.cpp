// `kerf intersections` and `kerf clearance`.

#include <algorithm>

#include "cli/placed_parts.hpp"

namespace kerf::test {
namespace {

class MeshPair : public Cli {
 protected:
  /// Two small upright triangles. The second passes through the cube's triangle 2, in its top.
  MeshPair() { folder.write("fins.obj", fins); }

  /// Blocks that cross, that share a face, and that are apart; as instances and as one mesh.
  void write_row() {
    const std::size_t block = scene.add_part(block_shell({0, 0, 0}, {2, 2, 2}));
    for (const Double3& shift : Shell{{0, 0, 0}, {1, 0.5, 0.25}, {-2, 0, 0}, {9, 0, 0}}) {
      scene.place(block, pose_of(shift));
    }
    scene.place(block, pose_of({0, 1, 1.5}, {}, {-1, 1, 1}));
    scene.write_gltf(folder, "row");
    folder.write("flat.obj", scene.obj());
  }

  const std::string fins = shell_obj(
      {{5, 0, 0}, {5, 1, 0}, {5, 0, 1}, {0.75, 0.25, 0.5}, {0.75, 0.5, 2}, {0.75, 0.25, 2}});
  PlacedParts scene;
};

TEST_F(MeshPair, ListsTheTrianglesThatMeet) {
  const std::string header = "triangle_a,triangle_b,instance_a,instance_b\n";
  const Outcome found = run("kerf intersections cube.obj fins.obj");
  EXPECT_EQ(found.status, 0);
  EXPECT_EQ(found.out, header + "2,1,0,0\n");
  EXPECT_TRUE(holds(found.err, "12 triangles against 2 triangles: 1 intersecting pair"));

  const Outcome checked = run("kerf intersections fins.obj cube.obj --check");
  EXPECT_EQ(checked.status, 3);
  EXPECT_EQ(checked.out, header + "1,2,0,0\n");

  folder.write("big.obj", shell_obj(block_shell({-1, -1, -1}, {2, 2, 2})));
  EXPECT_EQ(table("kerf intersections cube.obj big.obj --any --check")["intersects"], Numbers{0});
  EXPECT_EQ(table("kerf intersections cube.obj fins.obj --any")["intersects"], Numbers{1});
}

TEST_F(MeshPair, ListsWhereOneMeshCrossesItself) {
  folder.write("soup.obj", shell_obj(block_shell({0, 0, 0}, {1, 1, 1}, 3)));
  EXPECT_EQ(table("kerf intersections soup.obj --check").at("triangle_a"), Numbers{});

  folder.write("both.obj", cube_obj + ("o fins\n" + fins));
  EXPECT_EQ(
      table("kerf intersections both.obj"),
      (Columns{
          {"triangle_a", {2}}, {"triangle_b", {13}}, {"instance_a", {0}}, {"instance_b", {1}}}));
  const Outcome checked = run("kerf intersections both.obj --any --check");
  EXPECT_EQ(checked.status, 3);
  EXPECT_EQ(checked.out, "intersects\n1\n");
}

TEST_F(MeshPair, InstancesIntersectAsTheFlattenedFile) {
  write_row();
  for (const std::string other : {"", " cube.obj"}) {
    const Columns found = table("kerf intersections row.gltf" + other);
    Columns wanted = table("kerf intersections flat.obj" + other);
    EXPECT_GT(wanted.at("triangle_a").size(), 20U);
    wanted["instance_a"] = scene.instances_of(wanted["triangle_a"]);
    if (other.empty()) wanted["instance_b"] = scene.instances_of(wanted["triangle_b"]);
    EXPECT_EQ(found, wanted) << other;
  }
}

TEST_F(MeshPair, MeasuresFromEdgeToEdge) {
  // Two blades that cross at right angles, whose vertices are all far from the other.
  folder.write("a.obj", shell_obj({{-50, 0, 0}, {50, 0, 0}, {0, 0, -40}}));
  folder.write("b.obj", shell_obj({{3, -50, 0.5}, {3, 50, 0.5}, {3, 0, 40}}));
  const std::string header =
      "distance,triangle_a,triangle_b,ax,ay,az,bx,by,bz,instance_a,instance_b\n";
  const Outcome outcome = run("kerf clearance a.obj b.obj");
  EXPECT_TRUE(outcome.out.starts_with(header));
  EXPECT_TRUE(holds(outcome.err, "a clearance of 0.5"));
  const Columns found = columns_of(outcome.out);
  const Columns wanted = columns_of(header + "0.5,0,0,3,0,0,3,0,0.5,0,0\n");
  for (const auto& [name, cell] : wanted) EXPECT_NEAR(found.at(name).at(0), cell[0], 1e-5) << name;

  EXPECT_EQ(run("kerf clearance a.obj b.obj --max-distance 0.25").out,
            header + "inf,-1,-1,nan,nan,nan,nan,nan,nan,-1,-1\n");
}

TEST_F(MeshPair, ABuriedPartHasNoClearance) {
  PlacedParts faces;
  for (const std::size_t face : faces.add_faces(block_shell({0, 0, 0}, {3, 3, 3}))) {
    faces.place(face, pose_of({-1, -1, -1}));
  }
  faces.write_gltf(folder, "faces");
  const Outcome outcome = run("kerf clearance faces.gltf cube.obj");
  EXPECT_TRUE(holds(outcome.out, "\n0,-1,"));
  EXPECT_TRUE(holds(outcome.err, "cube.obj lies inside faces.gltf"));
}

TEST_F(MeshPair, FindsTheNearestOfManyInstances) {
  // More than are asked one by one, 5 km away. Instance 123 stands out by 0.25.
  const std::size_t block = scene.add_part(block_shell({0, 0, 0}, {1, 1, 1}));
  for (int i = 0; i < 300; ++i) scene.place(block, pose_of({5e6 + 2 * i, 0, i == 123 ? 0.25 : 0}));
  scene.write_gltf(folder, "row");
  folder.write("roof.obj", shell_obj(block_shell({5e6, -1, 2}, {5e6 + 600, 2, 3})));
  const Columns found = table("kerf clearance roof.obj row.gltf");
  EXPECT_EQ(found.at("distance"), Numbers{0.75});
  EXPECT_EQ(found.at("instance_b"), Numbers{123});
  EXPECT_EQ(scene.instances_of(found.at("triangle_b")), Numbers{123});
  EXPECT_NEAR(found.at("bx").at(0), 5e6 + 246.5, 0.5001);
  EXPECT_EQ(found.at("bz"), Numbers{1.25});
}

TEST_F(MeshPair, RefusesBadInput) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"intersections", "A is required"},
      {"intersections cube.obj fins.obj third.obj", "third.obj"},
      {"intersections cube.obj --trace cube.obj", "named twice"},
      {"clearance cube.obj", "B is required"},
      {"clearance cube.obj fins.obj --max-distance -1", "zero or more"},
      {"clearance cube.obj fins.obj -o gap.html", ".csv or .npy"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_TRUE(refused(run("kerf " + arguments), 2, message)) << arguments;
  }
  EXPECT_TRUE(refused(run("kerf intersections cube.obj absent.stl --check"), 1, "absent.stl"));
}

}  // namespace
}  // namespace kerf::test
