#include <limits>

#include "formats.hpp"

namespace kerf::test {
namespace {

const std::string ply_vertex =
    "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
const std::string ply_face = "element face 2\nproperty list uchar int vertex_indices\n";
const std::string ply_corners = "0 0 0\n1 0 0\n1 0.1 0\n0 1 5\n";
const std::vector<double> ply_numbers = {0, 0, 0, 1, 0, 0, 1, 0.1, 0, 0, 1, 5};

std::string ply_file(const std::string& format, const std::string& elements,
                     const std::string& data) {
  return "ply\nformat " + format + " 1.0\n" + elements + "end_header\n" + data;
}

std::string text_ply() {
  return ply_file("ascii", ply_vertex + ply_face, ply_corners + "3 0 1 2\n3 0 2 3\n");
}

/// Its data begins with a line feed.
std::string binary_ply() {
  return ply_file("binary_little_endian",
                  "element mark 1\nproperty uchar m\n" + ply_vertex + ply_face,
                  "\n" + bytes_of<float>({0, 0, 0, 1, 0, 0, 1, 0.1F, 0, 0, 1, 5}) + "\3" +
                      bytes_of<int>({0, 1, 2}) + "\3" + bytes_of<int>({0, 2, 3}));
}

std::string with_header_ends(const std::string& file, const std::string& end) {
  const std::size_t data = file.find("end_header") + 11;
  std::string header;
  for (const char c : file.substr(0, data)) header += c == '\n' ? end : std::string(1, c);
  return header + file.substr(data);
}

TEST(Ply, TextAsPeopleSaveIt) {
  const std::string clean = text_ply();
  for (const std::string& file :
       {clean, "\xEF\xBB\xBF" + clean, with_header_ends(clean, "\r\n"),
        with_header_ends(clean, "\r"), clean + "\n\n",
        with(clean, "element face", "Made by a scanner\n\nELEMENT Face"), with(clean, "0.1", "0,1"),
        with(clean, "3 0 1 2", "3\n\t0 1.0 2 \n"), with(clean, "vertex_indices", "vertex_index")}) {
    const io::MeshData mesh = mesh_in("a.PLY", file);
    EXPECT_EQ(numbers_of(mesh.vertices), ply_numbers) << file;
    EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {0, 2, 3}})) << file;
  }
}

TEST(Ply, BinaryDataStartsAfterAnyLineEnd) {
  for (const char* end : {"\n", "\r\n", "\r"}) {
    const io::MeshData mesh = mesh_in("a.ply", with_header_ends(binary_ply(), end));
    EXPECT_EQ(mesh.vertices.scalar(), Scalar::float32);
    EXPECT_EQ(mesh.vertices(2, 1), double{0.1F});
    EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {0, 2, 3}}));
  }
}

TEST(Ply, BigEndianDoublesInAnyOrder) {
  std::string data = big_endian<float>(9) + big_endian<std::int16_t>(3) + std::string("\2\0\1", 3) +
                     big_endian<std::int32_t>(1) + big_endian<double>(9);
  for (const int i : {0, 1, 2}) {
    data += big_endian(static_cast<std::int16_t>(-i)) + "\7" + big_endian(5620417.3 + i) +
            big_endian<std::uint32_t>(4000000000);
  }
  const io::MeshData mesh = mesh_in(
      "a.ply",
      ply_file("binary_big_endian",
               "element face 1\nproperty float q\nproperty list short uint8 vertex_indices\n"
               "element nothing 4000000000\nelement edge 1\nproperty list int double w\n"
               "element vertex 3\nproperty int16 z\nproperty uchar red\n"
               "property float64 y\nproperty uint x\n",
               data));
  EXPECT_EQ(numbers_of(mesh.vertices), (std::vector<double>{4e9, 5620417.3, 0, 4e9, 5620417.3 + 1,
                                                            -1, 4e9, 5620417.3 + 2, -2}));
  EXPECT_EQ(mesh.triangles, (Triangles{{2, 0, 1}}));
}

TEST(Ply, TrianglesAndQuadsAcrossManyBuffers) {
  constexpr std::uint32_t count = 12'000;
  std::string data(12 * (count + 3), '\0');
  Triangles expected;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t corners = i % 1000 == 7 ? 4 : 3;
    data += static_cast<char>(corners);
    for (std::uint32_t k = 0; k < corners; ++k) data += big_endian(i + k);
    for (std::uint32_t k = 2; k < corners; ++k) expected.push_back({i, i + k - 1, i + k});
  }
  const std::string file = ply_file(
      "binary_big_endian", with(ply_vertex, "4", "12003") + with(ply_face, "2", "12000"), data);
  EXPECT_EQ(mesh_in("a.ply", file).triangles, expected);
  EXPECT_TRUE(
      holds(mesh_refusal("a.ply", with(file, "\3" + big_endian(500), "\3" + big_endian(-2))),
            "there is no vertex -2"));
}

TEST(Ply, ConcaveFacesBeforeTheirVertices) {
  const io::MeshData mesh =
      mesh_in("a.ply", ply_file("ascii", with(ply_face, "2", "1") + ply_vertex,
                                "4 0 1 2 3\n0 0 0\n2 1 0\n4 0 0\n2 3 0\n"));
  EXPECT_EQ(io::summarize(mesh).area, 4);  // The fan would have 8.
}

TEST(Ply, UvsOfVerticesOrCorners) {
  const io::MeshData by_vertex = mesh_in(
      "a.ply", ply_file("ascii", ply_vertex + "property float t\nproperty float s\n" + ply_face,
                        "0 0 0 0 0\n1 0 0 0 1\n1 1 0 2 1\n0 1 0 2 0\n3 0 1 2\n3 0 2 3\n"));
  EXPECT_EQ(by_vertex.uvs, (std::vector<Double2>{{0, 0}, {1, 0}, {1, 2}, {0, 2}}));
  EXPECT_EQ(by_vertex.uv_triangles, by_vertex.triangles);
  const io::MeshData by_corner = mesh_in(
      "a.ply", ply_file("ascii", ply_vertex + ply_face + "property list uchar float texcoord\n",
                        ply_corners + "3 0 1 2 0\n3 0 2 3 6 1 2 3 4 5 6\n"));
  EXPECT_EQ(by_corner.uvs, (std::vector<Double2>{{1, 2}, {3, 4}, {5, 6}}));
  EXPECT_EQ(by_corner.uv_triangles, (Triangles{{miss, miss, miss}, {0, 1, 2}}));
}

TEST(Ply, Strips) {
  const std::string strips = "element tristrips 1\nproperty list int int vertex_indices\n";
  EXPECT_EQ(
      mesh_in("a.ply", ply_file("ascii", ply_vertex + strips, ply_corners + "8 0 1 3 2 -1 2 1 0"))
          .triangles,
      (Triangles{{0, 1, 3}, {1, 2, 3}, {2, 1, 0}}));
}

TEST(Ply, RefusalsNameTheCause) {
  const std::string clean = text_ply();
  const std::vector<std::pair<std::string, std::string>> cases = {
      {with(clean, "ply", "off"), "no PLY file"},
      {with(clean, "ascii", "binary"), "line 2: unknown format 'binary'"},
      {with(clean, "float y", "half y"), "line 5: unknown type 'half'"},
      {with(clean, "property float y",
            "property\xC2\xA0"
            "float y"),
       "line 5: there are stray"},
      {with(clean, "float z", "float w"), "x, y and z"},
      {with(clean, "face 2", "face -2"), "line 7: element 'face' has no valid count"},
      {with(clean, "vertex_indices", "corners"), "has no 'vertex_indices'"},
      {with(clean, "1 0 0\n", "1 0\n"), "line 12: found '0.1 0' after"},
      {with(clean, "0.1", "abc"), "line 12: expected a number, but found 'abc'"},
      {with(clean, "3 0 2 3", "3 0 2 4"), "line 15: there is no vertex 4"},
      {with(clean, "3 0 2 3", "3 0 2 2.5"), "line 15: expected a whole number"},
      {with(clean, "3 0 2 3", "2 0 2"), "line 15: a face needs 3 corners"},
      {with(clean, "face 2", "face 1"), "line 15: there is more data"},
      {with(binary_ply(), "face 2", "face 1"), "there is more data"},
      {with(clean, "face 2", "face 4000000000"), "announces 4000000000 of element 'face'"},
      {with(binary_ply(), "face 2", "face 4000000000"), "announces 4000000000 of element 'face'"},
      {with(binary_ply(), "vertex 4", "vertex 18446744073709551615"), "announces 1844"}};
  for (const auto& [file, cause] : cases) EXPECT_TRUE(holds(mesh_refusal("a.ply", file), cause));
}

TEST(Ply, EveryCutIsRefused) {
  expect_cuts_refused("a.ply", text_ply(), text_ply().size() - 1, io::read_mesh);
  expect_cuts_refused("a.ply", binary_ply(), binary_ply().size(), io::read_mesh);
  expect_cuts_refused("a.ply", binary_ply(), binary_ply().size(), io::read_points);
}

TEST(Ply, PointsInBatches) {
  const Folder folder;
  EXPECT_EQ(numbers_of(io::read_points(folder.write("a.ply", text_ply()))), ply_numbers);
  io::TableReader reader(folder.write("b.ply", binary_ply()), io::TableKind::points);
  EXPECT_EQ(reader.read(3).scalar(), Scalar::float32);
  EXPECT_EQ(numbers_of(reader.read(3)), (std::vector<double>{0, 1, 5}));
  EXPECT_TRUE(reader.read().empty());
  EXPECT_TRUE(
      holds(refusal([&] { io::read_rays(folder.path() / "a.ply"); }), "rays have the 6 or 8"));
}

TEST(Ply, RaysTakeTheNormalsUnlessTheyHaveDirections) {
  const auto rays = [](const std::vector<const char*>& names, const std::string& row) {
    std::string element = "element vertex 1\n";
    for (const char* name : names) element.append("property float ").append(name) += '\n';
    return numbers_of(io::read_rays(Folder().write("a.ply", ply_file("ascii", element, row))));
  };
  EXPECT_EQ(rays({"nx", "ny", "nz", "x", "y", "z"}, "4 5 6 1 2 3"),
            (std::vector<double>{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(
      rays({"x", "y", "z", "nx", "ny", "nz", "dx", "dy", "dz", "t_min"}, "1 2 3 0 0 0 4 5 6 7"),
      (std::vector<double>{1, 2, 3, 4, 5, 6, 7, std::numeric_limits<double>::infinity()}));
}

}  // namespace
}  // namespace kerf::test
