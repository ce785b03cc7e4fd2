#include "formats.hpp"

namespace kerf::test {
namespace {

const std::string off_body = "0 0 0\n1 0 0\n1 1 0\n0 1 0.1\n4 0 1 2 3\n";
const std::string off_square = "OFF\n4 1 4\n" + off_body;

/// The square, with `more` after each vertex and `face_color` after the face.
std::string off_with(const std::string& header, const std::string& more,
                     const std::string& face_color = "") {
  return header + "\n0 0 0 " + more + "\n1 0 0 " + more + "\n1 1 0 " + more + "\n0 1 0.1 " + more +
         "\n4 0 1 2 3 " + face_color;
}

TEST(Off, ReadsAsProgramsWriteIt) {
  for (const std::string& file :
       {off_square, "OFF4 1 0\n" + off_body, "OFF 4 1\n" + off_body, "4 1 0\n" + off_body,
        "3\n4 1 4\n" + off_body, "nOFF\n3\n4 1 0\n" + off_body,
        "\xEF\xBB\xBF# OFF BINARY\r\noff # a square\r\n\r\n4\t1\t0\r\n# x y z\r\n" + off_body +
            "\n#",
        with(off_square, "0.1", "1,0e-1"), off_with("COFF\n4 1 0", "255 0 0 255", "0.5 0.5 0.5"),
        off_with("NOFF\n4 1 0", "0 0 1", "7"), off_with("CNOFF4 1 0", "0 0 1 1 1 1"),
        with(with(off_square, "4 1 4", "4 3 4"), "4 0 1", "1 2\n2 0 3 1 0 0\n4 0 1"),
        std::string("4OFF 4 1 0\n0 0 0 1\n2 0 0 2\n-4 -4 0 -4\n0 2 0.2 2\n4 0 1 2 3")}) {
    const io::MeshData mesh = mesh_in("a.OFF", file);
    EXPECT_EQ(numbers_of(mesh.vertices),
              (std::vector<double>{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0.1}))
        << file;
    EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {0, 2, 3}})) << file;
    EXPECT_TRUE(mesh.uv_triangles.empty());
  }
  EXPECT_EQ(mesh_in("a.off", "OFF\n0 0 0\n").triangle_count(), 0U);
}

TEST(Off, UvsComeLast) {
  for (const std::string& file :
       {off_with("STOFF 4 1 0", "0.25 0.5"), off_with("STCNOFF 4 1 0", "0 0 1 9 9 9 9 0.25 0.5")}) {
    const io::MeshData mesh = mesh_in("a.off", file);
    EXPECT_EQ(mesh.uvs, std::vector<Double2>(4, {0.25, 0.5}));
    EXPECT_EQ(mesh.uv_triangles, mesh.triangles);
  }
}

TEST(Off, AConcaveFaceKeepsItsArea) {
  const std::string arrow = "OFF 4 1 0\n0 0 0\n1 3 0\n2 0 0\n1 9 0\n4 0 1 2 3\n";
  EXPECT_EQ(io::summarize(mesh_in("a.off", arrow)).area, 6);
}

TEST(Off, RefusalsNameTheCause) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"OFF", "<html>", "line 1: this is no OFF mesh"},
      {"OFF\n", std::string("OFF BINARY\n\0\0\0\4", 15), "binary OFF"},
      {"OFF", "nOFF 5", "5 dimensions"},
      {"OFF", "STOFF", "line 3: expected a number, but the line ends"},
      {"4 1 4", "4 -1 4", "line 2: expected the count of faces, but found '-1'"},
      {"4 1 4\n", "4 1 4 ", "line 2: expected the first vertex on a line of its own"},
      {"4 1 4", "4000000000 1 4", "4000000000 vertices and 1 faces, but the file is cut short"},
      {"4 1 4", "4 5000000000 4", "the limits are"},
      {"4 1 4", "4 2 4",
       "line 7: the header announces 4 vertices and 2 faces, but the file is cut"},
      {"4 1 4", "4 0 4", "line 7: the header announces 4 vertices and 0 faces, but more follows"},
      {"4 1 4", "3 1 4", "line 6: a face has no corners"},
      {"1 1 0", "1 1", "line 5: expected a number, but the line ends"},
      {"0 1 2 3", "1 2 3 4", "line 7: there is no vertex 4: numbers start at 0"},
      {"0 1 2 3", "0 1 2", "line 7: expected a vertex number, but the line ends"}};
  for (const auto& [from, to, cause] : cases) {
    EXPECT_TRUE(holds(mesh_refusal("a.off", with(off_square, from, to)), cause));
  }
  expect_cuts_refused("a.off", off_square, off_square.size() - 1,
                      [](const std::filesystem::path& path) { io::read_mesh(path); });
}

}  // namespace
}  // namespace kerf::test
