// The local origin among strays, and the warning where rounding merges positions.

#include "conform/scenes.hpp"
#include "distances/distance_reference.hpp"
#include "support/observed.hpp"

namespace kerf::test {
namespace {

using Survey = std::vector<Double3>;

Survey survey_of(std::size_t count) {
  Dice dice(31);
  Survey points(count);
  for (Double3& p : points) {
    p = {512'345.678 + dice.real(0, 50), -5'400'000.3 + dice.real(0, 50), 812.1 + dice.real(0, 2)};
  }
  return points;
}

void expect_near_survey(const Double3& origin) {
  EXPECT_NEAR(origin[0], 512'370, 128);
  EXPECT_NEAR(origin[1], -5'399'975, 128);
  EXPECT_NEAR(origin[2], 813, 128);
}

TEST(LocalOrigin, IgnoresStrayPoints) {
  for (const std::size_t count : {4, 60, 5000}) {
    const Survey clean = survey_of(count);
    Survey no_data = clean;
    for (std::size_t i = 0; i < count * 3 / 4; ++i) no_data[i][2] = -3.4e38;
    for (const Survey& strays : {Survey(1), Survey(3 * count), Survey{{1e30, 1e30, 1e30}, {}},
                                 Survey{{512'350, -5'399'990, -99'999}}, no_data}) {
      Survey points = strays;
      append(points, clean);
      SCOPED_TRACE(testing::Message() << count << " points, " << strays.size() << " strays");
      expect_near_survey(PointSet(context(), points).local_origin());
    }
  }
}

// Most of its coordinates along each axis are then within a few steps of one value.
TEST(LocalOrigin, TakesNoCornerOfATurnedBoxForAStray) {
  for (const double low : {-1.0, 0.0}) {
    Survey corners;
    for (int k = 0; k < 24; ++k) {
      const double rounded = low + (k % 7 - 3) * 0x1p-52;
      corners.push_back(
          {k % 2 != 0 ? 1 : rounded, k % 4 > 1 ? 1 : rounded, k % 8 > 3 ? 1 : rounded});
    }
    EXPECT_EQ(PointSet(context(), corners).local_origin(), Double3{});
  }
}

TEST(LocalOrigin, IgnoresVerticesThatNoTriangleUses) {
  Survey vertices = survey_of(3);
  Dice dice(32);
  for (int i = 0; i < 1000; ++i) vertices.push_back({dice.real(0, 9), dice.real(0, 9), 0});
  const std::vector<std::int64_t> wide{0, 1, 2};
  expect_near_survey(Mesh(context(), vertices, wide).local_origin());
  const Array<Double3> on_device(context(), Memory::device, vertices);
  const Array<Triangle> triangles(context(), Memory::device, std::vector<Triangle>{{0, 1, 2}});
  expect_near_survey(Mesh(context(), on_device, triangles).local_origin());

  // So many are not all fetched from the device.
  const Array<Triangle> many(context(), Memory::device,
                             std::vector<Triangle>((1U << 20) + 1, {0, 1, 2}));
  expect_near_survey(Mesh(context(), on_device, many).local_origin());
}

TEST(LocalOrigin, TellsASmallPartAtZeroFromAStrayTriangle) {
  Survey soup = survey_of(3000);
  append(soup, {soup[0], soup[1], {}, {}, {}, {}});
  const Mesh strayed(context(), soup);
  expect_near_survey(strayed.local_origin());
  // The stray does not make a far ray count as near.
  const Double3 x = soup[9];
  const std::vector<DoubleRay> rays{{{x[0] - 3e6, x[1] + 1, x[2] + 4e6}, {0.6, 0, -0.8}}};
  EXPECT_NEAR(
      strayed.closest_hits(rays)[0].point[0] + 0.75 * strayed.closest_hits(rays)[0].point[2],
      x[0] + 0.75 * x[2], 1e-4);

  append(soup, box_between<double>({0, 0, 0}, {1, 1, 1e-5}));
  EXPECT_EQ(Mesh(context(), soup).local_origin(), Double3{});
}

TEST(LocalOrigin, IgnoresNoDataHeights) {
  std::vector<double> heights(400, 812.3);
  heights[7] = -3.4e38;
  const Grid grid{20, 20, {0.01, 0.01}, {512'370.005, -5'399'975.005}};
  const HeightField field(context(), heights, grid);
  const std::vector<DoubleRay> rays{{{512'370.112, -5'399'974.902, 813}, {0, 0, -1}}};
  const Hit hit = field.closest_hits(rays)[0];
  EXPECT_EQ(hit.triangle, 2 * (10 * 19 + 10));
  EXPECT_NEAR(hit.t, 0.7, 1e-6);
}

TEST(LocalOrigin, WarnsWhereRoundingMergesPositions) {
  Messages messages;
  const Context heard(messages.options());
  const auto warning_of = [&](const auto& build) {
    messages.warnings.clear();
    build();
    return messages.warnings.empty() ? "" : messages.warnings[0];
  };
  const auto holds = [](const std::string& text, const char* words) {
    return text.find(words) != std::string::npos;
  };
  // Copies, and copies but for the last bits of a double, are one position already.
  Survey points = survey_of(30'000);
  append(points,
         {points[5], points[6], {std::nextafter(points[7][0], 0), points[7][1], points[7][2]}});
  EXPECT_EQ(warning_of([&] { return PointSet(heard, points); }), "");
  EXPECT_TRUE(holds(warning_of([&] {
                      return PointSet(heard, points, {Double3{0, 0, 1e9}});
                    }),
                    "merges points"));

  append(points, {{0, 0, 0}, {1, 2, 3}, {1.001, 2, 3}});
  EXPECT_TRUE(holds(warning_of([&] { return Mesh(heard, points); }), "such as 30004 and 30005"));
  EXPECT_EQ(warning_of([&] { return Mesh(heard, points, {.precision = Precision::float64}); }), "");

  const std::vector<float> heights(4);
  const Grid grid{2, 2, {0.01, 0.01}, {5e6, 5e6}};
  EXPECT_EQ(warning_of([&] { return HeightField(heard, heights, grid); }), "");
  EXPECT_TRUE(holds(warning_of([&] { return HeightField(heard, heights, grid, {Double3{}}); }),
                    "merges lines of the grid"));
}

}  // namespace
}  // namespace kerf::test
