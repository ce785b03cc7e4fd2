#include <cfloat>
#include <cmath>

#include "files.hpp"

namespace kerf::test {
namespace {

io::Rows points_in(const std::string& text) {
  return io::read_points(Folder().write("table.csv", text));
}

io::Rows rays_in(const std::string& text) {
  return io::read_rays(Folder().write("table.csv", text));
}

TEST(TextTable, ReadsAsPeopleSaveIt) {
  const std::vector<std::string> files = {
      "x,y,z\n1.5,-2,3\n4,5,1234.25\n",
      "1.5,-2,3\n4,5,1234.25",
      "\xEF\xBB\xBFX , Y , Z \r\n+1.5, -2, 3\r\n4 ,5 ,1.23425E+03\r\n",
      "x,y,z\r1.5,-2,3\r4,5,1234.25\r",
      "Scan 12 of 2024,,\nExported,2024\n,,\n\nx,y,z\n1.5,-2,3\n,,\n\n4,5,1234.25\n,,\n",
      "Points in x y z order\nx,y,z\n1.5,-2,3\n4,5,1234.25\n",
      "Survey of 3 May\n1.5,-2,3\n4,5,1234.25\n",
      "# scan\n1.5,-2,3 # first\n// 7,8,9\n% note\n4,5,1234.25\n",
      "# z y x\n3 -2 1.5\n1234.25 5 4\n",
      "//X,Y,Z,R\n1.5 -2 3 255\n4 5 1234.25 0\n",
      "id,Z (mm),note,Y [mm],x_mm\n1,3,\"a, \"\"b\"\"\nc\",-2,1.5\n2,1234.25,part #2,5,4\n",
      ",x,y,z\n0,1.5,-2,3\n1,4,5,1234.25\n",
      "x,y,z,note\n1.5,-2,3\n4,5,1234.25,\"5\"\" bolt\"\n",
      "x,y,z\nmm,mm,mm\n1.5,-2,3\nx,y,z\n4,5,1234.25\n",
      "Northing,Easting,Elevation\n-2,1.5,3\n5,4,1234.25\n",
      "Point,Northing,Easting,Level\n1,-2,1.5,3\n2,5,4,1234.25\n",
      "x,y,R.L. (m)\n1.5,-2,3\n4,5,1234.25\n",
      "x,y,Alt\n1.5,-2,3\n4,5,1234.25\n",
      "x,y,Level,Elevation\n1.5,-2,9,3\n4,5,9,1234.25\n",
      "2\n1.5,-2,3\n4,5,1234.25\n",
      "//X,Y,Z,R\n2\n1.5,-2,3,9\n4,5,1234.25,9\n",
      "height,x,y,z\n9,1.5,-2,3\n9,4,5,1234.25\n",
      "sep=;\nx;y;z\n1,5;-2;3\n4;5;1.234,25\n",
      "1,5;-2;3;\n4;5;1234,250;\n",
      "1,5\t-2\t3\n4\t5\t1234,250\n",
      "1,5 -2 3\n4 5 1234,25\n",
      "x (mm)   y (mm)\tz (mm)\n  1.5  -2\t\t3\n  4     5  1234.25  \n",
      "x\ty\tz\n1.5\t\t-2\t\t3\n4\t\t5\t\t1234.25\n",
      "\"x\",\"y\",\"z\"\n\"1.5\",\"-2\",\"3\"\n\"4\",\"5\",\"1,234.25\"\n",
      "\"1,5\",-2,3\n4,5,\"1234,25\"\n",
      ",1.5,-2,3\n,4,5,1234.25\n",
      "x;y;z\n1.5\u00A0;\u22122;3\n4;5;1\u202F234.25\n",
      "| x | y | z |\n|---|---|---|\n| 1.5 | -2 | 3 |\n| 4 | 5 | 1234.25 |\n"};
  for (const std::string& file : files) {
    io::Rows rows;
    EXPECT_EQ(refusal([&] { rows = points_in(file); }), "no error") << file;
    EXPECT_EQ(rows.width(), 3U) << file;
    EXPECT_EQ(numbers_of(rows), (std::vector<double>{1.5, -2, 3, 4, 5, 1234.25})) << file;
  }
}

TEST(TextTable, OtherNumbersSettleWhatAMarkMeans) {
  const std::vector<double> thousands = {1234.5, 2500};
  EXPECT_EQ(numbers_of(points_in("1,234.5\t2,500\n")), thousands);
  EXPECT_EQ(numbers_of(points_in("1.234,5;2.500\n")), thousands);
  const std::vector<double> decimals = {2.5, 0.125};
  EXPECT_EQ(numbers_of(points_in("2,500\t0,125\n")), decimals);
  EXPECT_EQ(numbers_of(points_in("2.500;0.125\n")), decimals);
}

TEST(TextTable, OptionalColumns) {
  EXPECT_EQ(numbers_of(points_in("1,2\n3,4\n")), (std::vector<double>{1, 2, 3, 4}));
  EXPECT_EQ(numbers_of(points_in("id,y,x\n7,2,1\n")), (std::vector<double>{1, 2}));
  EXPECT_EQ(points_in("X,Y,Depth\n1,2,3\n").width(), 2U);
  EXPECT_EQ(rays_in("1 2 3 4 5 6\n").width(), 6U);
  EXPECT_EQ(rays_in("1,2,3,4,5,6,0,1.79769313486232E+308\n")(0, 7), DBL_MAX);
  const std::vector<double> ray = {1, 2, 3, 4, 5, 6, 0, INFINITY};
  EXPECT_EQ(numbers_of(rays_in("1,2,3,4,5,6,0,inf\n")), ray);
  EXPECT_EQ(numbers_of(rays_in("ox,oy,oz,dx,dy,dz,t_min,t_max\n1,2,3,4,5,6,,\n")), ray);
  EXPECT_EQ(numbers_of(rays_in("TMax,dx,dy,dz,Origin X,origin_y,z\nInf,4,5,6,1,2,3\n")), ray);
  EXPECT_TRUE(std::isnan(rays_in("NaN,2,3,4,5,6\n")(0, 0)));
}

TEST(TextTable, MayHaveNoRows) {
  for (const char* text : {"", "\n", "# none\n", "ox,oy,oz,dx,dy,dz\n"}) {
    EXPECT_TRUE(rays_in(text).empty());
    EXPECT_EQ(rays_in(text).width(), 6U);
  }
}

TEST(TextTable, RefusesWhatItCouldMisread) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"x,y,z\n1,2,3\n4,5\n", "table.csv: line 3: expected 3 columns, but found 2"},
      {"x,y,z\n1,5,2,5,3,5\n", "line 2: expected 3 columns, but found 6"},
      {"x y z id\n1 2 3 4\n1 3 4\n", "line 3: expected 4 columns"},
      {"1,2\n1,2,3\n", "line 2: expected 2 columns"},
      {",2,3\n1,2,3\n", "line 2: '1' is in a column that began empty"},
      {"x,y,z\n1,,3\n", "line 2: expected a number for y, but the cell is empty"},
      {"x,y,z\nN/A,N/A,N/A\n1,2,3\n", "line 2: expected a number for x, but found 'N/A'"},
      {"x,y,z\n1,2,3\n#N/A,2,3\n", "line 3: expected a number for x"},
      {"x,y,z\n1,2,1.#INF\n", "found '1.#INF'"},
      {"x,y,z\n1,2,3\nTotal,2,3\n", "line 3"},
      {"id,x,y\n1,2,3\nTOTAL,2,3\n", "line 3: 'TOTAL' seems to mark a row of totals"},
      {"1,2,three\n4,5,6\n", "line 1: expected a number for z"},
      {"1,two\n4,5\n", "line 1"},
      {"1,b,c\n\n4,5,6\n", "line 1"},
      {"1,b\n2,c\n4,5,6\n", "line 1"},
      {"a,b,c\n1,2,3\n", "line 1: 'a,b,c' does not name the columns"},
      {"x,y,X\n1,2,3\n", "names column x twice"},
      {"1,2,3,4\n", "it may be x or number the rows"},
      {"3\n1,2\n3,4\n", "announces 3 rows, but has 2"},
      {"x,y\n1,2e308\n", "found '2e308'"},
      {"hello\n", "line 1: 'hello' is no row of numbers"},
      {"id,x,y\n#1,2,3\n", "line 2: '#1,2,3' is ambiguous"},
      {"x,y,note\n1,2,\"open\n3,4,a\n", "line 2: a quote is not closed"},
      {"x,y\n\"1,234\",5\n", "line 2: '1,234' is ambiguous"},
      {"1,234\t2\n0.5\t2\n", "line 1: '1,234' is ambiguous"},
      {"x;y\n1.234;2,5\n", "line 2: '1.234' is ambiguous"},
      {"x;y\n1.2.3;2\n", "found '1.2.3'"},
      {std::string("\xFF\xFEx\0y", 5), "cut short in a character"}};
  for (const auto& one : cases) {
    EXPECT_TRUE(holds(refusal([&] { points_in(one.first); }), one.second)) << one.first;
  }
}

TEST(TextTable, ReadsInBatches) {
  const Folder folder;
  io::TableReader reader(folder.write("a.xyz", "1 2\n3 4\n\n5 6\n"), io::TableKind::points);
  EXPECT_EQ(numbers_of(reader.read(2)), (std::vector<double>{1, 2, 3, 4}));
  EXPECT_EQ(numbers_of(reader.read(2)), (std::vector<double>{5, 6}));
  EXPECT_TRUE(reader.read(2).empty());
}

TEST(TextTable, EveryCutIsRefusedOrAPrefix) {
  const std::string whole = "# a\n\"x\";y;z;note\r\n1;2;3;\"a\r\nb\"\r\n4;5;6;c\r\n";
  const std::vector<double> all = {1, 2, 3, 4, 5, 6};
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    std::vector<double> some;
    refusal([&] { some = numbers_of(points_in(whole.substr(0, size))); });
    ASSERT_LE(some.size(), all.size());
    EXPECT_TRUE(std::equal(some.begin(), some.end(), all.begin())) << size;
  }
}

}  // namespace
}  // namespace kerf::test
