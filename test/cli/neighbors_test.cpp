#include <cmath>

#include "bench/nanoflann_tree.hpp"
#include "cli/run.hpp"
#include "kerf/io/table_reader.hpp"

namespace kerf::test {
namespace {

class CliNeighbors : public Cli {
 protected:
  CliNeighbors() { folder.write("points.csv", "x,y\n0,0\n3,4\n0,1\n0,0\n"); }
};

TEST_F(CliNeighbors, KAndTheRadiusBoundEachList) {
  EXPECT_EQ(run("kerf neighbors points.csv --radius 1").out,
            "query,point,distance\n0,3,0\n0,2,1\n2,0,1\n2,3,1\n3,0,0\n3,2,1\n");
  EXPECT_EQ(table("kerf neighbors points.csv")["point"], (Numbers{3, 2, 0, 0}));
  EXPECT_EQ(table("kerf neighbors points.csv --k 1 --radius 1")["query"], (Numbers{0, 2, 3}));
}

TEST_F(CliNeighbors, SeparateQueriesAndAnEmptySet) {
  folder.write("probes.csv", "nan,0\n3,0\n");
  folder.write("none.csv", "x,y\n");
  Columns near = table("kerf neighbors points.csv --queries probes.csv --k 9");
  EXPECT_EQ(near["query"], (Numbers{1, 1, 1, 1}));
  EXPECT_EQ(near["point"], (Numbers{0, 3, 2, 1}));
  EXPECT_EQ(run("kerf neighbors none.csv --queries probes.csv").out, "query,point,distance\n");
  EXPECT_TRUE(holds(run("kerf neighbors probes.csv").err, "ignoring 1 point with a NaN"));
}

TEST_F(CliNeighbors, SaysWhenItSearchesIn2D) {
  folder.write("depth.csv", "X,Y,Depth\n0,0,0\n0,0,30\n");
  folder.write("level.csv", "X,Y,Level\n0,0,0\n0,0,30\n");
  EXPECT_TRUE(holds(run("kerf neighbors depth.csv").err, "the search is in 2D"));
  const Outcome level = run("kerf neighbors level.csv");
  EXPECT_EQ(columns_of(level.out)["distance"], (Numbers{30, 30}));
  EXPECT_FALSE(holds(level.err, "2D"));
}

TEST_F(CliNeighbors, EachTableHasItsOwnChoiceOfColumns) {
  folder.write("a.txt", "7 0 0 0\n3 0 0 9\n");
  folder.write("b.txt", "a b c\n8 0 0\n");
  const std::string line = "kerf neighbors a.txt --queries b.txt";
  EXPECT_TRUE(refused(run(line), 1, "with --columns"));
  EXPECT_TRUE(refused(run(line + " --columns 2,3,4"), 1, "with --query-columns"));
  EXPECT_EQ(run(line + " --columns id,x,y,z --query-columns c,b,a").out,
            "query,point,distance\n0,1,1\n");
  EXPECT_TRUE(refused(run("kerf neighbors points.csv --query-columns 1,2"), 2, "needs --queries"));
}

TEST_F(CliNeighbors, MistakesAreNamed) {
  folder.write("space.csv", "1,2,3\n");
  EXPECT_TRUE(refused(run("kerf neighbors points.csv --radius -1"), 2, "zero or more"));
  EXPECT_TRUE(refused(run("kerf neighbors points.csv --k 0"), 2, "--k"));
  EXPECT_TRUE(refused(run("kerf neighbors points.csv -o points.csv"), 2, "points.csv"));
  EXPECT_TRUE(refused(run("kerf neighbors points.csv --queries space.csv"), 1,
                      "space.csv has 3 coordinates"));
}

// The scan is 1,177 ft long, some 10^6 ft from zero. About the local origin a coordinate is rounded
// by 2^-14 ft at most, where a float of the coordinate itself would be by 2^-5 ft.
TEST_F(CliNeighbors, ASurveyScanAgreesWithNanoflannInDouble) {
  const std::filesystem::path scan = KERF_SHARED_DIR "/data/autzen_lidar.npy";
  if (!exists(scan)) GTEST_SKIP() << scan << " is absent";
  constexpr std::size_t k = 4;
  constexpr double rounding = 2e-4;
  const io::Rows rows = io::read_points(scan);
  std::vector<Double3> points;
  for (std::size_t i = 0; i < rows.size(); ++i)
    points.push_back({rows(i, 0), rows(i, 1), rows(i, 2)});
  const bench::NanoflannTree<Double3> tree(points);

  Columns near = table("kerf neighbors " + shell_word(scan) + " --k 4 --memory-limit 8M");
  const Numbers& found = near["point"];
  const Numbers& distances = near["distance"];
  ASSERT_EQ(found.size(), k * points.size());
  std::size_t others = 0;
  double worst = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::array<std::uint32_t, k + 1> numbers{};
    std::array<double, k + 1> squares{};
    tree.index().knnSearch(points[i].data(), k + 1, numbers.data(), squares.data());
    for (std::size_t j = 0; j < k; ++j) {
      const double distance = std::sqrt(squares[j + 1]);
      worst = std::max(worst, std::abs(distances[i * k + j] - distance));
      if (found[i * k + j] == numbers[j + 1]) continue;
      ++others;
      const Double3& a = points[i];
      const Double3& b = points.at(static_cast<std::size_t>(found[i * k + j]));
      ASSERT_NEAR(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]), distance, rounding);
    }
  }
  EXPECT_LE(worst, rounding);
  RecordProperty("ranks_with_another_point", std::to_string(others));
  RecordProperty("largest_difference", std::to_string(worst));
}

}  // namespace
}  // namespace kerf::test
