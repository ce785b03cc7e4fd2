#include "formats.hpp"

namespace kerf::test {
namespace {

std::vector<double> xyz_in(const std::string& text) {
  return numbers_of(io::read_points(Folder().write("scan.XYZ", text)));
}

TEST(Xyz, AsScannersSaveIt) {
  for (const char* text :
       {"1.5 2 3\n4 5 6\n", "2\n1.5 2 3 255 0 0\n4 5 6 0 255 0\n", "1.5,2,3,0.7\r\n4,5,6,0.9\r\n",
        "//Intensity Z Y X\n2\n9 3 2 1.5\n9 6 5 4\n", "1,5\t2\t3\t0\t0\t1\n4\t5\t6\t0\t0\t1"}) {
    EXPECT_EQ(xyz_in(text), (std::vector<double>{1.5, 2, 3, 4, 5, 6})) << text;
  }
}

TEST(Xyz, APtsFileHasACountForEachScan) {
  const auto read = [](const std::string& text) {
    return numbers_of(io::read_points(Folder().write("scan.pts", text)));
  };
  const std::string scans = "1\n1 2 3 -100 5 6 7\n2\n7 8 9 -100 1 2 3\n4 5 6 -100 1 2 3\n";
  EXPECT_EQ(read(scans), (std::vector<double>{1, 2, 3, 7, 8, 9, 4, 5, 6}));
  EXPECT_TRUE(
      holds(refusal([&] { read(with(scans, "\n2\n", "\n3\n")); }), "announces 4 rows, but has 3"));
  EXPECT_TRUE(
      holds(refusal([&] { read(with(scans, "1\n", "2\n")); }), "line 3: expected 7 columns"));
}

TEST(Xyz, PointNumbersAreNotTakenForX) {
  for (const char* text :
       {"101,50.1,30.2,12.5\n102,51.1,31.2,12.6\n105,52.1,32.2,12.7\n",
        "101,50.1,30.2,12.5\n102,51.1,31.2,12.6\n", "10 50 30 12,5\n20 51 31 12\n"}) {
    EXPECT_TRUE(holds(refusal([&] { xyz_in(text); }), "number the rows")) << text;
  }
  for (const char* text : {"1 2.5 3 9\n1 5 6 9\n", "1 2.5 3 9\n4.5 5 6 9\n", "1 2 3 9\n4 5 6 9\n",
                           "1 2.5 3\n4 5 6\n", "1 2.5 3 9\n"}) {
    EXPECT_EQ(xyz_in(text).at(0), 1) << text;
  }
}

TEST(Xyz, RefusesWhatItCouldMisread) {
  EXPECT_TRUE(holds(refusal([] { xyz_in("4000000000\n1 2 3\n"); }),
                    "announces 4000000000 rows, but has 1"));
  EXPECT_TRUE(holds(refusal([] { xyz_in("1 5 5 5\n2 6 6 6\n3 7 7 7\n"); }), "number the rows"));
  EXPECT_TRUE(holds(refusal([] { xyz_in("1 5 5 5\n6 6 6\n"); }), "line 2: expected 4 columns"));
}

std::string utf16_of(const std::u16string& text, bool big) {
  std::string bytes;
  for (const char16_t unit : u'\uFEFF' + text)
    bytes += big ? big_endian(unit) : bytes_of<char16_t>({unit});
  return bytes;
}

TEST(Utf16, ReadsLikeUtf8) {
  for (const bool big : {false, true}) {
    EXPECT_EQ(xyz_in(utf16_of(u"x\ty\tname\r\n\u22121\t2\t\U0001F600\r\n", big)),
              (std::vector<double>{-1, 2}));
    const std::u16string stl =
        u"solid\nfacet normal 0 0 1 outer loop\nvertex 0 0 0 vertex 1 0 0 vertex 0 7 0\nendloop "
        u"endfacet endsolid";
    EXPECT_EQ(mesh_in("a.stl", utf16_of(stl, big)).vertices(2, 1), 7);
  }
}

TEST(Utf16, LineEndsAcrossBlocksCountOnce) {
  // The reader takes 65,536 bytes at a time.
  for (std::size_t blanks = 32'760; blanks < 32'770; ++blanks) {
    const std::string wide = utf16_of(std::u16string(blanks, u' ') + u"\r\nv x\r\n", false);
    EXPECT_TRUE(holds(mesh_refusal("a.obj", wide), "line 2:"));
    EXPECT_TRUE(
        holds(mesh_refusal("a.obj", std::string(blanks + 32'768, ' ') + "\r\nv x"), "line 2:"));
  }
}

}  // namespace
}  // namespace kerf::test
