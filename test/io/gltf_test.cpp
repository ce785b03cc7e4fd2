#include "formats.hpp"

namespace kerf::test {
namespace {

/// Four positions, their UVs as normalized 16-bit numbers, and six indices.
const std::string gltf_buffer = bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) +
                                bytes_of<std::uint16_t>({0, 65535, 65535, 65535, 0, 0, 65535, 0}) +
                                bytes_of<std::uint16_t>({0, 1, 2, 2, 1, 3});

const std::string gltf_square = R"({"asset": {"version": "2.0"},
  "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2}]}],
  "accessors": [
    {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
    {"bufferView": 1, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC2"},
    {"bufferView": 1, "byteOffset": 16, "componentType": 5123, "count": 6, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 28}],
  "buffers": [{"byteLength": 76}]})";

std::string glb_of(std::string json) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto size = static_cast<std::uint32_t>(json.size());
  return "glTF" + bytes_of<std::uint32_t>({2, size + 28 + 76, size}) + "JSON" + json +
         bytes_of<std::uint32_t>({76}) + std::string("BIN\0", 4) + gltf_buffer;
}

io::MeshData square_with(const std::string& from, const std::string& to) {
  return mesh_in("a.glb", glb_of(with(gltf_square, from, to)));
}

std::string gltf_with_uri(const std::string& uri) {
  return with(gltf_square, "76}", R"(76, "uri": ")" + uri + "\"}");
}

TEST(Gltf, PositionsUvsAndUnit) {
  const io::MeshData mesh = mesh_in("a.GLB", glb_of(gltf_square));
  EXPECT_EQ(numbers_of(mesh.vertices), (std::vector<double>{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}));
  EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {2, 1, 3}}));
  EXPECT_EQ(mesh.uvs, (std::vector<Double2>{{0, 0}, {1, 0}, {0, 1}, {1, 1}}));
  EXPECT_EQ(mesh.uv_triangles, mesh.triangles);
  EXPECT_EQ(mesh.unit, "meter");
}

TEST(Gltf, StripsFansAndLines) {
  EXPECT_EQ(square_with(R"("indices": 2)", R"("mode": 5)").triangles,
            (Triangles{{0, 1, 2}, {1, 3, 2}}));
  EXPECT_EQ(square_with(R"("indices": 2)", R"("mode": 6)").triangles,
            (Triangles{{1, 2, 0}, {2, 3, 0}}));
  EXPECT_EQ(square_with(R"("indices": 2)", R"("mode": 1)").triangles, Triangles());
  EXPECT_EQ(square_with(R"("POSITION": 0, "TEXCOORD_0": 1)", "").triangles, Triangles());
}

TEST(Gltf, NestedAndMirroredInstances) {
  // The rotation takes x to y, y to z and z to x.
  const io::MeshData mesh = square_with(R"([{"mesh": 0}])", R"([
      {"matrix": [1,0,0,0, 0,1,0,0, 10,0,1,0, 5000000.125,0,0,1], "children": [1, 2]},
      {"mesh": 0, "scale": [2,3,1], "rotation": [0.5,0.5,0.5,0.5], "translation": [0,1,0]},
      {"mesh": 0, "scale": [-1,1,1]}, {"mesh": 0, "name": "in no scene"}])");
  const double x = 5000000.125;
  EXPECT_EQ(numbers_of(mesh.vertices),
            (std::vector<double>{x, 1, 0, x,     3, 0, x + 30, 1, 3, x + 30, 3, 3,
                                 x, 0, 0, x - 1, 0, 0, x,      1, 0, x - 1,  1, 0}));
  EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {2, 1, 3}, {4, 6, 5}, {6, 7, 5}}));
  EXPECT_EQ(mesh.uv_triangles, mesh.triangles);
  EXPECT_EQ(square_with(R"("scenes": [{"nodes": [0]}],)", "").triangle_count(), 2U);
}

TEST(Gltf, SparseAndStridedAccessors) {
  const io::MeshData sparse = square_with(R"("VEC3")", R"("VEC3", "sparse": {"count": 1,
      "indices": {"bufferView": 1, "byteOffset": 18, "componentType": 5123},
      "values": {"bufferView": 0, "byteOffset": 36}})");
  EXPECT_EQ(numbers_of(sparse.vertices), (std::vector<double>{0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0}));
  const io::MeshData strided =
      square_with(R"("byteLength": 48)", R"("byteLength": 48, "byteStride": 8)");
  EXPECT_EQ(numbers_of(strided.vertices),
            (std::vector<double>{0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0}));
}

TEST(Gltf, WholeNumbersMayBeWrittenAsReals) {
  std::string json = gltf_square;
  for (const char* whole : {"\"mesh\": 0", "[0", "\"POSITION\": 0", "\"indices\": 2", "5123",
                            "\"count\": 6", "\"byteOffset\": 16", "\"bufferView\": 1", "76"}) {
    json = with(json, whole, whole + std::string(".0"));
  }
  const io::MeshData mesh =
      mesh_in("a.glb", glb_of(with(json, R"("byteOffset": 48)", R"("byteOffset": 4.8e1)")));
  EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {2, 1, 3}}));
  EXPECT_EQ(mesh.uvs, (std::vector<Double2>{{0, 0}, {1, 0}, {0, 1}, {1, 1}}));
}

TEST(Gltf, AnAccessorWithoutAViewStartsFromZeros) {
  const std::string no_positions = with(gltf_square, R"("bufferView": 0,)", "");
  EXPECT_EQ(numbers_of(mesh_in("a.glb", glb_of(no_positions)).vertices), std::vector<double>(12));
  const std::string indices = R"("bufferView": 1, "byteOffset": 16,)";
  EXPECT_EQ(square_with(indices, "").triangles, Triangles(2));
  EXPECT_EQ(square_with(indices, R"("sparse": {"count": 2,
                "indices": {"bufferView": 1, "byteOffset": 18, "componentType": 5123},
                "values": {"bufferView": 1, "byteOffset": 24}},)")
                .triangles,
            (Triangles{{0, 1, 3}, {0, 0, 0}}));

  // Compressed positions have no view either, and they are not zeros.
  const std::string draco =
      with(no_positions, R"("indices")",
           R"("extensions": {"KHR_draco_mesh_compression": {"bufferView": 0}}, "indices")");
  EXPECT_TRUE(holds(mesh_refusal("a.glb", glb_of(draco)), "draco"));
  const std::string huge = with(no_positions, R"("count": 4)", R"("count": 65537)");
  EXPECT_TRUE(holds(mesh_refusal("a.glb", glb_of(huge)), "announces 65537"));
}

TEST(Gltf, OnlySomePrimitivesHaveUvs) {
  const std::string bare = R"({"attributes": {"POSITION": 0}, "indices": 2})";
  const io::MeshData mesh =
      mesh_in("a.glb", glb_of(with(with(gltf_square, "2}]}]", "2}, " + bare + "]}]"),
                                   R"([{"attributes")", '[' + bare + R"(, {"attributes")")));
  const Triangle none = {miss, miss, miss};
  EXPECT_EQ(mesh.triangles,
            (Triangles{{0, 1, 2}, {2, 1, 3}, {4, 5, 6}, {6, 5, 7}, {8, 9, 10}, {10, 9, 11}}));
  EXPECT_EQ(mesh.uv_triangles, (Triangles{none, none, {0, 1, 2}, {2, 1, 3}, none, none}));
}

TEST(Gltf, UnknownChunksAndLaterVersionsAreRead) {
  const std::string plain = glb_of(gltf_square);
  const std::size_t binary = plain.size() - gltf_buffer.size() - 8;
  for (const std::size_t place : {binary, plain.size()}) {
    std::string file = plain;
    file.insert(place, bytes_of<std::uint32_t>({4}) + "NOTEtext");
    file.replace(8, 4, bytes_of<std::uint32_t>({static_cast<std::uint32_t>(file.size())}));
    EXPECT_EQ(mesh_in("a.glb", file).vertices(1, 0), 1) << place;
  }
  EXPECT_EQ(square_with(R"("2.0")", R"("2.1")").triangle_count(), 2U);
  EXPECT_EQ(square_with(R"("2.0")", R"("2.1", "minVersion": "2.0")").triangle_count(), 2U);
}

TEST(Gltf, EmbeddedBuffers) {
  // The floats 0 0 0, 1 0 0 and 0 1 0, and a byte to spare.
  const std::string digits = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA/w";
  for (const char* padding : {"==", ""}) {
    const std::string json = R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 37, "uri": "data:application/gltf-buffer;base64,)" +
                             digits + padding + "\"}]}";
    EXPECT_EQ(numbers_of(mesh_in("a.gltf", json).vertices),
              (std::vector<double>{0, 0, 0, 1, 0, 0, 0, 1, 0}));
  }
}

TEST(Gltf, DepthIsLimited) {
  const auto with_extras = [](int depth, const char* open, char close) {
    std::string extras = R"("extras": )";
    for (int i = 0; i < depth; ++i) extras += open;
    return glb_of(with(gltf_square, R"("scenes")",
                       extras + '0' + std::string(depth, close) + R"(, "scenes")"));
  };
  EXPECT_EQ(mesh_in("a.glb", with_extras(999, "[", ']')).triangle_count(), 2U);
  for (const int depth : {1000, 100'000}) {
    EXPECT_TRUE(holds(mesh_refusal("a.glb", with_extras(depth, "[", ']')), "limit of 1000"));
    EXPECT_TRUE(holds(mesh_refusal("a.glb", with_extras(depth, R"({"a":)", '}')), "limit of 1000"));
  }
  const auto with_parents = [](int count) {
    std::string nodes = "[";
    for (int i = 1; i <= count; ++i) nodes += R"({"children": [)" + std::to_string(i) + "]},";
    return glb_of(with(gltf_square, R"([{"mesh")", nodes + R"({"mesh")"));
  };
  EXPECT_EQ(mesh_in("a.glb", with_parents(998)).triangle_count(), 2U);
  EXPECT_TRUE(holds(mesh_refusal("a.glb", with_parents(30'000)), "nested more than 1000 deep"));
}

TEST(Gltf, BuffersComeOnlyFromItsFolder) {
  const Folder folder;
  create_directories(folder.path() / "model/data");
  const std::string outside = folder.write("outside.bin", gltf_buffer);
  folder.write("model/data/a b.bin", gltf_buffer);
  const auto read = [&](const std::string& uri) {
    return io::read_mesh(folder.write("model/a.gltf", gltf_with_uri(uri)));
  };
  EXPECT_EQ(read("data/a%20b.bin").triangle_count(), 2U);
  EXPECT_TRUE(holds(refusal([&] { read("absent.bin"); }), "absent.bin"));
  for (const std::string& uri : std::vector<std::string>{
           outside, "../outside.bin", "data/../../outside.bin", "%2E%2E/outside.bin",
           "data/a%20b.bin%00.png", "file://" + outside}) {
    EXPECT_TRUE(holds(refusal([&] { read(uri); }), "is not in the file's folder")) << uri;
  }
}

TEST(Gltf, APlusInAUriIsAPlus) {
  const Folder folder;
  for (const char* name : {"a+b.bin", "a b+c.bin", "50% a.bin", "5%25.bin", "c d.bin"}) {
    folder.write(name, gltf_buffer);
  }
  folder.write("a b.bin", std::string(gltf_buffer.size(), '\0'));
  for (const char* uri :
       {"a+b.bin", "a%2Bb.bin", "a%20b+c.bin", "50% a.bin", "5%25.bin", "c+d.bin"}) {
    const std::string json = gltf_with_uri(uri);
    EXPECT_EQ(io::read_mesh(folder.write("a.gltf", json)).vertices(1, 0), 1) << uri;
    EXPECT_EQ(io::read_mesh(folder.write("a.glb", glb_of(json))).vertices(1, 0), 1) << uri;
  }
  const std::string second =
      with(with(gltf_square, "76}", R"(76}, {"byteLength": 76, "uri": "a+b.bin"})"),
           R"("buffer": 0)", R"("buffer": 1)");
  EXPECT_EQ(io::read_mesh(folder.write("a.glb", glb_of(second))).vertices(1, 0), 1);
  EXPECT_TRUE(holds(mesh_refusal("a.gltf", gltf_with_uri("x+y.bin")), "'x+y.bin'"));
}

TEST(Gltf, ImagesDoNotMatter) {
  EXPECT_EQ(square_with(R"("scenes")", R"("extensionsRequired": ["KHR_texture_basisu"],
      "images": [{"uri": "absent.png"}, {"bufferView": 0, "mimeType": "image/png"},
                 {"uri": "data:image/png;base64,AAAA"}], "scenes")")
                .triangle_count(),
            2U);
}

TEST(Gltf, RefusalsNameTheCause) {
  // Each node holds the next one twice.
  std::string doubling = "[";
  for (int i = 1; i <= 31; ++i) {
    const std::string next = std::to_string(i);
    doubling.append(R"({"children": [)").append(next).append(",").append(next).append("]},");
  }
  const std::vector<std::array<std::string, 3>> cases = {
      {"2.0", "1.0", "glTF 1"},
      {"2.0", "3.0", "this is glTF '3.0'"},
      {R"("2.0")", R"("2.1", "minVersion": "2.1")", "minVersion is '2.1'"},
      {"asset", "other", "asset.version is missing"},
      {R"("scenes")", "scenes", "line 2, column 3"},
      {R"("byteOffset": 16)", R"("byteOffset": 16.5)", "accessors[2].byteOffset must be a whole"},
      {R"("byteOffset": 16)", R"("byteOffset": "16")", "accessors[2].byteOffset must be a whole"},
      {R"("byteOffset": 16)", R"("byteOffset": 1e30)", "accessors[2].byteOffset must be a whole"},
      {R"("mesh": 0)", R"("mesh": 0, "scale": [1, "2", 3])", "nodes[0].scale[1] must be a number"},
      {R"("mesh": 0)", R"("mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"a": 1}})",
       "gpu_instancing.attributes is missing"},
      {R"("indices": 2)", R"("mode": 7)", "unknown mode 7"},
      {"attributes", "other", "attributes is missing"},
      {"5126", "5130", "unknown component type 5130"},
      {R"(true, "count": 4)", R"(true, "count": 3)", "TEXCOORD_0 has 3 items for 4 positions"},
      {"76}", "80}", "buffer is cut short at 76 bytes"},
      {"76}", R"(76, "uri": "data:;base64,AA*A"})", "not valid base64"},
      {R"("scenes")", R"("extensionsRequired": ["KHR_draco_mesh_compression"], "scenes")", "draco"},
      {R"("mesh": 0)", R"("mesh": 1)", "there is no mesh 1"},
      {R"("mesh": 0)", R"("children": [0])", "contains itself"},
      {R"("mesh": 0)", R"("mesh": 0, "scale": [1])", "transform is incomplete"},
      {R"("POSITION": 0)", R"("POSITION": 9)", "there is no accessor 9"},
      {"VEC3", "VEC2", "must have 3 numbers"},
      {R"("count": 4)", R"("count": 5)", "too short for its 5 items"},
      {R"("byteLength": 28)", R"("byteLength": 32)", "too short"},
      {R"("count": 6)", R"("count": 5)", "with 5 corners"},
      {R"("byteOffset": 16)", R"("byteOffset": 0)", "there is no vertex 65535"},
      {R"("count": 6)", R"("count": 12000000000)", "announces 12000000000"},
      {R"([{"mesh")", doubling + R"({"mesh")", "than the limit"}};
  for (const auto& [from, to, cause] : cases) {
    EXPECT_TRUE(holds(mesh_refusal("a.glb", glb_of(with(gltf_square, from, to))), cause));
  }
}

TEST(Gltf, EveryCutIsRefused) {
  expect_cuts_refused("a.glb", glb_of(gltf_square), glb_of(gltf_square).size(), io::read_mesh);
  const std::string zeros =
      gltf_with_uri("data:application/octet-stream;base64," + std::string(102, 'A') + "==");
  expect_cuts_refused("a.gltf", zeros, zeros.size(), io::read_mesh);
}

}  // namespace
}  // namespace kerf::test
