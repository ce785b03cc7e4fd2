#include <map>

#include "assemblies.hpp"
#include "formats.hpp"

namespace kerf::test {
namespace {

TEST(RealFiles, Volumes) {
  const std::filesystem::path data = KERF_SHARED_DIR "/data";
  if (!exists(data)) GTEST_SKIP() << data << " is absent";
  EXPECT_NEAR(io::summarize(io::read_mesh(data / "plate_holes.STL")).volume, 767362.1, 0.05);
  const io::MeshSummary tube = io::summarize(io::read_mesh(data / "round.stl"));
  EXPECT_NEAR(tube.volume, 277.9147, 5e-5);
  EXPECT_NEAR(tube.bounds.value().max[2] - tube.bounds.value().min[2], 60.96, 1e-5);

  io::MeshData block = io::read_mesh(data / "angle_block.STL");
  io::weld(block, {1e-14});
  EXPECT_TRUE(io::summarize(block).closed);
  EXPECT_NEAR(io::summarize(block).volume, 1.145523, 5e-7);
}

TEST(RealFiles, MirroredUvs) {
  const std::filesystem::path path = KERF_SHARED_DIR "/data/NormalTangentMirrorTest.glb";
  if (!exists(path)) GTEST_SKIP() << path << " is absent";
  const io::MeshData mesh = io::read_mesh(path);
  EXPECT_EQ(mesh.vertices.size(), 2770U);
  EXPECT_EQ(mesh.triangle_count(), 5240U);
  int mirrored = 0;
  for (const auto& [a, b, c] : mesh.uv_triangles) {
    const Double2 &p = mesh.uvs.at(a), &q = mesh.uvs.at(b), &r = mesh.uvs.at(c);
    if ((q[0] - p[0]) * (r[1] - p[1]) < (q[1] - p[1]) * (r[0] - p[0])) ++mirrored;
  }
  EXPECT_EQ(mirrored, 40);
}

// Each file takes the last entry that its path starts with.
//
// The counts do not come from kerf. They are the corners less two of each face line in OBJ and text
// PLY, the records or facets of an STL, the triangle tags of a 3MF, the header's count in binary
// PLY, and for glTF the accessors' counts, summed over the nodes of the scene.
const std::map<std::string, std::size_t> assimp_triangles = {{"3MF/box", 12},
                                                             {"OBJ/Wuson", 3732},
                                                             {"OBJ/box", 12},
                                                             {"OBJ/box_longline", 944},
                                                             {"OBJ/concave", 64},
                                                             {"OBJ/cube", 12},
                                                             {"OBJ/empty_mat", 256},
                                                             {"OBJ/multiple", 1},
                                                             {"OBJ/point_cloud", 0},
                                                             {"OBJ/regr01", 2710},
                                                             {"OBJ/regr_", 4},
                                                             {"OBJ/space", 64},
                                                             {"OBJ/spider", 1368},
                                                             {"OBJ/testline", 0},
                                                             {"OBJ/testmixed", 12},
                                                             {"OBJ/testpoints", 0},
                                                             {"PLY/Wuson", 3732},
                                                             {"PLY/cube", 12},
                                                             {"PLY/float-color", 1},
                                                             {"PLY/issue623", 0},
                                                             {"PLY/points", 0},
                                                             {"STL/3DSMax", 2000},
                                                             {"STL/Spider", 1368},
                                                             {"STL/Wuson", 3732},
                                                             {"STL/sphere", 285},
                                                             {"STL/triangle", 1},
                                                             {"STL/triangle_with_two", 2},
                                                             {"glTF2/2Cylinder", 121496},
                                                             {"glTF2/Box", 12},
                                                             {"glTF2/ClearCoat", 37116},
                                                             {"glTF2/TestNoRoot", 0},
                                                             {"glTF2/cameras", 2},
                                                             {"glTF2/glTF-Asset-Generator", 2},
                                                             {"glTF2/glTF-Sample-Models", 12},
                                                             {"glTF2/issue_3269", 10},
                                                             {"glTF2/simple_skin", 8},
                                                             {"glTF2/textureTransform", 24},
                                                             {"glTF2/wrongTypes", 12}};

// These are damaged, but for glTF 1 and Draco, which are other formats.
const std::map<std::string, std::string> assimp_refusals = {
    {"OBJ/number_formats", "'3.1+e2'"},
    {"PLY/pond", "cut short"},
    {"glTF/", "glTF 1"},
    {"glTF2/IncorrectVertexArrays", "35 corners"},
    {"glTF2/IndexOutOfRange", "there is no vertex"},
    {"glTF2/MissingBin", "BoxTextured0.bin"},
    {"glTF2/RecursiveNodes", "contains itself"},
    {"glTF2/SchemaFailures", "BoxTextured0.bin"},
    {"glTF2/draco", "KHR_draco_mesh_compression"},
    {"glTF2/wrongTypes/badArray", "primitives must be an array"},
    {"invalid/empty", "empty"},
    {"invalid/malformed", "there is no vertex 0"},
    {"invalid/malformed2", "3 corners"}};

template <class Value>
const Value* entry_for(const std::map<std::string, Value>& table, const std::string& name) {
  const Value* found = nullptr;
  for (const auto& [start, value] : table) found = name.starts_with(start) ? &value : found;
  return found;
}

bool has_only_points_or_lines(const std::string& name) {
  const std::size_t at = name.rfind("PrimitiveMode_");
  if (at == std::string::npos) return false;
  const int number = std::stoi(name.substr(at + 14));
  return number <= 3 || (number >= 7 && number <= 10);
}

TEST(RealFiles, EveryAssimpTestModel) {
  const std::filesystem::path models = "/usr/share/assimp/models";
  if (!exists(models)) GTEST_SKIP() << "Debian's assimp-testmodels is absent";
  int read = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(models)) {
    const std::string extension = ' ' + entry.path().extension().string() + ' ';
    if (!holds(" .stl .STL .obj .ply .gltf .glb .3mf ", extension)) continue;
    const std::string name = entry.path().lexically_relative(models).string();
    if (const std::string* cause = entry_for(assimp_refusals, name)) {
      EXPECT_TRUE(holds(refusal([&] { io::read_mesh(entry); }), *cause)) << name;
      EXPECT_TRUE(holds(refusal([&] { io::read_assembly(entry.path()); }), *cause)) << name;
    } else if (const std::size_t* count = entry_for(assimp_triangles, name)) {
      EXPECT_EQ(io::read_mesh(entry).triangle_count(), has_only_points_or_lines(name) ? 0 : *count)
          << name;
      EXPECT_TRUE(keeps_the_mesh(entry)) << name;
      ++read;
    } else {
      std::cout << "No count is known for " << name << ", of a later version of the package\n";
    }
  }
  EXPECT_GE(read, 75);
}

TEST(RealFiles, AnEngineKeepsItsParts) {
  const std::filesystem::path path =
      "/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb";
  if (!exists(path)) GTEST_SKIP() << "Debian's assimp-testmodels is absent";
  const io::AssemblyData engine = io::read_assembly(path);
  // The file's JSON has 29 meshes, and 67 nodes with a mesh.
  EXPECT_EQ(engine.parts.size(), 29U);
  EXPECT_EQ(engine.instances.size(), 67U);
  for (const io::InstanceData& instance : engine.instances) EXPECT_NE(instance.name, "");
}

TEST(RealFiles, EverySharedModelIsItsInstances) {
  const std::filesystem::path shared = KERF_SHARED_DIR;
  if (!exists(shared / "cases")) GTEST_SKIP() << shared << " is absent";
  int read = 0;
  for (const char* folder : {"cases", "more-cases", "data"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(shared / folder)) {
      const std::string extension = ' ' + entry.path().extension().string() + ' ';
      if (!holds(" .stl .STL .obj .ply .off .gltf .glb .3mf ", extension)) continue;
      const std::string cause = refusal([&] { io::read_mesh(entry); });
      EXPECT_EQ(refusal([&] { io::read_assembly(entry.path()); }), cause);
      if (cause != "no error") continue;
      EXPECT_TRUE(keeps_the_mesh(entry)) << entry;
      ++read;
    }
  }
  EXPECT_GE(read, 40);
}

}  // namespace
}  // namespace kerf::test
