#include "files.hpp"

namespace kerf::test {
namespace {

const std::vector<float> two_triangles = {0, 0, 0, 1, 0, 0, 0, 1, 0.1F, 5, 5, 5, 5, 5, 5, -6, 7, 8};
const std::vector<double> two_triangles_wide(two_triangles.begin(), two_triangles.end());

const std::string one_facet =
    " facet normal 0 0 1\n  outer loop\n   vertex 0.1 0 0\n   vertex 5412345.678 0 0\n"
    "   vertex 0 1 -2\n  endloop\n endfacet\n";
const std::vector<double> one_facet_numbers = {0.1, 0, 0, 5412345.678, 0, 0, 0, 1, -2};

io::MeshData read_stl(const std::string& bytes, const std::string& name = "part.stl") {
  return io::read_mesh(Folder().write(name, bytes));
}

std::string stl_refusal(const std::string& bytes) {
  return refusal([&] { read_stl(bytes); });
}

TEST(Stl, BinaryIsASoupOfFloats) {
  const io::MeshData mesh = read_stl(binary_stl(two_triangles, 2), "PART.Stl");
  EXPECT_TRUE(mesh.soup);
  EXPECT_EQ(mesh.vertices.scalar(), Scalar::float32);
  EXPECT_EQ(mesh.triangle_count(), 2U);
  EXPECT_EQ(mesh.triangle(1), (Triangle{3, 4, 5}));
  EXPECT_EQ(numbers_of(mesh.vertices), two_triangles_wide);
  EXPECT_EQ(read_stl(binary_stl({}, 0, "solid")).triangle_count(), 0U);
}

TEST(Stl, BinaryAsExportersWriteIt) {
  for (const std::string header : {"", "solid part", "solid a\nfacet normal 0 0 1\n"}) {
    for (const std::string& tail : {std::string(), std::string("\r\n"), std::string(100, '\0'),
                                    std::string(50, ' '), std::string("endsolid part")}) {
      const io::MeshData mesh = read_stl(binary_stl(two_triangles, 2, header) + tail);
      EXPECT_EQ(numbers_of(mesh.vertices), two_triangles_wide) << header << tail;
    }
    const io::MeshData uncounted = read_stl(binary_stl(two_triangles, 0, header));
    EXPECT_EQ(numbers_of(uncounted.vertices), two_triangles_wide) << header;
  }
}

TEST(Stl, BinaryOfSeveralBlocks) {
  std::vector<double> numbers(9 * 2500);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<double>(i);
  const std::string bytes = binary_stl({numbers.begin(), numbers.end()}, 2500);
  EXPECT_EQ(numbers_of(read_stl(bytes).vertices), numbers);
}

TEST(Stl, RefusesAWrongCount) {
  EXPECT_TRUE(holds(stl_refusal(binary_stl(two_triangles, 4000000000U)),
                    "part.stl: the header announces 4000000000 triangles, but the file holds 2"));
  EXPECT_TRUE(holds(stl_refusal(binary_stl(two_triangles, 1)), "but the file holds 2"));
  EXPECT_TRUE(holds(stl_refusal(binary_stl(two_triangles, 0).substr(0, 150)), "offset 150"));
}

TEST(Stl, AsciiAsExportersWriteIt) {
  const std::vector<std::string> files = {
      "solid part\n" + one_facet + "endsolid part\n",
      "\xEF\xBB\xBF\n  solid\n" + one_facet + "endsolid\n\x1A",
      "solid facet 2 vertex\n color 1 0 0\n" + one_facet + "end solid other",
      "solid empty\nendsolid empty\nsolidpart\n" + one_facet + "endsolidpart",
      ("SOLID A\r\nFacet Normal -1.#IND nan nan\r\nOUTER\tLOOP\r\nVERTEX +1.0E-001 0 0\r\n"
       "VERTEX 5412345,678 0 0\rVERTEX 0. 1 -2\rENDLOOP\r\nENDFACET\r\nENDSOLID\r\n"),
      ("solid a facet normal 0 0 1 outer loop vertex .1 0 0 vertex 5412345.678 0 0 vertex 0 1 -2 "
       "endloop endfacet endsolid a"),
      ("solid\nfacetnormal 0 0 1\nouterloop\nvertex .1 0 0\nvertex 5412345.678 0 0\nvertex 0 1 -2\n"
       "end loop\nEND\tFACET\nend solid\n")};
  for (const std::string& file : files) {
    EXPECT_EQ(numbers_of(read_stl(file).vertices), one_facet_numbers) << file;
  }
  EXPECT_EQ(read_stl(files[0] + files[0] + files[4]).triangle_count(), 3U);
}

TEST(Stl, AsciiErrorsNameTheLine) {
  const std::string start = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n";
  const std::string end = "endloop\nendfacet\nendsolid\n";
  EXPECT_TRUE(holds(stl_refusal(start + "vertex 0 1 x\n" + end),
                    "part.stl: line 6: expected a number, but found 'x'"));
  EXPECT_TRUE(holds(stl_refusal(start + end), "line 6: expected 'vertex'"));
  EXPECT_TRUE(holds(stl_refusal(start + "vertex 0 1 0\nvertex 1 1 0\n" + end), "line 7"));
  EXPECT_TRUE(holds(stl_refusal(start + "vertex 0 1 0\nend facet\n" + end), "expected 'loop'"));
  EXPECT_TRUE(holds(stl_refusal("solid\n" + one_facet), "no 'endsolid' after 1"));
  EXPECT_TRUE(holds(stl_refusal("<html>" + std::string(100, 'a')), "line 1: expected 'solid'"));
}

TEST(Stl, EveryCutIsRefused) {
  const std::string text = "solid part\n" + one_facet + one_facet + "endsolid";
  for (const std::string& whole :
       {binary_stl(two_triangles, 2), binary_stl(two_triangles, 2, "solid part"), text}) {
    for (std::size_t size = 0; size < whole.size(); ++size) {
      EXPECT_TRUE(holds(stl_refusal(whole.substr(0, size)), "part.stl: ")) << size;
    }
  }
}

TEST(MeshFiles, UnreadableFilesNameTheCause) {
  const Folder folder;
  const auto message = [](const auto& path) { return refusal([&] { io::read_mesh(path); }); };
  EXPECT_TRUE(holds(message(folder.path() / "absent.stl"), "absent.stl: cannot read: No such"));
  EXPECT_TRUE(holds(message(folder.path()), "it is a folder"));
  EXPECT_TRUE(holds(message(folder.write("part.xyzzy", "ISO")), "must end in .stl, .obj"));
  EXPECT_TRUE(holds(message(folder.write("ground.tif", "II")), "a height map is no mesh"));
  EXPECT_TRUE(holds(message(folder.write("none.obj", "")), "is empty"));
}

TEST(MeshFiles, KnownFormatsAreRefusedWithTheWayToConvertThem) {
  const Folder folder;
  const std::vector<std::array<std::string, 3>> cases = {
      {"a.BREP", "BREP", "CAD program"},        {"a.igs", "IGES", "CAD program"},
      {"a.fbx", "FBX", "assimp export"},        {"a.dxf", "DXF", "assimp export"},
      {"N39W106.hgt", "HGT", "gdal_translate"}, {"a.stl.gz", "compressed", "unpack"}};
  for (const auto& [name, format, way] : cases) {
    const auto path = folder.write(name, "data");
    for (const std::string& message :
         {refusal([&] { io::read_mesh(path); }), refusal([&] { io::read_height_map(path); })}) {
      EXPECT_TRUE(holds(message, name + ": kerf does not read "));
      EXPECT_TRUE(holds(message, format));
      EXPECT_TRUE(holds(message, way));
    }
  }
}

}  // namespace
}  // namespace kerf::test
