#include <cmath>

#include "formats.hpp"
#include "tables.hpp"

namespace kerf::test {
namespace {

/// A structured array in version 2.0 of the format.
std::string npy_records(const std::string& fields, const std::string& shape,
                        const std::string& data) {
  const std::string header =
      "{'descr': [" + fields + "], 'fortran_order': False, 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\x02\x00", 8) +
         bytes_of<std::uint32_t>({static_cast<std::uint32_t>(header.size())}) + header + data;
}

/// Five rows of `width` floats, in which row i and column k hold `first` + 10 i + k.
std::string npy_scan(int width, float first, bool column_major = false) {
  std::vector<float> numbers;
  for (int n = 0; n < 5 * width; ++n) {
    const int step = column_major ? 10 * (n % 5) + n / 5 : 10 * (n / width) + n % width;
    numbers.push_back(first + static_cast<float>(step));
  }
  return npy_file("<f4", "(5, " + std::to_string(width) + ")", bytes_of(numbers), column_major);
}

TEST(NpyTable, AScanHasFurtherColumns) {
  for (const bool column_major : {false, true}) {
    for (const int width : {4, 6, 15}) {
      const std::string file = npy_scan(width, 0.5, column_major);
      const TableOutcome scan = table_in("a.npy", file);
      EXPECT_EQ(scan.numbers, (Values{0.5, 1.5, 2.5, 10.5, 11.5, 12.5, 20.5, 21.5, 22.5, 30.5, 31.5,
                                      32.5, 40.5, 41.5, 42.5}));
      EXPECT_TRUE(holds(scan.remarks, std::to_string(width) + " of " + std::to_string(width)));
      const TableOutcome chosen = table_in("a.npy", file, {"4", "2"});
      EXPECT_EQ(chosen.numbers, (Values{3.5, 1.5, 13.5, 11.5, 23.5, 21.5, 33.5, 31.5, 43.5, 41.5}));
      EXPECT_EQ(chosen.remarks, "");
    }
  }
}

TEST(NpyTable, DoubtsAreRefusedWithTheWayOut) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {npy_scan(4, 100), "number the rows"},
      {npy_scan(17, 0.5), "shape is (5, 17)"},
      {with(npy_scan(3, 0.5), "(5, 3)", "(3, 5)"), "save its transpose"},
      {npy_records("('a', '<f8'), ('b', '<f8')", "(0,)", ""), "the columns are a, b, but"}};
  for (const auto& [file, cause] : cases) {
    const std::string error = table_in("a.npy", file).error;
    EXPECT_TRUE(holds(error, cause));
    EXPECT_TRUE(holds(error, "TableOptions::columns"));
  }
  EXPECT_TRUE(holds(table_in("a.npy", npy_scan(7, 0.5), {}, io::TableKind::rays).error, "(5, 7)"));
}

TEST(NpyTable, FieldsGoByName) {
  const std::string fields =
      "(\"it's\", '<U2'), (('Height', 'z'), '>f4'), ('', '|V3'), ('shape', '<M8[ns]'), "
      "('y', '<i2'), ('x', '<f8'), ('dir', '<f4', (3,))";
  const std::string row = std::string(8, 'u') + big_endian(3.5F) + std::string(11, 'p') +
                          bytes_of<std::int16_t>({-2}) + bytes_of<double>({0.1}) +
                          bytes_of<float>({4, 5, 6});
  const std::string file = npy_records(fields, "(3,)", row + row + row);
  const TableOutcome points = table_in("a.npy", file);
  EXPECT_EQ(points.numbers, (Values{0.1, -2, 3.5, 0.1, -2, 3.5, 0.1, -2, 3.5})) << points.error;
  EXPECT_EQ(points.remarks, "ignoring columns it's, shape, dir_x, dir_y, dir_z\n");
  EXPECT_EQ(table_in("a.npy", npy_records(fields, "(1,)", row), {}, io::TableKind::rays).numbers,
            (Values{0.1, -2, 3.5, 4, 5, 6}));
  EXPECT_TRUE(
      holds(table_in("a.npy", file, {"x", "shape"}).error, "field 'shape' is not of float"));
  expect_cuts_refused("a.npy", file, file.size(), io::read_points);
  EXPECT_EQ(
      table_in("a.npy", npy_records("('f0', '<i4'), ('f1', '<i4')", "(1,)", bytes_of<int>({1, 2})))
          .numbers,
      (Values{1, 2}));
}

TEST(NpyTable, FieldsThatCannotBeReadAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"('x', '<f8'), ('y', '<f8'), ('o', '|O')", "the type of field 'o' is '|O'"},
      {"('p', [('x', '<f8')])", "field 'p' has fields of its own"},
      {"('p', '<f8', (4294967296, 4294967296))", "past the limit"},
      {"('p', '<U4611686018427387904')", "past the limit"},
      {"", "fields are empty"},
      {std::string(1 << 20, ' '), "header is longer than the limit"}};
  for (const auto& [fields, cause] : cases) {
    EXPECT_TRUE(holds(table_in("a.npy", npy_records(fields, "(0,)", "")).error, cause));
  }
  EXPECT_TRUE(
      holds(table_in("a.npy", npy_records("('x', '<f8')", "(0, 2)", "")).error, "one axis"));
}

}  // namespace
}  // namespace kerf::test
