#include "formats.hpp"

namespace kerf::test {
namespace {

/// A triangle with two morph targets and two sets of joints. Its first vertex follows joint 0, the
/// second joint 1, and the third has three quarters of joint 0 and the rest of joint 1.
const std::string rigged_buffer =
    bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}) +  // Positions.
    bytes_of<float>({0, 0, 4, 0, 0, 4, 0, 0, 4}) +  // The first target.
    bytes_of<float>({0, 0, 0, 8, 0, 0, 0, 0, 0}) +  // The second.
    bytes_of<std::uint8_t>({0, 9, 9, 9, 1, 9, 9, 9, 9, 9, 9, 0}) +
    bytes_of<float>({1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0.75}) +
    bytes_of<std::uint8_t>({0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}) +
    bytes_of<float>({0, 0, 0, 0, 0, 0, 0, 0, 0.25, 0, 0, 0}) +
    bytes_of<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}) +  // Inverse bind matrices.
    bytes_of<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1});

const std::string rigged_triangle = R"({"asset": {"version": "2.0"}, "nodes": [NODES],
  "skins": [{"joints": [0, 1], "inverseBindMatrices": 7}],
  "meshes": [{"weights": [0, 0], "primitives": [{"targets": [{"POSITION": 1}, {"POSITION": 2}],
    "attributes": {"POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4, "JOINTS_1": 5, "WEIGHTS_1": 6}}]}],
  "accessors": [
    {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 3, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 108, "componentType": 5121, "count": 3, "type": "VEC4"},
    {"bufferView": 0, "byteOffset": 120, "componentType": 5126, "count": 3, "type": "VEC4"},
    {"bufferView": 0, "byteOffset": 168, "componentType": 5121, "count": 3, "type": "VEC4"},
    {"bufferView": 0, "byteOffset": 180, "componentType": 5126, "count": 3, "type": "VEC4"},
    {"bufferView": 0, "byteOffset": 228, "componentType": 5126, "count": 2, "type": "MAT4"}],
  "bufferViews": [{"buffer": 0, "byteLength": 356}],
  "buffers": [{"byteLength": 356, "uri": "a.bin"}]})";

/// The two joints where they were bound, and then the node of the skin.
const std::string bound_nodes =
    R"({"children": [1]}, {"translation": [0, 0, 2]}, {"mesh": 0, "skin": 0})";

io::MeshData rigged(const std::string& nodes, const std::string& from = "",
                    const std::string& to = "") {
  const Folder folder;
  folder.write("a.bin", rigged_buffer);
  return io::read_mesh(
      folder.write("a.gltf", with(with(rigged_triangle, "NODES", nodes), from, to)));
}

using Coordinates = std::vector<double>;

TEST(GltfPose, ANodesWeightsReplaceThoseOfItsMesh) {
  const io::MeshData mesh = rigged(R"({"mesh": 0, "scale": [1, 1, 2]},
      {"mesh": 0, "weights": [0, -1]}, {"mesh": 0}, {"mesh": 0, "weights": [0, 0]})",
                                   R"([0, 0], "primitives")", R"([0.5, 0.25], "primitives")");
  EXPECT_EQ(numbers_of(mesh.vertices), (Coordinates{0, 0, 4, 3,  0, 4, 0, 1, 4,  //
                                                    0, 0, 0, -7, 0, 0, 0, 1, 0,  //
                                                    0, 0, 2, 3,  0, 2, 0, 1, 2,  //
                                                    0, 0, 0, 1,  0, 0, 0, 1, 0}));
}

TEST(GltfPose, OnlyTheJointsMoveASkin) {
  const Coordinates stored = {0, 0, 0, 1, 0, 0, 0, 1, 0};
  EXPECT_EQ(numbers_of(rigged(bound_nodes).vertices), stored);
  const io::MeshData mesh = rigged(
      with(bound_nodes, R"("skin": 0})",
           R"("skin": 0, "scale": [-9, 9, 9]}, {"children": [2], "translation": [7, 7, 7]})"));
  EXPECT_EQ(numbers_of(mesh.vertices), stored);
  EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}}));
}

TEST(GltfPose, AVertexFollowsTheMeanOfItsJoints) {
  EXPECT_EQ(numbers_of(rigged(with(bound_nodes, "[0, 0, 2]", "[0, 0, 10]")).vertices),
            (Coordinates{0, 0, 0, 1, 0, 8, 0, 1, 2}));
  EXPECT_EQ(numbers_of(rigged(bound_nodes, R"(, "inverseBindMatrices": 7)", "").vertices),
            (Coordinates{0, 0, 0, 1, 0, 2, 0, 1, 0.5}));
}

TEST(GltfPose, JointsMoveWithTheirParentsAndAfterTheMorph) {
  const io::MeshData mesh =
      rigged(with(bound_nodes, R"("skin": 0)", R"("skin": 0, "weights": [1, 0])") +
             R"(, {"children": [0], "scale": [-1, 1, 3], "translation": [0, 5, 0]})");
  EXPECT_EQ(numbers_of(mesh.vertices), (Coordinates{0, 5, 12, -1, 5, 12, 0, 6, 12}));
  EXPECT_EQ(mesh.triangles, (Triangles{{0, 2, 1}}));
}

TEST(GltfPose, AVertexWithoutJointsMovesWithItsNode) {
  const std::string nodes = with(bound_nodes, R"("skin": 0)", R"("skin": 0, "scale": [2, 3, 1])");
  EXPECT_EQ(numbers_of(rigged(nodes, "JOINTS_0", "OTHER").vertices),
            (Coordinates{0, 0, 0, 2, 0, 0, 0, 3, 0}));
}

TEST(GltfPose, RefusalsNameTheCause) {
  std::string weights = R"("weights": [1)";
  for (int i = 0; i < 256; ++i) weights += ", 1";
  std::string sets = R"("JOINTS_0": 3)";
  for (int i = 2; i <= 256; ++i) {
    sets +=
        R"(, "JOINTS_)" + std::to_string(i) + R"(": 5, "WEIGHTS_)" + std::to_string(i) + "\": 6";
  }
  const std::vector<std::array<std::string, 3>> cases = {
      {R"("skin": 0)", R"("skin": 1)", "there is no skin 1"},
      {"[0, 1]", "[0]", "names a joint that the skin does not have"},
      {"[0, 1]", "[0, 5]", "there is no node 5"},
      {"[0, 1]", "[0, 1, 1]", "accessors[7] must have 3 items or more"},
      {"WEIGHTS_1", "OTHER", "WEIGHTS_1 is missing"},
      {R"("byteOffset": 180)", R"("byteOffset": 308)", "weight that is negative"},
      {R"("children": [1])", R"("children": [0, 1])", "contains itself"},
      {R"("weights": [0)", weights, "more morph targets than the limit of 256"},
      {R"("JOINTS_0": 3)", sets, "more sets of joints than the limit of 256"}};
  for (const auto& change : cases) {
    EXPECT_TRUE(holds(refusal([&] { rigged(bound_nodes, change[0], change[1]); }), change[2]));
  }
}

}  // namespace
}  // namespace kerf::test
