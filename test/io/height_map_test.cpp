#include <cmath>

#include "height_maps.hpp"

namespace kerf::test {
namespace {

const std::string esri_grid =
    "ncols 3\nnrows 2\nxllcorner 431000\nyllcorner -8\ncellsize 0.5\nNODATA_value -1\n"
    "1 2.1 -1\n4 5 6\n";

TEST(EsriGrid, AsProgramsSaveIt) {
  const std::string& clean = esri_grid;
  for (const std::string& file :
       {clean,
        "\xEF\xBB\xBF" + with(clean, "ncols 3\nnrows 2\n", "NROWS\t2\r\n\r\n NCOLS   3.0\r\n"),
        with(clean, "corner 431000\nyllcorner -8", "center 431000.25\nyllcenter -7.75"),
        with(clean, "cellsize 0.5", "dx 0,5\ndy 0.5"),
        with(clean, "2.1 -1\n4", "\n2,1 -1.0 4\n"),
        with(clean, "NODATA_value -1\n1 2.1 -1", "1 2.1 -9999"),
        with(clean, "-1\n1 2.1 -1", "-9999.9\n1 2.1 -9999.900390625"),
        with(clean, "-1\n1 2.1 -1", "-999.900024414062\n1 2.1 -999.9"),
        with(clean, "-1\n1 2.1 -1", "-1.79769313486232e+308\n1 2.1 -1.79769313486232e+308"),
        with(clean, "-1\n1 2.1 -1", "-1.7976931348623157e+308\n1 2.1 -1,7977E308"),
        with(clean, "-1\n1 2.1 -1", "-1.79769313486232e+308\n1 2.1 -3.402823e+38"),
        with(clean, "-1\n1 2.1 -1", "null\n1 2.1 NULL"),
        with(clean, "-1\n1 2.1 -1", "-inf\n1 2.1 -inf"),
        with(clean, "-1\n1 2.1 -1", "NA\n1 2.1 NA"),
        with(clean, "-1\n1 2.1 -1", "-1.#QNAN\n1 2.1 -1.#QNAN0"),
        with(clean, "2.1 -1", "2.1 -1.#IND00"),
        with(clean, "2.1 -1", "2.1 -3.4e38"),
        with(clean, "NODATA_value", "byteorder LSBFIRST\nnodata"),
        with(clean, "cellsize 0.5", "cellsize 0.5\ndx 0.5\ndy 0.5"),
        std::string("ncols 3 nrows 2 xllcorner 431000 yllcorner -8 cellsize .5 1 2.1 null 4 5 6"),
        with(clean, "-1\n1 2.1 -1", "nan\n1 2.1 nan"),
        with(clean, "-1\n1 2.1 -1", "-3.4028234663852886e+38\n1 2.1 -3.402823e+038")}) {
    const io::HeightMap map = map_in("a.ASC", file);
    EXPECT_EQ(heights_in(map), (Heights{4, 5, 6, 1, 2.1, a_hole})) << file;
    EXPECT_EQ(map.grid.columns, 3U);
    EXPECT_EQ(map.grid.rows, 2U);
    EXPECT_EQ(map.grid.spacing, (Double2{0.5, 0.5})) << file;
    EXPECT_EQ(map.grid.origin, (Double2{431000.25, -7.75})) << file;
  }
  EXPECT_EQ(heights_in(map_in("a.asc", with(clean, "2.1 -1", "2.1 -1.000001"))).back(), -1.000001);
  EXPECT_EQ(heights_in(map_in("a.asc", with(clean, "\n1 2.1", "\nnull 2.1")))[3], a_hole);
  EXPECT_EQ(heights_in(map_in("a.asc", clean, 2)), (Heights{8, 10, 12, 2, 4.2, a_hole}));
  EXPECT_EQ(map_in("a.asc", with(clean, "cellsize 0.5", "dx 2\ndy 4")).grid.origin,
            (Double2{431001, -6}));
}

TEST(EsriGrid, RefusalsNameTheCause) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"ncols 3\n", "", "has no 'ncols'"},
      {"nrows 2", "nrows 1", "'nrows' must be a whole number from 2"},
      {"nrows 2", "nrows 2\nnrows 2", "line 3: the header has 'nrows' twice"},
      {"cellsize 0.5", "cellsize 0", "above 0"},
      {"cellsize 0.5", "cellsize 0.5 2", "line 5: expected one number"},
      {"cellsize", "rotation", "line 5: 'rotation' is no height"},
      {"ncols 3", "north: 10", "GRASS"},
      {"cellsize 0.5", "cellsize 0.5\ndx 1", "either 'cellsize' or 'dx'"},
      {"NODATA_value -1", "NODATA_value", "line 6: expected a number, but the line ends"},
      {"yllcorner -8", "", "either 'yllcorner' or 'yllcenter'"},
      {"5 6", "5 x", "line 8: expected a number, but found 'x'"},
      {"5 6", "5 6 7", "2 rows of 3 heights, but more follow"},
      {"3\nnrows 2", "50000\nnrows 40000",
       "40000 rows of 50000 heights, but the file is cut short"}};
  for (const auto& [from, to, cause] : cases) {
    EXPECT_TRUE(holds(map_refusal("a.asc", with(esri_grid, from, to)), cause));
  }
  expect_cuts_refused("a.asc", esri_grid, esri_grid.size() - 1, read_unscaled_map);
}

std::string png_chunk(const std::string& type, const std::string& data) {
  return big_endian(static_cast<std::uint32_t>(data.size())) + type + data +
         big_endian(crc_of(type + data));
}

struct PngHeader {
  char depth = 16;
  char color_type = 0;
  std::string chunks;
  char interlaced = 0;
  std::uint32_t side = 2;
};

/// A square image of these lines of samples. Samples of less than 8 bits come packed in bytes.
std::string png_of(const std::vector<std::vector<std::uint16_t>>& lines, const PngHeader& header) {
  std::string raw;
  for (const auto& line : lines) {
    raw += '\0';
    for (const std::uint16_t sample : line)
      raw += big_endian(sample).substr(header.depth <= 8 ? 1 : 0);
  }
  uLongf size = compressBound(raw.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(raw.data()), raw.size());
  const std::string kind = {header.depth, header.color_type, 0, 0, header.interlaced};
  return "\x89PNG\r\n\x1A\n" +
         png_chunk("IHDR", big_endian(header.side) + big_endian(header.side) + kind) +
         header.chunks + png_chunk("IDAT", packed.substr(0, size)) + png_chunk("IEND", "");
}

TEST(PngMap, SixteenBitsWithTheTopRowLast) {
  const std::string gamma = png_chunk("gAMA", big_endian(45455));
  const std::string file = png_of({{1, 258}, {40000, 65535}}, {.chunks = gamma});
  EXPECT_EQ(heights_in(map_in("a.PNG", file)), (Heights{40000, 65535, 1, 258}));
  EXPECT_EQ(heights_in(map_in("a.png", file, 0.5)), (Heights{20000, 32767.5, 0.5, 129}));
  EXPECT_EQ(heights_in(map_in("a.png", png_of({{1}, {2}, {3, 4}}, {.interlaced = 1}))),
            (Heights{3, 4, 1, 2}));
  expect_cuts_refused("a.png", file, file.size(), read_unscaled_map);
}

TEST(PngMap, GreyInAnyFormWithTransparentHoles) {
  const std::string palette =
      png_chunk("PLTE", "\7\7\7\1\1\1\3\3\3\4\4\4") + png_chunk("tRNS", {'\0'});
  for (const std::string& file :
       {png_of({{1, 2}, {3, 4}}, {.chunks = png_chunk("tRNS", big_endian<std::uint16_t>(2))}),
        png_of({{1, 9, 2, 0}, {3, 9, 4, 9}}, {16, 4}),
        png_of({{1, 1, 1, 255, 9, 0, 0, 0}, {3, 3, 3, 255, 4, 4, 4, 255}}, {8, 6}),
        png_of({{1, 0}, {2, 3}}, {8, 3, palette})}) {
    EXPECT_EQ(heights_in(map_in("a.png", file)), (Heights{3, 4, 1, a_hole}));
  }
}

TEST(PngMap, SmallSamplesAsStored) {
  EXPECT_EQ(heights_in(map_in("a.png", png_of({{0x1F}, {0x70}}, {4}))), (Heights{7, 0, 1, 15}));
  EXPECT_EQ(heights_in(map_in("a.png", png_of({{0x70}, {0x80}}, {2}))), (Heights{2, 0, 1, 3}));
  EXPECT_EQ(heights_in(map_in("a.png", png_of({{0x40}, {0x80}}, {1}))), (Heights{1, 0, 0, 1}));
  const std::string clear = png_chunk("tRNS", big_endian<std::uint16_t>(7));
  EXPECT_EQ(heights_in(map_in("a.png", png_of({{0x1F}, {0x70}}, {4, 0, clear}))),
            (Heights{a_hole, 0, 1, 15}));
  // The numbers of a palette's entries are no heights.
  const std::string palette = png_chunk("PLTE", "\7\7\7\x22\x22\x22");
  EXPECT_EQ(heights_in(map_in("a.png", png_of({{0x01}, {0x10}}, {4, 3, palette}))),
            (Heights{34, 7, 7, 34}));
}

TEST(PngMap, RefusalsNameTheCause) {
  EXPECT_TRUE(holds(map_refusal("a.png", png_of({{1, 1, 1, 1, 2, 1}, {1, 1, 1, 1, 1, 1}}, {8, 2})),
                    "colours"));
  EXPECT_TRUE(holds(map_refusal("a.png", png_of({{1}}, {.side = 1})), "at least 2 by 2"));
  EXPECT_TRUE(holds(map_refusal("a.png", png_of({{1}}, {.side = 32768})),
                    "announces 32768 by 32768 pixels, but the file is cut short"));
  // This file is long enough for its pixels, and decoding them would give another message.
  const std::string padding = png_chunk("paDd", std::string(200000, ' '));
  EXPECT_TRUE(holds(map_refusal("a.png", png_of({{1}}, {1, 0, padding, 0, 32769})),
                    "32769 by 32769 samples, but the limit"));
  EXPECT_TRUE(holds(map_refusal("a.png", esri_grid), "Not a PNG"));
  EXPECT_TRUE(
      holds(refusal([] { map_in("a.asc", esri_grid, std::nan("")); }, ErrorCode::invalid_argument),
            "scale"));
}

/// The heights that kerf reads from these samples, in two rows.
template <class Number>
Heights array_heights(const std::string& type, const std::vector<Number>& samples,
                      const io::HoleOptions& holes = {}, double scale = 1) {
  const std::string shape = "(2, " + std::to_string(samples.size() / 2) + ")";
  return heights_in(io::read_height_map(
      Folder().write("a.npy", npy_file(type, shape, bytes_of(samples))), {scale}, holes));
}

TEST(MapHoles, TheUsualMarks) {
  using Floats = std::numeric_limits<float>;
  const Heights wanted = {-400, a_hole, 8848, 0};
  for (const float mark : {Floats::lowest(), Floats::max(), -3.4e38F, 9.96921e36F, -9999.F,
                           -32767.F, -32768.F, -99999.F, -999999.F}) {
    EXPECT_EQ(array_heights<float>("<f4", {-400, mark, 8848, 0}), wanted) << mark;
  }
  EXPECT_EQ(array_heights<double>("<f8", {-400, -1.797e308, 8848, 0}), wanted);
  EXPECT_EQ(array_heights<std::int16_t>("<i2", {-200, -32768, 4424, 0}, {}, 2), wanted);
  EXPECT_EQ(array_heights<float>("<f4", {-9999, -32768, Floats::lowest(), 5}),
            (Heights{a_hole, a_hole, a_hole, 5}));
  EXPECT_EQ(array_heights("<f8", Heights(4, -9999)), Heights(4, a_hole));
}

TEST(MapHoles, AMarkAmongTheHeightsIsAHeight) {
  for (const Heights& heights :
       {Heights{-9999, -9990, -10020, -9000}, Heights{-32768, -30000, 0, 32767},
        Heights{-9999, -9990, -9990, -9990}, Heights{-9998, 0, 1, 9999}}) {
    EXPECT_EQ(array_heights("<f8", heights), heights);
  }
  EXPECT_EQ(heights_in(map_in("a.asc", with(esri_grid, "4 5", "-9999 5")))[0], -9999);
}

TEST(MapHoles, AGivenValueReplacesTheUsualMarks) {
  const std::vector<float> samples = {0.1F, -9999, 2, -3e38F};
  EXPECT_EQ(array_heights("<f4", samples, {.no_data = 0.1}, 2),
            (Heights{a_hole, -19998, 4, a_hole}));
  EXPECT_EQ(array_heights("<f4", samples, {.no_data = std::nan("")}),
            (Heights{0.1F, -9999, 2, a_hole}));
  EXPECT_EQ(heights_in(io::read_height_map(Folder().write("a.asc", esri_grid), {}, {.no_data = 5})),
            (Heights{4, a_hole, 6, 1, 2.1, a_hole}));
}

TEST(RealFiles, Terrain) {
  const std::filesystem::path path = KERF_SHARED_DIR "/data/srtm_front_range.asc";
  if (!exists(path)) GTEST_SKIP() << path << " is absent";
  const io::HeightMap map = io::read_height_map(path);
  EXPECT_EQ(map.grid.columns, 240U);
  EXPECT_EQ(map.grid.rows, 144U);
  const Heights heights = heights_in(map);
  EXPECT_EQ(*std::min_element(heights.begin(), heights.end()), 1943);
  EXPECT_EQ(*std::max_element(heights.begin(), heights.end()), 3286);
  EXPECT_EQ(map.heights(143, 2), 2573);  // The third number of the file.
  EXPECT_NEAR(map.grid.origin[0], -105.55, 1e-9);
}

}  // namespace
}  // namespace kerf::test
