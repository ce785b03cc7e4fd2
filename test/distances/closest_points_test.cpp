// Closest points against a reference in long double, and against a plain loop for the bits.

#include <bit>

#include "conform/plain_loop.hpp"
#include "distances/distance_reference.hpp"

namespace kerf::test {
namespace {

testing::AssertionResult same_closest(const ClosestPoints& found,
                                      const std::vector<ClosestPoint>& wanted) {
  if (found.size() != wanted.size()) return testing::AssertionFailure() << found.size() << " rows";
  const auto bits = [](const ClosestPoint& c) {
    const std::array numbers{c.distance, c.point[0], c.point[1], c.point[2]};
    return std::pair(c.triangle, std::bit_cast<std::array<std::uint64_t, 4>>(numbers));
  };
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (bits(found[i]) == bits(wanted[i])) continue;
    return testing::AssertionFailure()
           << "point " << i << " has triangle " << found[i].triangle << " at " << found[i].distance
           << ", not " << wanted[i].triangle << " at " << wanted[i].distance;
  }
  return testing::AssertionSuccess();
}

std::vector<ClosestPoint> rows_of(const ClosestPoints& closest) {
  const auto triangles = closest.triangle.to_vector();
  const auto distances = closest.distance.to_vector();
  const auto points = closest.point.to_vector();
  std::vector<ClosestPoint> rows;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    rows.push_back({triangles[i], distances.at(i), points.at(i)});
  }
  return rows;
}

// Slivers, needles, segments and single points, each in a place of its own.
Soup thin_triangles(std::size_t count) {
  Dice dice(11);
  Soup soup;
  for (std::size_t i = 0; i < count; ++i) {
    const Float3 a = dice.point(8);
    const Float3 along = dice.point(1);
    const float width = i % 5 == 0 ? 0 : std::ldexp(1.0F, dice.whole(-26, -4));
    const float share = i % 3 == 0 ? dice.real(0, 1) : 1;
    const Float3 b = step(a, i % 11 == 0 ? 0 : 1, along);
    Soup corners{a, b, step(step(a, share, step(b, -1, a)), width, dice.point(1))};
    std::rotate(corners.begin(), corners.begin() + dice.whole(0, 2), corners.end());
    append(soup, corners);
  }
  return soup;
}

// Ties everywhere, whole subtrees of repeats, sizes from 1 to 2^-40, and triangles to pass over.
Soup awkward_mesh() {
  Soup soup = snapped(workloads::torus_soup(40, 20), 7);
  append(soup, shrinking_clusters(10, 30, 0x1p-4F));
  append(soup, thin_triangles(200));
  append(soup, box_between({-2, -2, -2}, {2, 2, 2}));
  for (int copy = 0; copy < 40; ++copy) append(soup, sheets(1));
  soup = shuffled(soup);
  soup[30][1] = NAN;
  soup[61][2] = endless;
  return soup;
}

template <class Point>
void expect_reference(const Mesh& mesh, const std::vector<Point>& soup,
                      const std::vector<Point>& points, double roundoff) {
  const ClosestPoints found = mesh.closest_points(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const ClosestPoint closest = found[i];
    ASSERT_TRUE(closest) << i;
    const double error = 8 * roundoff * CornersFrom(points[i], soup, closest.triangle).farthest();
    ASSERT_NEAR(closest.distance, reference_distance(points[i], soup), error) << i;
    const auto nearest = conform::frames::wide(closest.point);
    const double place = error + 2 * roundoff * static_cast<double>(nearest.length());
    ASSERT_LE(CornersFrom(closest.point, soup, closest.triangle).distance(), place) << i;
    const auto apart = static_cast<double>((nearest - conform::frames::wide(points[i])).length());
    ASSERT_NEAR(apart, closest.distance, place) << i;
  }
}

TEST(ClosestPoints, AgreeWithTheReference) {
  for (const Soup& soup : {workloads::torus_soup(20, 10), thin_triangles(300)}) {
    Soup points = points_around(soup, 1200);
    // Past the tips, where a thin triangle's edges hardly tell inside from outside.
    for (std::size_t i = 0; i < 900; ++i) {
      const Float3& other = soup[i / 3 * 3 + (i + 1) % 3];
      points.push_back(step(soup[i], i % 2 != 0 ? -0.01F : -0.3F, step(other, -1, soup[i])));
    }
    expect_reference(Mesh(context(), soup), soup, points, 0x1p-24);
  }
}

TEST(ClosestPoints, HaveTheBitsOfAPlainLoopInAnyTreeAndInPieces) {
  const Soup soup = awkward_mesh();
  Soup points = points_around(soup, 1000);
  append(points, lattice_between(-2, 2));
  append(points, {{NAN, 0, 0}, {0, -endless, 0}, {1e25F, 0, 1e30F}, {1e-40F, 0, 0}});
  const Context small = piecewise_context();
  const Mesh pieces(small, soup);
  ASSERT_EQ(pieces.device_bytes(), 0);
  const Mesh tight(context(), soup);
  const Mesh loose(context(), soup, {.purpose = Purpose::update});
  for (const float reach : {endless, 0.125F, 0.0F}) {
    const std::vector<ClosestPoint> wanted = plain_closest(soup, points, reach);
    for (const Mesh* mesh : {&tight, &loose, &pieces}) {
      EXPECT_TRUE(same_closest(mesh->closest_points(points, {.max_distance = reach}), wanted));
    }
  }

  const DistanceOptions with_sign{.with_sign = true};
  const Soup solid = workloads::torus_soup(60, 30);
  ClosestPoints on_device(small, Memory::device);
  Mesh(small, solid).closest_points(points, on_device, with_sign);
  EXPECT_TRUE(
      same_closest(Mesh(context(), solid).closest_points(points, with_sign), rows_of(on_device)));
}

TEST(ClosestPoints, ScaleWithTheScene) {
  Soup soup = workloads::torus_soup(20, 10);
  append(soup, thin_triangles(50));
  const Soup points = points_around(soup, 300);
  const ClosestPoints usual = Mesh(context(), soup).closest_points(points);
  for (const float factor : {0x1p-70F, 0x1p-20F, 0x1p24F, 0x1p90F}) {
    std::vector<ClosestPoint> wanted = rows_of(usual);
    for (ClosestPoint& closest : wanted) {
      closest.distance *= factor;
      for (double& coordinate : closest.point) coordinate *= factor;
    }
    const Mesh mesh(context(), placed(soup, factor));
    EXPECT_TRUE(same_closest(mesh.closest_points(placed(points, factor)), wanted)) << factor;
  }
}

TEST(ClosestPoints, TieAtSharedEdgesAndVertices) {
  // A tent with no round coordinate, and points over its ridge and past the ridge's end.
  const Float3 a{0.1F, 0.13F, 0.7F};
  const Float3 b{1.3F, 0.21F, 0.77F};
  const Soup left{a, b, {0.6F, 0.4F, -3}};
  const Soup right{b, a, {0.7F, -0.1F, -3}};
  Dice dice(3);
  Soup points;
  for (int i = 0; i < 200; ++i) points.push_back(step({0.7F, 0.2F, 3}, 1, dice.point(1)));
  for (const auto& [first, second] : {std::pair(left, right), std::pair(right, left)}) {
    Soup soup = first;
    append(soup, second);
    EXPECT_EQ(Mesh(context(), soup).closest_points(points).triangle.to_vector(),
              std::vector<std::uint32_t>(points.size(), 0));
  }
}

TEST(ClosestPoints, SeeOnlyWhatTheMaskDoes) {
  Soup soup = awkward_mesh();
  const Soup points = points_around(soup, 300);
  Mesh mesh(context(), soup);
  std::vector<std::uint32_t> masks(soup.size() / 3);
  for (std::size_t i = 0; i < masks.size(); ++i) {
    masks[i] = i < masks.size() / 2 || i % 3 == 0 ? 1 : 6;
    if (masks[i] == 1) soup[3 * i][0] = NAN;
  }
  mesh.set_masks(masks);
  EXPECT_TRUE(same_closest(mesh.closest_points(points, {.mask = 2}), plain_closest(soup, points)));
  EXPECT_TRUE(same_closest(mesh.closest_points(points, {.mask = 8}), plain_closest({}, points)));
}

// Enough that they are sorted, with results in each kind of memory.
TEST(ClosestPoints, KeepTheOrderOfManyPoints) {
  const Soup soup = workloads::torus_soup(8, 4);
  Soup points = workloads::box_points(6, 20'001);
  points[5] = {1e-42F, 0, 0};
  points[77][1] = NAN;
  const std::vector<ClosestPoint> wanted = plain_closest(soup, points);
  const Mesh mesh(context(), soup);
  for (const Memory memory : {Memory::host, Memory::pinned, Memory::device}) {
    const Array<Float3> given(context(), memory, points);
    ClosestPoints found(context(), memory);
    mesh.closest_points_async(given, found).wait();
    ClosestPoints on_host;
    for (const auto& [to, from] :
         std::initializer_list<std::pair<UntypedArray*, View>>{{&on_host.triangle, found.triangle},
                                                               {&on_host.distance, found.distance},
                                                               {&on_host.point, found.point}}) {
      to->resize(from.size());
      copy(from, *to);
    }
    EXPECT_TRUE(same_closest(on_host, wanted));
  }
  const ClosestPoints fine =
      Mesh(context(), soup, {.precision = Precision::float64}).closest_points(points);
  EXPECT_FALSE(fine[77]);
  for (std::size_t i = 78; i < points.size(); ++i)
    ASSERT_NEAR(fine.distance[i], wanted[i].distance, 1e-6) << i;
}

TEST(ClosestPoints, KeepOrientedBoxesAfterManySearchesUntilTheMeshMoves) {
  Soup soup = workloads::torus_soup(16, 8);
  const Soup points = workloads::box_points(6, 40'003);
  Mesh mesh(context(), soup, {.purpose = Purpose::update});
  const std::uint64_t built = mesh.device_bytes();
  const auto expect_plain = [&] {
    const std::vector<ClosestPoint> wanted = plain_closest(soup, points);
    EXPECT_TRUE(same_closest(mesh.closest_points(points), wanted));
    EXPECT_EQ(mesh.device_bytes(), built);
    EXPECT_TRUE(same_closest(mesh.closest_points(points), wanted));
    EXPECT_GT(mesh.device_bytes(), built);
  };
  expect_plain();
  for (Float3& corner : soup) corner[0] += 0.5F;
  mesh.update_vertices(soup);
  expect_plain();
}

std::vector<Double3> in_double(const Soup& points, double factor, const Double3& shift) {
  std::vector<Double3> wide;
  for (const Float3& p : points) {
    wide.push_back({p[0] * factor + shift[0], p[1] * factor + shift[1], p[2] * factor + shift[2]});
  }
  return wide;
}

TEST(ClosestPoints, AnswerASmallPartInSurveyCoordinates) {
  const Double3 site{500'000, 4'000'000, 100};
  const auto soup = in_double(workloads::torus_soup(16, 8), 0.01 / 2.8, site);
  const auto points = in_double(workloads::box_points(6, 200), 0.01 / 2.8, site);
  const ClosestPoints found = Mesh(context(), soup).closest_points(points, {.with_sign = true});
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double sign = reference_winding(points[i], soup) > 0.5 ? -1 : 1;
    EXPECT_NEAR(found.distance[i], sign * reference_distance(points[i], soup), 1e-8) << i;
    EXPECT_LE(CornersFrom(found.point[i], soup, found.triangle[i]).distance(), 1e-8) << i;
  }
}

TEST(ClosestPoints, InDoubleAgreeWithTheReference) {
  Soup scene = workloads::torus_soup(20, 10);
  append(scene, thin_triangles(50));
  // The second has parts so small for their place that their floats all but coincide.
  for (const double factor : {1 / 3.0, 1e-5}) {
    auto soup = in_double(scene, factor, {700.1, 3.3, -90.7});
    append(soup, in_double(sheets(1), 1, {}));
    const auto points = in_double(points_around(scene, 400), factor, {700.1, 3.3, -90.7});
    expect_reference(Mesh(context(), soup, {.precision = Precision::float64}), soup, points,
                     0x1p-53);
  }
}

TEST(ClosestPointsSmall, FindAMicrometreGapInAKilometreOfPlant) {
  auto soup = box_between<double>({0, 0, 0}, {1000, 7, 9});
  append(soup, box_between<double>({1000.000001, 0, 0}, {1001, 7, 9}));
  const std::vector<Double3> points{
      {1000.0000004, 3, 2}, {1000.0000007, 3, 2}, {999.9999998, 3, 2}};
  Mesh plant(context(), soup, {.precision = Precision::float64});
  const ClosestPoints found = plant.closest_points(points, {.with_sign = true});
  EXPECT_EQ(found.distance.to_vector(),
            std::vector({points[0][0] - 1000, 1000.000001 - points[1][0], points[2][0] - 1000}));
  EXPECT_EQ(found.point[1], (Double3{1000.000001, 3, 2}));
  EXPECT_EQ(plant.closest_points(points, {.max_distance = 3.5e-7}).triangle[0], miss);

  soup.resize(soup.size() - 3);
  plant.assign(soup);
  EXPECT_FALSE(plant.is_closed());
  EXPECT_EQ(plant.inside(points).to_vector(), (Flags{0, 0, 1}));
}

TEST(ClosestPointsSmall, FollowTheirOptions) {
  const Mesh box(context(), box_between({0, 0, 0}, {4, 4, 4}));
  const Soup points{{1, 2, 2}, {7, 8, 2}, {4, 1, 3}, {2, 2, 2}, {NAN, 1, 1}};
  ClosestPoints found = box.closest_points(points, {.with_sign = true});
  EXPECT_EQ(found.distance.to_vector(), (std::vector<double>{-1, 5, 0, -2, endless}));
  EXPECT_FALSE(std::signbit(found.distance[2]));
  EXPECT_EQ(found.point[1], (Double3{4, 4, 2}));
  EXPECT_EQ(found.triangle[3], 0);
  EXPECT_TRUE(std::isnan(found.point[4][0]));

  box.closest_points(points, found,
                     {.max_distance = 1, .with_sign = true, .fields = {.point = false}});
  EXPECT_EQ(found.distance.to_vector(), (std::vector<double>{-1, endless, 0, -endless, endless}));
  EXPECT_EQ(found.triangle[3], miss);
  EXPECT_TRUE(found.point.empty());

  EXPECT_EQ(box.closest_points(Soup{}).size(), 0);
  EXPECT_FALSE(box.closest_points(points, {.mask = 0})[0]);
  EXPECT_FALSE(Mesh(context(), Soup{}).closest_points(points, {.with_sign = true})[0]);
  for (const double reach : {-1.0, std::nan("")}) {
    EXPECT_TRUE(refused("largest distance", [&] { box.closest_points(points, found, {reach}); }));
  }
  EXPECT_TRUE(refused("points", [&] { box.closest_points(std::vector<Float2>(3), found); }));
}

}  // namespace
}  // namespace kerf::test
