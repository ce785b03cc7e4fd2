#include <cmath>

#include "tables.hpp"

namespace kerf::test {
namespace {

const Values two_points = {1.5, -2, 3, 4, 5, 6.25};
constexpr io::TableKind of_rays = io::TableKind::rays;

TEST(TableColumns, WhatIsLeftOutIsNamed) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"x,y,z\n1.5,-2,3\n4,5,6.25\n", ""},
      {"1.5,-2,3\n4,5,6.25\n", ""},
      {"id,x,y,z,note\n1,1.5,-2,3,a\n2,4,5,6.25,b\n", "ignoring columns id, note\n"},
      {"1.5 -2 3 255 0 0\n4 5 6.25 0 255 0\n", "ignoring columns 4, 5, 6 of 6\n"},
      {"1.5,-2,3,0.7\n4,5,6.25,0.1\n", "ignoring column 4 of 4\n"},
      {"P1,1.5,-2,3\nP2,4,5,6.25\n", "ignoring column 1 of 4\n"},
      {"CP1;1,5;-2;3\n102;4;5;6,25\n", "ignoring column 1 of 4\n"},
      {"P#1,1.5,-2,3\nP#2,4,5,6.25\n", "ignoring column 1 of 4\n"},
      {"\"top, left\",1.5,-2,3\n,4,5,6.25\n", "ignoring column 1 of 4\n"},
      {"12:00:01.5 1.5 -2 3\n12:00:02.5 4 5 6.25\n", "ignoring column 1 of 4\n"},
      {"1.5 -2 3 post\n4 5 6.25 old oak\n", "ignoring column 4 of 4\n"},
      {"1.5 -2 3 post\n4 5 6.25\n", "ignoring column 4 of 4\n"},
      {"A,1.5,-2,3,old,oak,tree\nB,4,5,6.25,post,,\n", "ignoring columns 1, 5, 6, 7 of 7\n"},
      {"Site\nA,1.5,-2,3\nB,4,5,6.25\n",
       "the rows begin at line 2, below 'Site'\nignoring column 1 of 4\n"}};
  for (const auto& [text, remarks] : cases) {
    for (const char* name : {"a.csv", "a.txt", "a.xyz"}) {
      const TableOutcome outcome = table_in(name, text);
      EXPECT_EQ(outcome.numbers, two_points) << text << outcome.error;
      EXPECT_EQ(outcome.remarks, remarks) << text;
    }
  }
  EXPECT_EQ(table_in("a.csv", "X,Y,Depth\n1,2,3\n").remarks, "ignoring column Depth\n");
  EXPECT_EQ(table_in("a.csv", "A,1,2\nB,3,4\n").numbers, (Values{1, 2, 3, 4}));
  EXPECT_EQ(table_in("a.csv", "R1,1,2,3,4,5,6\n", {}, of_rays).numbers, (Values{1, 2, 3, 4, 5, 6}));
}

TEST(TableColumns, HeadersOfSurveysViewersAndDataFrames) {
  for (const char* text :
       {"E,N,Z\n1.5,-2,3\n4,5,6.25\n", "N (m) E (m) H (m)\n-2 1.5 3\n5 4 6.25\n",
        "Pt;N;E;RL;Code\n;m;m;m;\n1;-2;1,5;3;\n2;5;4;6,25;kerb\n", "# N E U\n-2 1.5 3\n5 4 6.25\n",
        "Easting,Northing,H\n1.5,-2,3\n4,5,6.25\n", "E,N,Z\n1.5,-2,3\nE,N,Z\n4,5,6.25\n",
        "\"p\",\"Points:0\",\"Points:1\",\"Points:2\"\n9,1.5,-2,3\n9,4,5,6.25\n",
        "Point ID,Points_0,Points_1,Points_2,Points_Magnitude\n0,1.5,-2,3,9\n1,4,5,6.25,9\n",
        "0,1,2\n1.5,-2.0,3.0\n4.0,5.0,6.25\n", ",0,1,2\n0,1.5,-2,3\n1,4,5,6.25\n",
        "0,1,2,3\n1.5,-2.0,3.0,0.5\n4.0,5.0,6.25,0.5\n", "V1,V2,V3\n1.5,-2,3\n4,5,6.25\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,3\n\"2\",4,5,6.25\n",
        "Points given as E N Z\n1.5 -2 3\n4 5 6.25\n"}) {
    const TableOutcome outcome = table_in("a.csv", text);
    EXPECT_EQ(outcome.numbers, two_points) << text << outcome.error;
  }
  EXPECT_EQ(table_in("a.csv", "x,y,w,h\n1,2,3,4\n").numbers, (Values{1, 2}));
  EXPECT_TRUE(holds(table_in("a.csv", "E,N,Z\n,2,3\n").error, "line 2: expected a number for x"));
  EXPECT_EQ(table_in("a.csv", "E,N,Z\n").error, "no error");
}

TEST(TableColumns, ZeroOneTwoIsARowAmongRowsLikeIt) {
  const TableOutcome row = table_in("a.csv", "0,1,2\n3,4,5.5\n6,7,8\n");
  EXPECT_EQ(row.numbers, (Values{0, 1, 2, 3, 4, 5.5, 6, 7, 8}));
  EXPECT_TRUE(holds(row.remarks, "line 1: '0,1,2' is read as a row"));
  EXPECT_TRUE(holds(table_in("a.csv", "0,1,2\n3.0,4.0,5.5\n6.0,7.0,8.0\n").remarks, "as a header"));
  EXPECT_EQ(table_in("a.csv", "0.0,1,2\n3.0,4.0,5.5\n6.0,7.0,8.0\n").numbers.size(), 9U);
}

TEST(TableColumns, ShuffledPointNumbersAreNotTakenForXButAGridIsRead) {
  std::vector<int> numbers(300);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = 100 + static_cast<int>(i % 290);
  std::shuffle(numbers.begin(), numbers.end(), std::mt19937(1));
  std::ostringstream survey;
  std::ostringstream grid;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    survey << numbers[i] << ' ' << i << ".25 7.5 3\n";
    grid << i % 20 << ' ' << i / 20 << ".5 7.5 3\n";
  }
  for (const char* name : {"a.xyz", "a.txt"}) {
    EXPECT_TRUE(holds(table_in(name, survey.str()).error, "number the rows; add a header"));
    EXPECT_EQ(table_in(name, survey.str(), {"2", "3", "4"}).numbers.at(3), 1.25);
    EXPECT_EQ(table_in(name, grid.str()).numbers.size(), 900U);
  }
}

TEST(TableColumns, DoubtsAreRefusedWithTheWayOut) {
  for (const char* text :
       {"7,1,2,3\n3,4,5,6\n", "7,1.5,2.5,oak\n3,4.5,5,ash\n", "Point 7 1.5 2.5\nPoint 3 4.5 5\n",
        "101,1.5,2,3\nCP1,4,5,6\n", "N/A,2,3,9\n1,2,3,9\n", "x?,2,3,9\n1.5,2,3,9\n",
        "A,2,3\n1,2,3\n", "lon,lat,h\n1,2,3\n", "t,a,b,c,note\n0.5,1,2,3,\n", "x,y,X\n1,2,3\n",
        "[1.5,2,3,4,5]\n", "0.5,1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7\n"}) {
    EXPECT_TRUE(holds(table_in("a.csv", text).error, "with TableOptions::columns")) << text;
  }
  EXPECT_TRUE(holds(table_in("a.csv", "1,2,3,4,5,6,7\n", {}, of_rays).error, "7 columns"));
  EXPECT_TRUE(
      holds(table_in("a.csv", "#1,1,2,3\nP2,4,5,6\n").error, "line 1: '#1,1,2,3' is ambig"));
  EXPECT_TRUE(holds(table_in("a.csv", "A,7,1.5,2,3\n").error, "2,3,4 if it is x, or else 3,4,5"));
  EXPECT_TRUE(holds(table_in("a.csv", "A,1,2,3\nTotal,1,2,3\n").error, "row of totals"));
  EXPECT_TRUE(holds(table_in("a.txt", "1.5 2 3 9 oak\n4 5 9 ash\n").error, "expected 5 columns"));
}

TEST(TableColumns, MayBeChosenByNumberByNameOrByNewNames) {
  const std::vector<std::pair<std::string, Choice>> cases = {
      {"1,-2,1.5,3\n2,5,4,6.25\n", {"3", "2", "4"}},
      {"1 -2 1.5 3\n2 5 4 6.25 old oak\n", {"id", "y", "x", "z"}},
      {"1,-2,1.5,3,,9\n2,5,4,6.25,oak,9\n", {"P", "N", "E", "Z"}},
      {"a b c 1.5 d -2 e 3\na b c 4 d 5 e 6.25\n", {"4", "6", "8"}},
      {"x,y,z,w\nm,m,m,m\n9,1.5,-2,3\nx,y,z,w\n9,4,5,6.25\n", {"2", "3", "4"}},
      {"a,b,c,note\n1.5,-2,3,\n4,5,6.25,7\n", {"1", "2", "3"}},
      {"Site 4\nHoch;Rechts (m);Tiefe\n-2;1,5;3\n5;4;6,25\n", {"rechts", " Hoch", "TIEFE"}},
      {"x,y,z (ft),z (m)\n1.5,-2,9,3\n4,5,9,6.25\n", {"x", "y", "z (m)"}},
      {"# c a b\n3 1.5 -2\n6.25 4 5\n", {"a", "b", "c"}},
      {"x,y,depth\n1.5,-2,3\n4,5,6.25\n", {"x", "y", "z"}},
      {"0,1,2\n-2.0,1.5,3.0\n5.0,4.0,6.25\n", {"2", "1", "3"}}};
  for (const auto& [text, columns] : cases) {
    const TableOutcome outcome = table_in("a.csv", text, columns);
    EXPECT_EQ(outcome.numbers, two_points) << text << outcome.error;
  }
  EXPECT_EQ(
      table_in("a.csv", "1,2,3,4,5,6,7\n", {"ox", "oy", "oz", "dx", "dy", "dz", "t_max"}, of_rays)
          .numbers,
      (Values{1, 2, 3, 4, 5, 6, 0, 7}));
  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
      "property float z\nproperty float q\nend_header\n1 2 3 4\n";
  EXPECT_EQ(table_in("a.ply", ply).remarks, "ignoring column q\n");
  EXPECT_EQ(table_in("a.ply", ply, {"q", "x"}).numbers, (Values{4, 1}));
}

TEST(TableColumns, AWrongChoiceIsNamed) {
  const auto error = [](const std::string& text, const Choice& columns) {
    return table_in("a.csv", text, columns).error;
  };
  EXPECT_TRUE(holds(error("1,2,3\n", {"2", "3", "4"}), "column 4 is chosen, but there are only 3"));
  EXPECT_TRUE(holds(error("1,2,3\n", {"a", "b"}), "no header has those names"));
  EXPECT_TRUE(holds(error("id,x,y\n1,2,3\n", {"x", "y", "z"}), "the columns are id, x, y"));
  EXPECT_TRUE(holds(error("id,a,b,c\n1,2,3,4\n", {"x", "y", "z"}), "the columns are id, a, b, c"));
  EXPECT_TRUE(holds(error("N,E,H\n1,2,3\n", {"x", "y", "z"}), "the columns are N, E, H"));
  EXPECT_TRUE(holds(error("a,b,a\n1,2,3\n", {"a", "b"}), "names column x twice"));
  for (const Choice& columns : {Choice{"0", "1", "2"}, {"1", "1"}, {"1"}, {"a", "b", "c", "d"}}) {
    const auto open = [&] { io::TableReader("a.csv", io::TableKind::points, {columns}); };
    EXPECT_TRUE(holds(refusal(open, ErrorCode::invalid_argument), "TableOptions::columns: "));
  }
}

TEST(TableFormats, OthersAreRefusedWithTheWayToConvertThem) {
  for (const auto& [name, remedy] : {std::pair{"a.e57", "pdal translate"},
                                     {"a.PCD", "pcl_pcd2ply"},
                                     {"a.ptx", "CloudCompare"},
                                     {"a.xlsx", "as CSV"},
                                     {"a.csv.gz", "unpack"},
                                     {"a.npz", "unzip"},
                                     {"a.off", "as PLY"}}) {
    EXPECT_TRUE(holds(table_in(name, "1,2,3\n").error, remedy));
  }
  EXPECT_TRUE(holds(table_in("a.txt", "# .PCD v0.7\n1 2 3\n").error, "pcl_pcd2ply"));
  EXPECT_TRUE(
      holds(table_in("a.asc", "ncols 4\nnrows 1\ncellsize 2\n1.5 2 3 4\n").error, "ESRI grid"));
  EXPECT_EQ(table_in("a.asc", "1.5 2 3 4\n").numbers, (Values{1.5, 2, 3}));
}

TEST(TableFormats, ALineHasALimit) {
  const std::string longest = "1,2,3" + std::string((1 << 20) - 5, ' ');
  EXPECT_EQ(table_in("a.csv", longest + "\n").numbers, (Values{1, 2, 3}));
  EXPECT_TRUE(
      holds(table_in("a.csv", "x,y,z\n" + longest + " \n").error, "line 2: the line is longer"));
}

}  // namespace
}  // namespace kerf::test
