#include <algorithm>

#include "files.hpp"

namespace kerf::test {
namespace {

const std::vector<double> one_to_six = {1, 2, 3, 4, 5, 6};

std::string npy_refusal(const std::string& bytes) {
  return refusal([&] { io::read_points(Folder().write("a.npy", bytes)); });
}

template <class Number>
void expect_every_order(const std::string& type, Number last) {
  const Folder folder;
  for (const bool big : {false, true}) {
    for (const bool column_major : {false, true}) {
      std::string data = column_major ? bytes_of<Number>({1, 4, 2, 5, 3, last})
                                      : bytes_of<Number>({1, 2, 3, 4, 5, last});
      for (auto i = data.begin(); big && i != data.end(); i += sizeof(Number)) {
        std::reverse(i, i + sizeof(Number));
      }
      const std::string file = npy_file((big ? ">" : "<") + type, "(2, 3)", data, column_major);
      io::TableReader reader(folder.write("a.NPY", file), io::TableKind::points);
      const io::Rows first = reader.read(1);
      EXPECT_EQ(first.scalar(), type == "f4" ? Scalar::float32 : Scalar::float64);
      EXPECT_EQ(numbers_of(first), (std::vector<double>{1, 2, 3})) << type;
      EXPECT_EQ(numbers_of(reader.read()), (std::vector<double>{4, 5, static_cast<double>(last)}))
          << type;
      EXPECT_TRUE(reader.read().empty());
    }
  }
}

TEST(Npy, EveryTypeAndOrder) {
  expect_every_order<float>("f4", 0.1F);
  expect_every_order<double>("f8", 0.1);
  expect_every_order<std::int8_t>("i1", -7);
  expect_every_order<std::int16_t>("i2", -700);
  expect_every_order<std::int32_t>("i4", -16777217);
  expect_every_order<std::int64_t>("i8", -5000000000);
  expect_every_order<std::uint8_t>("u1", 200);
  expect_every_order<std::uint16_t>("u2", 60000);
  expect_every_order<std::uint32_t>("u4", 4000000000U);
  expect_every_order<std::uint64_t>("u8", 1ULL << 63);
}

TEST(Npy, OtherHeaders) {
  const Folder folder;
  const std::string header = R"({"shape":(1L,6L),"fortran_order":False,"descr":"=f8"})";
  const std::string second_version =
      std::string("\x93NUMPY\x02\x00", 8) +
      bytes_of<std::uint32_t>({static_cast<std::uint32_t>(header.size())}) + header;
  const auto path = folder.write("a.npy", second_version + bytes_of(one_to_six));
  EXPECT_EQ(numbers_of(io::read_rays(path)), one_to_six);
  EXPECT_EQ(io::read_rays(folder.write("a.npy", npy_file("<f4", "(0, 8)", ""))).width(), 8U);
}

TEST(Npy, ErrorsNameTheCause) {
  const std::string data = bytes_of(one_to_six);
  EXPECT_TRUE(holds(npy_refusal(npy_file("<f8", "(6, 1)", data)),
                    "a.npy: the array's shape is (6, 1); points have the 2 or 3 columns"));
  EXPECT_TRUE(holds(npy_refusal(npy_file("<f8", "(6,)", data)), "shape is (6)"));
  EXPECT_TRUE(holds(npy_refusal(npy_file("<f8", "(1, 2, 3)", data)), "shape is (1, 2, 3)"));
  EXPECT_TRUE(holds(npy_refusal(npy_file("<f8", "(-2, 3)", data)), "for a size"));
  EXPECT_TRUE(holds(npy_refusal(npy_file("<c8", "(2, 3)", data)), "type is '<c8'"));
  EXPECT_TRUE(holds(npy_refusal(npy_file("<f8", "(1, 3)", data)), "more follows at offset 152"));
  // 2^60 + 3 rows of 16 bytes wrap round to the 48 that are there.
  EXPECT_TRUE(holds(npy_refusal(npy_file("<f8", "(1152921504606846979, 2)", data)), "cut short"));
  EXPECT_TRUE(holds(npy_refusal("x,y,z\n1,2,3\n"), "no NumPy .npy file"));
}

TEST(Npy, EveryCutIsRefused) {
  const std::string whole = npy_file("<f8", "(2, 3)", bytes_of(one_to_six));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_TRUE(holds(npy_refusal(whole.substr(0, size)), "cut short")) << size;
  }
}

TEST(Npy, HeightMaps) {
  const Folder folder;
  const std::string data = bytes_of(one_to_six);
  const auto path = folder.write("map.Npy", npy_file("<f8", "(2, 3)", data));
  EXPECT_TRUE(io::is_height_map(path));
  EXPECT_FALSE(io::is_height_map("part.stl"));
  const io::HeightMap map = io::read_height_map(path);
  EXPECT_EQ(map.grid.columns, 3U);
  EXPECT_EQ(map.grid.rows, 2U);
  EXPECT_EQ(numbers_of(map.heights), one_to_six);
  const auto line = folder.write("line.npy", npy_file("<f8", "(1, 6)", data));
  EXPECT_TRUE(holds(refusal([&] { io::read_height_map(line); }), "at least 2"));
}

}  // namespace
}  // namespace kerf::test
