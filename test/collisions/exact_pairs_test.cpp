// That pairs of triangles are those of rational arithmetic.

#include "collisions/exact_pairs.hpp"

#include "collisions/fixtures.hpp"

namespace kerf::test::collisions {
namespace {

struct KnownPair {
  const char* name;
  Soup other;
  bool meets;
  bool meets_within_mesh;
};

const Soup corner_triangle{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}};

// Each against that triangle.
std::vector<KnownPair> known_pairs() {
  const float over_2 = std::nextafter(2.0F, 3.0F);
  const float tiny = 0x1p-60F;
  return {
      {"pierces", {{1, 1, -1}, {1, 1, 1}, {9, 9, 1}}, true, true},
      {"stands on the face", {{1, 1, 0}, {1, 1, 1}, {2, 1, 1}}, true, true},
      {"hovers over the face", {{1, 1, tiny}, {1, 1, 1}, {2, 1, 1}}, false, false},
      {"edges cross at a point", {{2, 2, -1}, {2, 2, 1}, {5, 5, 0}}, true, true},
      {"edges pass a step apart", {{2, over_2, -1}, {2, over_2, 1}, {5, 5, 0}}, false, false},
      {"lies within, in the plane", {{1, 1, 0}, {2, 1, 0}, {1, 2, 0}}, true, true},
      {"holds it, in the plane", {{-1, -1, 0}, {9, -1, 0}, {-1, 9, 0}}, true, true},
      {"a star, in the plane", {{3, 3, 0}, {-1, 3, 0}, {3, -1, 0}}, true, true},
      {"a corner on an edge, in the plane", {{2, 2, 0}, {5, 3, 0}, {3, 5, 0}}, true, true},
      {"a step off the edge, in the plane", {{2, over_2, 0}, {5, 3, 0}, {3, 5, 0}}, false, false},
      {"a flat neighbour", {{4, 0, 0}, {4, 4, 0}, {0, 4, 0}}, true, false},
      {"a bent neighbour", {{4, 0, 0}, {1, 1, 1}, {0, 4, 0}}, true, false},
      {"nearly a fold", {{4, 0, 0}, {1, 1, tiny}, {0, 4, 0}}, true, false},
      {"a fold", {{4, 0, 0}, {1, 1, 0}, {0, 4, 0}}, true, true},
      {"a copy", corner_triangle, true, true},
      {"a reversed copy", inside_out(corner_triangle), true, true},
      {"shares a vertex, as -0", {{-0.0F, -0.0F, 0}, {-1, 0, 0}, {0, -1, 0}}, true, false},
      {"shares a vertex, and pierces", {{0, 0, 0}, {1, 1, 1}, {1, 1, -1}}, true, true},
      {"shares a vertex, and half an edge", {{0, 0, 0}, {2, 0, 0}, {0, -1, 1}}, true, true},
      {"a point on the face", {{1, 1, 0}, {1, 1, 0}, {1, 1, 0}}, true, true},
      {"a point in the box", {{3, 3, 0}, {3, 3, 0}, {3, 3, 0}}, false, false},
      {"a point at a vertex", {{4, 0, 0}, {4, 0, 0}, {4, 0, 0}}, true, false},
      {"a segment through the face", {{1, 1, -1}, {1, 1, 3}, {1, 1, 2}}, true, true},
      {"a segment through the box", {{3, 3, -1}, {3, 3, 3}, {3, 3, 3}}, false, false},
      {"a segment that is an edge", {{0, 0, 0}, {4, 0, 0}, {4, 0, 0}}, true, false},
      {"a cap on an edge", {{0, 0, 0}, {1, 0, 0}, {4, 0, 0}}, true, false}};
}

TEST(ExactPairsReference, AgreesWithKnownPairs) {
  for (const auto& [name, other, meets, meets_within_mesh] : known_pairs()) {
    for (const auto& [a, b] :
         {std::pair(corner_triangle, other), std::pair(other, corner_triangle)}) {
      EXPECT_EQ(exact_pairs(a, b).size(), meets ? 1 : 0) << name;
      Soup both = a;
      append(both, b);
      EXPECT_EQ(exact_own_pairs(both).size(), meets_within_mesh ? 1 : 0) << name;
    }
  }
}

TEST(ExactPairsReference, IsTheSameInShortIntegers) {
  const Soup grid = grid_triangles(60, 2, 1);
  const Soup slanted = skewed<float>(grid);
  EXPECT_EQ(exact_pairs(slanted, slanted), grid_pairs(grid, grid));
  EXPECT_EQ(exact_own_pairs(slanted), grid_pairs(grid, grid, true));
}

template <class Real>
class ExactPairs : public testing::Test {
 protected:
  void SetUp() override {
    if (sizeof(Real) == 8 && !context().device().has_double) GTEST_SKIP() << "no doubles";
  }

  // Between the two in both orders, and within their union.
  static void expect_pairs(const SoupOf<Real>& a, const SoupOf<Real>& b, const PairList& between,
                           const PairList& within) {
    const Mesh first(context(), a, kept_as<Real>);
    const Mesh second(context(), b, kept_as<Real>);
    const Pose& rest = identity_pose;
    EXPECT_TRUE(same_pairs(intersections(first, rest, second, rest), between, a, b));
    EXPECT_EQ(intersects(first, rest, second, rest), !between.empty());
    PairList swapped;
    for (const auto& [i, j] : between) swapped.push_back({j, i});
    std::ranges::sort(swapped);
    EXPECT_TRUE(same_pairs(intersections(second, rest, first, rest), swapped, b, a));

    const SoupOf<Real> both = joined(a, b);
    const Mesh whole(context(), both, kept_as<Real>);
    EXPECT_TRUE(same_pairs(self_intersections(whole), within, both, both)) << "within one mesh";
    EXPECT_EQ(intersects_itself(whole), !within.empty());
  }

  // Odd triangles against even ones.
  static void expect_exact(const SoupOf<Real>& soup, std::size_t fewest) {
    std::array<SoupOf<Real>, 2> halves;
    for (std::size_t i = 0; i < soup.size(); ++i) halves[i / 3 % 2].push_back(soup[i]);
    const auto& [a, b] = halves;
    const PairList between = exact_pairs(a, b);
    EXPECT_GE(between.size(), fewest);
    expect_pairs(a, b, between, exact_own_pairs(joined(a, b)));
  }

  template <class Corners>
  static Corners joined(Corners a, const Corners& b) {
    append(a, b);
    return a;
  }
};

using PairReals = testing::Types<float, double>;
TYPED_TEST_SUITE(ExactPairs, PairReals, );

TYPED_TEST(ExactPairs, OfKnownPairsInEveryOrderOfCorners) {
  for (auto [name, other, meets, meets_within_mesh] : known_pairs()) {
    SCOPED_TRACE(name);
    for (int turn = 0; turn < 3; ++turn) {
      std::rotate(other.begin(), other.begin() + 1, other.end());
      this->expect_pairs(in_reals<TypeParam>(corner_triangle), in_reals<TypeParam>(other),
                         PairList(meets ? 1 : 0, {0, 0}),
                         PairList(meets_within_mesh ? 1 : 0, {0, 1}));
    }
  }
}

TYPED_TEST(ExactPairs, OfRandomTriangles) {
  this->expect_exact(in_reals<TypeParam>(random_triangles(500, 0.3, 2)), 100);
}

TYPED_TEST(ExactPairs, OfSharedPlanesEdgesAndVerticesAtAnyScale) {
  const Soup a = grid_triangles(250, 4, 3);
  const Soup b = grid_triangles(250, 4, 4);
  const Soup both = this->joined(a, b);
  const PairList between = grid_pairs(a, b);
  const PairList within = grid_pairs(both, both, true);
  ASSERT_GT(between.size(), 1000);
  this->expect_pairs(in_reals<TypeParam>(a), in_reals<TypeParam>(b), between, within);
  const double unit = sizeof(TypeParam) == 8 ? 0x1p-42 : 0x1p-14;
  for (const double scale : {1.0, 0x1p-50, 0x1p50}) {
    SCOPED_TRACE(scale);
    this->expect_pairs(in_reals<TypeParam>(skewed<TypeParam>(a), unit * scale),
                       in_reals<TypeParam>(skewed<TypeParam>(b), unit * scale), between, within);
  }
}

TYPED_TEST(ExactPairs, OneStepFromSharingAPlaneAnEdgeOrAVertex) {
  const Soup grid = placed(grid_triangles(200, 3, 5), 1, {1, 1, 1});
  this->expect_exact(nudged(skewed<TypeParam>(grid), 6), 100);
  this->expect_exact(nudged(in_reals<TypeParam>(grid), 7), 100);
}

// A step from zero is the least denormal number.
TYPED_TEST(ExactPairs, OneStepFromZero) {
  if (!context().device().correctly_rounded) GTEST_SKIP() << "denormal numbers may be lost";
  this->expect_exact(nudged(in_reals<TypeParam>(grid_triangles(60, 1, 8)), 9), 100);
}

TYPED_TEST(ExactPairs, OfTrianglesThatRoundingAloneTakesOutOfOnePlane) {
  std::vector<Double3> flat = random_triangles(140, 0.4, 10);
  for (Double3& p : flat) p[2] = 0.3;
  Dice dice(11);
  this->expect_exact(in_reals<TypeParam>(in_world(random_turn(dice), flat)), 50);
}

TYPED_TEST(ExactPairs, OfNeedlesThatRoundingAloneTakesOffOneLine) {
  std::vector<Double3> line = random_triangles(70, 0.4, 12);
  for (Double3& p : line) p = {p[0], 1.3, 2.7};
  Dice dice(13);
  this->expect_exact(in_reals<TypeParam>(in_world(random_turn(dice), line)), 20);
}

TYPED_TEST(ExactPairs, OfTrianglesOfVeryDifferentSizes) {
  Dice dice(14);
  Soup soup = placed(grid_triangles(90, 1, 15), 1, {-1, -1, -1});
  for (Float3& corner : soup) corner = step({}, std::ldexp(1.0F, 20 * dice.whole(-2, 2)), corner);
  this->expect_exact(in_reals<TypeParam>(skewed<float>(soup)), 100);
}

TYPED_TEST(ExactPairs, OfLongTiltedTrianglesInOrientedTrees) {
  const Soup grid = placed(grid_triangles(300, 5, 16), 1, {1, 1, 1});
  const SoupOf<TypeParam> slivers = skewed<TypeParam>(grid, 256);
  const Mesh mesh(context(), slivers, kept_as<TypeParam>);
  if (sizeof(TypeParam) == 4) {
    EXPECT_TRUE(has_oriented_tree(mesh));
  }
  EXPECT_TRUE(same_pairs(intersections(mesh, identity_pose, mesh, identity_pose),
                         grid_pairs(grid, grid), slivers, slivers));
  EXPECT_TRUE(same_pairs(self_intersections(mesh), grid_pairs(grid, grid, true), slivers, slivers));
}

}  // namespace
}  // namespace kerf::test::collisions
