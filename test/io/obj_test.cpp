#include <algorithm>
#include <cmath>

#include "files.hpp"

namespace kerf::test {
namespace {

const std::string four_vertices = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0.1\n";
using Triangles = std::vector<Triangle>;

io::MeshData read_obj(const std::string& text) {
  return io::read_mesh(Folder().write("part.OBJ", text));
}

TEST(Obj, ReadsAsExportersWriteIt) {
  const std::vector<std::string> files = {
      four_vertices + "f 1 2 3 4\n",
      four_vertices + "f -4 -3 -2 -1",
      four_vertices + "vn 0 0 1\nf 1/1/1 2/2/1 3/3/1 4/4/1\n",
      four_vertices + "f -4/-4 -3/-3 -2/-2 -1/-1\n",
      "f 1 2 3 4\n" + four_vertices,
      four_vertices + "vn 0 0 1\ng a b\nusemtl C:\\dir\\\nf 1//1 2//1 3//1 4//1 # quad\nl 1 2\n",
      four_vertices + "# a comment \\\nf 1/0/1 2/0/1 3/0/1\nf 1/ 3/ 4/\n",
      ("\xEF\xBB\xBFv\t0\t0\t0\r\nv 1 0 0 1\r\n  v +1 1e0 0 0.5 0.5 0.5\r\nv 0 1 \\\r\n0,1\r\n"
       "f 1 2 \\ \r\n 3\\\r\n4\r\n"),
      "v 0 0 0\rv 1 0 0\rv 1 1 0\rv 0 1 .1\rf 1 2 3 4\r"};
  for (const std::string& file : files) {
    const io::MeshData mesh = read_obj(file);
    EXPECT_EQ(numbers_of(mesh.vertices),
              (std::vector<double>{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0.1}))
        << file;
    EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {0, 2, 3}})) << file;
    EXPECT_TRUE(mesh.uv_triangles.empty()) << file;
  }
}

TEST(Obj, KeepsOrderAndDegenerateTriangles) {
  const io::MeshData mesh = read_obj(four_vertices + "f -1 -1 -2\nv 2 2 2\nf -1 1 2\nf 1 1 1 1\n");
  EXPECT_EQ(mesh.triangles, (Triangles{{3, 3, 2}, {4, 0, 1}, {0, 0, 0}, {0, 0, 0}}));
}

TEST(Obj, KeepsUvsWhereOnlySomeFacesHaveThem) {
  const io::MeshData mesh = read_obj(four_vertices +
                                     "vt 0.25 0.5 0\nvt 1\nf 1 2 3\nf 1/2 2/1/7 3/-1\n"
                                     "f 1 2/1 3\nf 1 3 4\n");
  EXPECT_EQ(mesh.uvs, (std::vector<Double2>{{0.25, 0.5}, {1, 0}}));
  EXPECT_EQ(mesh.uv_triangles,
            (Triangles{{miss, miss, miss}, {1, 0, 1}, {miss, 0, miss}, {miss, miss, miss}}));
}

TEST(Obj, LineEndsMayFallOnTheEdgeOfABlock) {
  for (std::size_t padding = 65530; padding < 65540; ++padding) {
    const std::string text = std::string(padding, '#') + "\r\nv 0 0 0\r\nf 1 1 2\r\n";
    EXPECT_TRUE(holds(refusal([&] { read_obj(text); }), "line 3: there is no vertex 2"));
  }
}

TEST(Obj, ErrorsNameTheLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"f 1 2 5\nf 1 2 3\n", "part.OBJ: line 5: there is no vertex 5: the file has 4"},
      {"f 0 1 2\n", "line 5: there is no vertex 0"},
      {"f -5 1 2\n", "line 5: there is no vertex -5"},
      {"f 1 2 4294967297\n", "there is no vertex 4294967297"},
      {"f 1/1 2/2 3/1\nvt 0 0\n", "line 5: there is no texture coordinate 2"},
      {"f 1/-1 2/1 3/1\nvt 0 0\n", "line 5: a texture coordinate is counted back"},
      {"f 1/x 2/1 3/1\n", "line 5: expected a texture coordinate number, but found 'x'"},
      {"f 1 2\n", "line 5: a face needs 3 corners"},
      {"f 1 2 3.5\n", "found '3.5'"},
      {"f 1 2 3 \\\n", "cut short"},
      {"v 1 2\n", "line 5: expected a number, but the line ends"},
      {"v 1 2 3x\n", "found '3x'"},
      {"v 1 2 1e999\n", "found '1e999'"},
      {"v 0e-999 5e-324 -0.01e-999\n", "found '-0.01e-999'"},
      {"surf 0 1 0 1 1 2 3 4\n", "free-form"},
      {std::string(8, '\0'), "offset 34: a zero byte"}};
  for (const auto& one : cases) {
    EXPECT_TRUE(holds(refusal([&] { read_obj(four_vertices + one.first); }), one.second));
  }
  EXPECT_TRUE(holds(refusal([] { read_obj("<html>\n"); }), "no OBJ mesh"));
}

TEST(Obj, EveryCutIsRefusedOrAPrefix) {
  const std::string whole = cube_obj;
  const Triangles all = read_obj(whole).triangles;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    Triangles some;
    refusal([&] { some = read_obj(whole.substr(0, size)).triangles; });
    ASSERT_LT(some.size(), all.size() + 1);
    EXPECT_TRUE(std::equal(some.begin(), some.end(), all.begin())) << size;
  }
}

/// One face, with its outline in the plane across `axis`. Corner i has vertex i and UV i.
std::string face_obj(const std::vector<Double2>& outline, std::size_t axis) {
  std::ostringstream text;
  std::string face = "f";
  for (std::size_t i = 0; i < outline.size(); ++i) {
    Double3 p{};
    p[(axis + 1) % 3] = outline[i][0];
    p[(axis + 2) % 3] = outline[i][1];
    text << "v " << p[0] << ' ' << p[1] << ' ' << p[2] << "\nvt 0 0\n";
    face += ' ' + std::to_string(i + 1) + '/' + std::to_string(i + 1);
  }
  return text.str() + face;
}

/// The triangles of a face always sum to its signed area. They tile it only if none is reversed.
void expect_tiling(const std::vector<Double2>& outline, std::size_t axis) {
  const auto cross = [&](std::size_t i, std::size_t j) {
    return outline[i][0] * outline[j][1] - outline[i][1] * outline[j][0];
  };
  double area = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) area += cross(i, (i + 1) % outline.size());
  const std::string text = face_obj(outline, axis);
  const io::MeshData mesh = read_obj(text);
  ASSERT_EQ(mesh.triangles.size(), outline.size() - 2);
  EXPECT_EQ(mesh.uv_triangles, mesh.triangles);
  double covered = 0;
  for (const Triangle& t : mesh.triangles) {
    const double part = cross(t[0], t[1]) + cross(t[1], t[2]) + cross(t[2], t[0]);
    ASSERT_GE(part * area, 0) << text;
    covered += part;
  }
  EXPECT_EQ(covered, area) << text;
}

TEST(Obj, ConcaveFacesAreTiledFromAnyCornerAndSide) {
  using Outline = std::vector<Double2>;
  const Outline arrow = {{0, 0}, {1, 3}, {2, 0}, {1, 9}};
  const Outline repeated = {{0, 0}, {1, 3}, {1, 3}, {2, 0}, {1, 9}, {0, 0}};
  const Outline ell = {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
  const Outline slit = {{0, 0}, {4, 0}, {4, 4}, {2, 4}, {2, 1}, {2, 4}, {0, 4}};
  const Outline frame = {{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0},
                         {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}};
  for (Outline outline : {arrow, repeated, ell, slit, frame}) {
    for (std::size_t i = 0; i < outline.size(); ++i) {
      std::rotate(outline.begin(), outline.begin() + 1, outline.end());
      expect_tiling(outline, i % 3);
      expect_tiling({outline.rbegin(), outline.rend()}, i % 3);
    }
  }
}

TEST(Obj, RandomSkylinesAreTiled) {
  std::mt19937 random(1);
  for (std::size_t trial = 0; trial < 300; ++trial) {
    // Small whole numbers, so that many corners are in line.
    const int width = trial == 0 ? 2000 : 2 + static_cast<int>(random() % 12);
    std::vector<Double2> outline;
    for (int x = 0; x < 2 * width; ++x) {
      const double height = 1 + static_cast<double>(random() % 4);
      outline.push_back(x < width ? Double2{1.0 * x, -height}
                                  : Double2{2.0 * width - 1 - x, height});
    }
    expect_tiling(outline, trial % 3);
  }
}

TEST(Obj, AFaceThatCrossesItselfKeepsItsCount) {
  const std::string text = face_obj({{0, 0}, {5, 5}, {5, 0}, {0, 3}, {7, 2}, {1, -3}}, 2);
  EXPECT_EQ(read_obj(text).triangles.size(), 4U);
}

}  // namespace
}  // namespace kerf::test
