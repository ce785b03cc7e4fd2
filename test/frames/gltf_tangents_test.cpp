// Corner tangents beside those that Blender's MikkTSpace wrote into a Khronos sample model.

#include <tiny_gltf.h>

#include <filesystem>
#include <numbers>

#include "frames/frame_checks.hpp"

namespace kerf::test::frames {
namespace {

template <class Item>
std::vector<Item> items_of(const tinygltf::Model& model, int number) {
  const tinygltf::Accessor& accessor = model.accessors.at(number);
  const tinygltf::BufferView& view = model.bufferViews.at(accessor.bufferView);
  EXPECT_EQ(accessor.ByteStride(view), static_cast<int>(sizeof(Item)));
  std::vector<Item> items(accessor.count);
  std::memcpy(items.data(),
              &model.buffers.at(view.buffer).data.at(view.byteOffset + accessor.byteOffset),
              items.size() * sizeof(Item));
  return items;
}

TEST(SmoothFrames, MatchTheTangentsOfAGltfAsset) {
  const std::string path = KERF_SHARED_DIR "/data/NormalTangentMirrorTest.glb";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is absent";
  tinygltf::Model model;
  std::string error;
  std::string warning;
  ASSERT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &warning, path)) << error;
  const tinygltf::Primitive& mesh = model.meshes.at(0).primitives.at(0);
  const auto positions = items_of<Float3>(model, mesh.attributes.at("POSITION"));
  const auto normals = items_of<Float3>(model, mesh.attributes.at("NORMAL"));
  const auto tangents = items_of<std::array<float, 4>>(model, mesh.attributes.at("TANGENT"));
  auto uvs = items_of<Float2>(model, mesh.attributes.at("TEXCOORD_0"));
  for (Float2& uv : uvs) uv[1] = 1 - uv[1];  // glTF's v runs downwards.
  const auto narrow = items_of<std::uint16_t>(model, mesh.indices);
  const std::vector<std::uint32_t> indices(narrow.begin(), narrow.end());

  const Frames frames = Topology(context(), {positions, uvs, indices}, {.weld = true})
                            .corner_frames(positions, {.vertex_normals = normals});
  ASSERT_EQ(frames.tangent.size(), 15'720U);
  std::vector<double> degrees;
  for (std::size_t c = 0; c < indices.size(); ++c) {
    const auto& [x, y, z, sign] = tangents[indices[c]];
    ASSERT_EQ(frames.sign[c], sign) << c;
    degrees.push_back(static_cast<double>(wide(frames.tangent[c]).angle_to({x, y, z})) * 180 /
                      std::numbers::pi);
  }
  std::sort(degrees.begin(), degrees.end());
  RecordProperty("median_degrees", testing::PrintToString(degrees[degrees.size() / 2]));
  RecordProperty("worst_degrees", testing::PrintToString(degrees.back()));
  EXPECT_LT(degrees.back(), 0.01);
}

}  // namespace
}  // namespace kerf::test::frames
