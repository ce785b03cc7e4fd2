#include "tiff_writer.hpp"

namespace kerf::test {
namespace {

constexpr std::uint32_t scale_tag = 33550;
constexpr std::uint32_t ties_tag = 33922;
constexpr std::uint32_t matrix_tag = 34264;
constexpr std::uint32_t metadata_tag = 42112;
constexpr std::uint32_t no_data_tag = 42113;

io::HeightMap tiff_map(const TiffPicture& picture) { return map_in("a.tif", tiff_of({picture})); }

std::string tiff_refusal(const TiffPicture& picture) {
  return map_refusal("a.tif", tiff_of({picture}));
}

/// `file`, which is little-endian, with another value for a tag of one SHORT.
std::string with_tiff_tag(const std::string& file, std::uint16_t tag, std::uint32_t value) {
  const std::size_t entry = file.rfind(bytes_of<std::uint16_t>({tag, TIFF_SHORT, 1, 0}));
  return std::string(file).replace(
      entry, 12, bytes_of<std::uint16_t>({tag, TIFF_LONG}) + bytes_of<std::uint32_t>({1, value}));
}

/// Neither side of the image is a whole number of strips or tiles.
template <class Number>
void expect_tiff_samples(std::uint16_t format, double first, double step) {
  TiffPicture picture{37, 19, 8 * sizeof(Number), format, ""};
  Heights wanted(37 * 19);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const double height = first + step * static_cast<double>(i * 7 % 251);
    picture.samples += bytes_of<Number>({static_cast<Number>(height)});
    wanted[(18 - i / 37) * 37 + i % 37] = height;
  }
  picture.strip_rows = 4;
  for (const std::uint32_t compression :
       {COMPRESSION_NONE, COMPRESSION_PACKBITS, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE}) {
    for (const std::string mode : {"wl", "wb", "w8"}) {
      picture.numbers = {{TIFFTAG_COMPRESSION, compression}};
      if (compression == COMPRESSION_LZW && mode != "wb") {
        picture.numbers[TIFFTAG_PREDICTOR] = format == SAMPLEFORMAT_IEEEFP ? 3 : 2;
      }
      for (const std::uint32_t side : {0, 16}) {
        picture.tile_side = side;
        const io::HeightMap map = map_in("a.TIFF", tiff_of({picture}, mode.c_str()));
        ASSERT_EQ(heights_in(map), wanted) << picture.bits << ' ' << compression << mode << side;
        ASSERT_EQ(map.grid.columns, 37U);
      }
    }
  }
}

TEST(TiffMap, EveryTypeOfSampleInEveryLayout) {
  expect_tiff_samples<std::uint8_t>(SAMPLEFORMAT_UINT, 5, 1);
  expect_tiff_samples<std::int8_t>(SAMPLEFORMAT_INT, -128, 1);
  expect_tiff_samples<std::uint16_t>(SAMPLEFORMAT_UINT, 0, 260);
  expect_tiff_samples<std::int16_t>(SAMPLEFORMAT_INT, -30000, 250);
  expect_tiff_samples<std::uint32_t>(SAMPLEFORMAT_UINT, 4e9, 1);
  expect_tiff_samples<std::int32_t>(SAMPLEFORMAT_INT, -2e9, 1);
  expect_tiff_samples<std::uint64_t>(SAMPLEFORMAT_UINT, 1e15, 1);
  expect_tiff_samples<std::int64_t>(SAMPLEFORMAT_INT, -1e15, 1);
  expect_tiff_samples<float>(SAMPLEFORMAT_IEEEFP, -10, 0.125);
  expect_tiff_samples<double>(SAMPLEFORMAT_IEEEFP, 1e6, 0.001);
  EXPECT_EQ(heights_in(tiff_map({3, 2, 4, SAMPLEFORMAT_UINT, "\x12\x30\x4F\x60"})),
            (Heights{4, 15, 6, 1, 2, 3}));
  EXPECT_EQ(heights_in(tiff_map({2, 2, 12, SAMPLEFORMAT_UINT, "\x12\x34\x56\xFF\xF0\x01"})),
            (Heights{0xFFF, 1, 0x123, 0x456}));
}

TEST(TiffMap, SamplesLieAtCentresOrAtPoints) {
  const auto expect_place = [](const TiffPicture& picture, Double2 spacing, Double2 origin) {
    const Grid grid = tiff_map(picture).grid;
    EXPECT_EQ(grid.spacing, spacing);
    EXPECT_EQ(grid.origin, origin);
  };
  expect_place({}, {1, 1}, {0, 0});
  // In each, the image covers x from 1000 to 1006 and y from 5000 down to 4992.
  for (TiffPicture picture : std::vector<TiffPicture>{
           {.doubles = {{scale_tag, {2, 4, 0}}, {ties_tag, {0, 0, 0, 1000, 5000, 0}}}},
           {.doubles = {{scale_tag, {2, 4, 0}}, {ties_tag, {3, 1, 0, 1006, 4996, 0}}}},
           {.doubles = {
                {matrix_tag, {2, 1e-16, 0, 1000, 0, -4, 0, 5000, 0, 0, 0, 0, 0, 0, 0, 1}}}}}) {
    expect_place(picture, {2, 4}, {1001, 4994});
    picture.geo_keys = {1, 1, 0, 2, 1024, 0, 1, 2, 1025, 0, 1, 1};
    expect_place(picture, {2, 4}, {1001, 4994});
    picture.geo_keys.back() = 2;
    expect_place(picture, {2, 4}, {1000, 4996});
  }
}

TEST(TiffMap, RowsRunNorthwardsWhicheverWayTheImageLies) {
  const auto map_with = [](double dx, double dy) {
    return tiff_map(
        {.doubles = {{matrix_tag, {dx, 0, 0, 10, 0, dy, 0, 20, 0, 0, 0, 0, 0, 0, 0, 1}}}});
  };
  const io::HeightMap south_up = map_with(2, 4);
  EXPECT_EQ(heights_in(south_up), (Heights{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(south_up.grid.origin, (Double2{11, 22}));
  const io::HeightMap east_left = map_with(-2, -4);
  EXPECT_EQ(heights_in(east_left), (Heights{6, 5, 4, 3, 2, 1}));
  EXPECT_EQ(east_left.grid.origin, (Double2{5, 14}));
  for (const Grid& grid : {south_up.grid, east_left.grid}) EXPECT_EQ(grid.spacing, (Double2{2, 4}));
}

TEST(TiffMap, HolesInEveryForm) {
  const Heights wanted = {4, a_hole, 6, 1, 2, 3};
  for (const auto& [text, mark] : std::map<std::string, float>{{"5", 5},
                                                               {"-9999.9", -9999.9F},
                                                               {"-3.40282e+38", -3.4028235e38F},
                                                               {"nan", NAN},
                                                               {"-1.#QNAN", NAN}}) {
    EXPECT_EQ(heights_in(tiff_map({.samples = bytes_of<float>({1, 2, 3, 4, mark, 6}),
                                   .texts = {{no_data_tag, text}}})),
              wanted);
  }
  TiffPicture clear{3, 2, 8, SAMPLEFORMAT_UINT,
                    bytes_of<char>({1, 9, 2, 9, 3, 9, 4, 9, 5, 0, 6, 9})};
  clear.bands = 2;
  clear.alpha = true;
  EXPECT_EQ(heights_in(tiff_map(clear)), wanted);
  clear.samples = bytes_of<char>({1, 2, 3, 4, 5, 6, 9, 9, 9, 9, 0, 9});
  clear.numbers = {{TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE}};
  EXPECT_EQ(heights_in(tiff_map(clear)), wanted);

  const TiffPicture overview{.columns = 2,
                             .rows = 1,
                             .samples = bytes_of<float>({7, 8}),
                             .numbers = {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}}};
  TiffPicture mask{3, 2, 1, SAMPLEFORMAT_UINT, "\xE0\xA0"};
  mask.numbers = {{TIFFTAG_SUBFILETYPE, FILETYPE_MASK}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MASK}};
  EXPECT_EQ(heights_in(map_in("a.tif", tiff_of({{}, overview, mask}))), wanted);

  EXPECT_EQ(heights_in(tiff_map({.left_out = 0})), (Heights{4, 5, 6, 0, 0, 0}));
  EXPECT_EQ(heights_in(tiff_map({.left_out = 0, .texts = {{no_data_tag, "-1"}}})),
            (Heights{4, 5, 6, a_hole, a_hole, a_hole}));
}

TEST(TiffMap, SamplesAreScaledAfterHolesAreFound) {
  const std::string items =
      "<GDALMetadata>\n<Item name=\"OFFSET\" sample=\"0\" role=\"offset\">3</Item>\n"
      "<Item name=\"SCALE\" sample=\"0\" role=\"scale\">0.5</Item>\n</GDALMetadata>";
  const std::string file = tiff_of({{.texts = {{metadata_tag, items}, {no_data_tag, "5"}}}});
  EXPECT_EQ(heights_in(map_in("a.tif", file, 2)), (Heights{10, a_hole, 12, 7, 8, 9}));

  TiffPicture picture{.doubles = {{scale_tag, {1, 1, 2}}, {ties_tag, {0, 0, 1, 0, 0, 100}}}};
  EXPECT_EQ(heights_in(tiff_map(picture)), (Heights{4, 5, 6, 1, 2, 3}));
  picture.geo_keys = {1, 1, 0, 1, 4096, 0, 1, 5703};
  EXPECT_EQ(heights_in(tiff_map(picture)), (Heights{106, 108, 110, 100, 102, 104}));
}

TEST(TiffMap, WhatCannotBePlacedOrReadIsRefusedByName) {
  const std::vector<double> tie = {0, 0, 0, 10, 20, 0};
  const std::vector<std::pair<TiffPicture, std::string>> cases = {
      {{.doubles = {{matrix_tag, {1, 0.01, 0, 0, 0, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}}}},
       "rotated"},
      {{.doubles = {{ties_tag, std::vector<double>(18, 1)}}}, "control points"},
      {{.doubles = {{ties_tag, tie}}}, "neither a pixel scale with a tie point"},
      {{.doubles = {{scale_tag, {1, -1, 0}}, {ties_tag, tie}}}, "negative in y"},
      {{.doubles = {{scale_tag, {0, 1, 0}}, {ties_tag, tie}}}, "pixel size is 0"},
      {{.texts = {{scale_tag, "1 1 0"}}}, "tag 33550 has the wrong type"},
      {{.texts = {{no_data_tag, "void"}}}, "'void' is no number"},
      {{.numbers = {{TIFFTAG_ORIENTATION, ORIENTATION_BOTLEFT}}}, "orientation"},
      {{.bits = 16, .format = SAMPLEFORMAT_UINT, .bands = 2}, "2 bands"},
      {{.columns = 6, .bits = 16}, "16-bit floats"},
      {{.format = SAMPLEFORMAT_COMPLEXINT}, "complex"},
      {{.columns = 6, .rows = 1}, "at least 2 by 2"}};
  for (const auto& [picture, cause] : cases) EXPECT_TRUE(holds(tiff_refusal(picture), cause));
  EXPECT_TRUE(holds(map_refusal("a.tif", tiff_of({{}, {}})), "several images"));
  EXPECT_TRUE(holds(map_refusal("a.tif", "ncols 3\nnrows 2\n"), "Not a TIFF"));

  const Folder folder;
  folder.write("a.tfw", "2\n0\n0\n-2\n100\n200\n");
  EXPECT_TRUE(holds(refusal([&] { io::read_height_map(folder.write("a.tif", tiff_of({{}}))); }),
                    "world file a.tfw"));
}

TEST(TiffMap, DamageIsRefused) {
  const std::string file = tiff_of({{.numbers = {{TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE}},
                                     .texts = {{no_data_tag, "-9999"}}}});
  const auto changed = [&](std::uint16_t tag, std::uint32_t value) {
    return map_refusal("a.tif", with_tiff_tag(file, tag, value));
  };
  EXPECT_TRUE(holds(changed(TIFFTAG_IMAGEWIDTH, (1U << 29) + 1), "the limit of a height map"));
  EXPECT_TRUE(holds(changed(TIFFTAG_IMAGEWIDTH, 1U << 29), "but strip 0 is cut short"));
  EXPECT_TRUE(holds(changed(TIFFTAG_IMAGEWIDTH, 4), "a.tif: strip 0: "));
  EXPECT_TRUE(holds(changed(TIFFTAG_IMAGELENGTH, 50), "StripOffsets"));
  EXPECT_TRUE(holds(changed(TIFFTAG_COMPRESSION, 12345), "compression scheme 12345"));
  EXPECT_TRUE(holds(map_refusal("a.tif", with_tiff_tag(tiff_of({{.tile_side = 16}}),
                                                       TIFFTAG_TILEWIDTH, 1U << 24)),
                    "far larger than the image"));
  expect_cuts_refused("a.tif", file, file.size(), read_unscaled_map);
}

}  // namespace
}  // namespace kerf::test
