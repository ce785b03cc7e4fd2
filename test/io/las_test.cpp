#include <cmath>

#include "formats.hpp"
#include "tables.hpp"

namespace kerf::test {
namespace {

template <class Number>
std::string with_field(std::string file, std::size_t offset, Number value) {
  return file.replace(offset, sizeof value, bytes_of<Number>({value}));
}

/// The bytes of a point, from the parts that the specification gives each format.
std::size_t las_point_size(int format) {
  const auto among = [format](std::initializer_list<int> formats) {
    return std::count(formats.begin(), formats.end(), format);
  };
  return (format < 6 ? 20 : 30) + 8 * among({1, 3, 4, 5}) + 6 * among({2, 3, 5, 7, 8, 10}) +
         2 * among({8, 10}) + 29 * among({4, 5, 9, 10});
}

/// Three points, with `extra` bytes each and a gap for variable-length records before them.
std::string las_file(int minor, int format, std::size_t extra = 0, std::size_t gap = 0) {
  const std::uint16_t header_size = minor < 3 ? 227 : minor == 3 ? 235 : 375;
  const auto point_size = static_cast<std::uint16_t>(las_point_size(format) + extra);
  std::string file = "LASF" + std::string(20, '\0') + '\1' + static_cast<char>(minor);
  file += std::string(68, '\0') + bytes_of<std::uint16_t>({header_size});
  file += bytes_of<std::uint32_t>({static_cast<std::uint32_t>(header_size + gap), 0});
  file += static_cast<char>(format) + bytes_of<std::uint16_t>({point_size});
  file += bytes_of<std::uint32_t>({format < 6 ? 3U : 0U, 0, 0, 0, 0, 0});
  file += bytes_of<double>({0.001, 0.25, 0.5, 694000, 5155000, -10, 0, 0, 0, 0, 0, 0});
  if (minor == 4) file += std::string(20, '\0') + bytes_of<std::uint64_t>({3});
  file.resize(header_size, '\0');
  file += std::string(gap, 'v');
  for (const std::vector<std::int32_t>& point :
       {std::vector{1, 2, 3}, {-1500, 0, -7}, {INT32_MAX, INT32_MIN, 20}}) {
    file += bytes_of(point) + std::string(point_size - 12, '\x11');
  }
  return file;
}

const Values las_points = {694000.001, 5155000.5,   -8.5,       693998.5, 5155000,
                           -13.5,      2841483.647, -531715912, 0};

void expect_las_points(const TableOutcome& outcome) {
  ASSERT_EQ(outcome.numbers.size(), las_points.size()) << outcome.error;
  for (std::size_t i = 0; i < las_points.size(); ++i) {
    EXPECT_DOUBLE_EQ(outcome.numbers[i], las_points[i]);
  }
}

TEST(Las, EveryVersionAndPointFormat) {
  constexpr std::array last_format = {1, 1, 3, 5, 10};
  for (int minor = 0; minor <= 4; ++minor) {
    for (int format = 0; format <= last_format.at(minor); ++format) {
      SCOPED_TRACE("1." + std::to_string(minor) + ", format " + std::to_string(format));
      expect_las_points(table_in("a.las", las_file(minor, format)));
      const TableOutcome wide = table_in("a.LAS", las_file(minor, format, 5, 56));
      expect_las_points(wide);
      EXPECT_EQ(wide.remarks, "");
      const auto size = static_cast<std::uint16_t>(las_point_size(format) - 1);
      EXPECT_TRUE(holds(table_in("a.las", with_field(las_file(minor, format), 105, size)).error,
                        "offset 105: a point of format"));
    }
  }
}

TEST(Las, RecordsMayFollowThePoints) {
  for (const int minor : {3, 4}) {
    const std::string file = las_file(minor, 4);
    const std::string longer = file + std::string(200, 'w');
    const std::string counted = minor == 3 ? longer : with_field(longer, 243, 1);
    expect_las_points(
        table_in("a.las", with_field<std::uint64_t>(counted, minor == 3 ? 227 : 235, file.size())));
    EXPECT_TRUE(holds(table_in("a.las", longer).error, "3 points, but the file has room for 6"));
  }
}

TEST(Las, WithheldPointsKeepTheirNumbersAndAreReported) {
  for (const std::string& file : {with_field<std::uint8_t>(las_file(2, 0), 227 + 15, 0x82),
                                  with_field<std::uint8_t>(las_file(4, 6), 375 + 15, 0x04)}) {
    const TableOutcome outcome = table_in("a.las", file);
    expect_las_points(outcome);
    EXPECT_EQ(outcome.remarks,
              "points that are marked as withheld are read like the others: 1 of 3\n");
  }
}

TEST(Las, MayBeReadInPlanOrHaveNoPoints) {
  const TableOutcome plan = table_in("a.las", las_file(2, 3), {"y", "x"});
  ASSERT_EQ(plan.width, 2U);
  EXPECT_EQ(plan.numbers[0], 5155000.5);
  const TableOutcome none = table_in("a.las", with_field(las_file(2, 3).substr(0, 227), 107, 0));
  EXPECT_EQ(none.error, "no error");
  EXPECT_TRUE(none.numbers.empty());
}

TEST(Las, ErrorsNameTheCause) {
  const std::string old = las_file(2, 3);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"~Version Information\n", "no LAS point cloud"},
      {with_field<std::uint8_t>(old, 104, 0x83),
       "compressed LAS, which kerf does not read; decomp"},
      {with_field<std::uint8_t>(old, 25, 5), "this is LAS 1.5"},
      {with_field<std::uint8_t>(old, 25, 4), "too short for LAS 1.4"},
      {with_field<std::uint8_t>(old, 104, 11), "unknown point format 11"},
      {with_field(old, 96, 100), "the points begin inside the header"},
      {with_field(old, 96, 1 << 30), "cut short"},
      {with_field(old, 107, 0), "announces 0 points, but the file has room for 3"},
      {with_field(old, 139, 0.0), "offset 139: the scale of y"},
      {with_field<double>(old, 171, NAN), "offset 171: the offset of z"},
      {with_field(las_file(4, 1), 107, 2), "both 2 and 3 points"},
      // 2^63 + 3 points of 30 bytes wrap round to the 90 that are there.
      {with_field(las_file(4, 6), 247, (1ULL << 63) + 3), "cut short"}};
  for (const auto& [file, cause] : cases) {
    EXPECT_TRUE(holds(table_in("a.las", file).error, cause));
    EXPECT_TRUE(holds(table_in("a.laz", file).error, cause));
  }
  EXPECT_TRUE(holds(table_in("a.las", old, {}, io::TableKind::rays).error, "points, not rays"));
}

TEST(Las, EveryCutIsRefused) {
  const std::string file = las_file(4, 6, 0, 3);
  expect_cuts_refused("a.las", file, file.size(), io::read_points);
}

}  // namespace
}  // namespace kerf::test
