// Distances to needles and caps, against exact rational arithmetic.

#include "distances/distance_reference.hpp"
#include "rays/exact_rays.hpp"

namespace kerf::test {
namespace {

// The least over the three edges and, if the point is over it, the face.
template <class Real>
double exact_distance(const std::array<Real, 3>& point, const std::array<Real, 3>* corners) {
  const BigPoint p = big(point);
  const BigTriangle triangle(corners);
  std::optional<mpq_class> least;
  bool over = true;
  for (std::size_t k = 0; k < 3; ++k) {
    const BigPoint from = p - big(corners[k]);
    const BigPoint edge = big(corners[(k + 1) % 3]) - big(corners[k]);
    const mpz_class whole = big_dot(edge, edge);
    const mpz_class along = big_dot(from, edge);
    mpq_class square = big_dot(from, from);
    if (along > 0 && along < whole) square -= mpq_class(along * along) / whole;
    if (!least || square < *least) least = square;
    over = over && big_dot(big_cross(edge, from), triangle.normal) > 0;
  }
  if (over) {
    const mpz_class height = big_dot(p - triangle.a, triangle.normal);
    least = mpq_class(height * height) / big_dot(triangle.normal, triangle.normal);
  }
  const mpz_class one = big(Real{1});
  return std::sqrt(mpq_class(*least / (one * one)).get_d());
}

// Anywhere; past a tip; level with a corner; and in the triangle's own plane, as rounding sees it.
template <class Real>
std::array<Real, 3> hard_point(const std::vector<std::array<Real, 3>>& corners, std::size_t i,
                               Dice& dice) {
  using conform::frames::Vector;
  using conform::frames::wide;
  const Vector a = wide(corners[i % 3]);
  const Vector edge = wide(corners[(i + 1) % 3]) - a;
  const Vector other = wide(corners[(i + 2) % 3]) - a;
  const Vector any = wide(dice.point(1));
  const std::array ways{any, edge, edge.cross(any), other.cross(any),
                        edge.cross(other).cross(edge)};
  const Vector& way = ways.at(i % ways.size());
  const long double far = std::ldexp(dice.real(-1, 1), dice.whole(-12, 8));
  const Vector p = a + (way.length() > 0 ? way.unit() : any) * far;
  return {static_cast<Real>(p.x), static_cast<Real>(p.y), static_cast<Real>(p.z)};
}

template <class Real>
void expect_exact_distances(Precision precision) {
  constexpr double roundoff = std::numeric_limits<Real>::epsilon() / 2;
  Dice dice(21);
  Mesh mesh(context(), Soup(), {.precision = precision});
  for (int round = 0; round < 256; ++round) {
    const auto corners = thin_triangle<Real>(1 + round % 64 / (round % 3 == 0 ? 1 : 32), dice);
    std::vector<std::array<Real, 3>> points(45);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = hard_point(corners, i, dice);
    mesh.assign(corners);
    const ClosestPoints found = mesh.closest_points(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "round " << round << ", point " << i);
      const double error = 8 * roundoff * CornersFrom(points[i], corners, 0).farthest();
      const double distance = exact_distance(points[i], corners.data());
      ASSERT_NEAR(found.distance[i], distance, error);
      // The point is rounded at its own size, which is below 200.
      const auto [x, y, z] = found.point[i];
      const std::array point{static_cast<Real>(x), static_cast<Real>(y), static_cast<Real>(z)};
      ASSERT_LE(exact_distance(point, corners.data()), error + 200 * roundoff);
      ASSERT_NEAR(std::hypot(x - points[i][0], y - points[i][1], z - points[i][2]), distance,
                  error + 200 * roundoff);
    }
  }
}

TEST(Needles, HaveExactDistancesInFloats) { expect_exact_distances<float>(Precision::float32); }

TEST(Needles, HaveExactDistancesInDoubles) {
  if (!context().device().has_double) GTEST_SKIP() << "the device has no doubles";
  expect_exact_distances<double>(Precision::float64);
}

}  // namespace
}  // namespace kerf::test
