// Parts that are not one plain shell: their buried faces bound no ball, and their strays count.

#include <numbers>

#include "collisions/pair_checks.hpp"

namespace kerf::test::collisions {
namespace {

std::vector<Double3> boxes_as_one(const std::vector<Box>& boxes, int cells) {
  std::vector<Double3> soup;
  for (const Box& box : boxes) {
    const std::vector<Double3> own = box_soup(box, cells);
    soup.insert(soup.end(), own.begin(), own.end());
  }
  return soup;
}

// The soup lies within 20 of zero, and is drawn upright and then tilted.
testing::AssertionResult is_buried_as(const Verdict& wanted, const std::vector<Double3>& soup,
                                      double tolerance) {
  const Soup around = block({-21, -21, -21}, {21, 21, 21});
  const Pose place = turned_5_km_away();
  Dice dice(81);
  for (const Pose& drawn : {identity_pose, random_turn(dice)}) {
    std::vector<Double3> turned = soup;
    for (Double3& corner : turned) corner = posed(drawn, corner);
    const HostAssembly scene{{around, rounded_soup(turned)}, {{0, place}, {1, place}}};
    const Clashes found = scene.build(context()).clashes({.tolerance = tolerance});
    if (found.size() != 1) return testing::AssertionFailure() << "the pair is not listed";
    const std::string fault = fault_in_numbers(found[0], wanted, true, 2e-5);
    if (!fault.empty()) return testing::AssertionFailure() << fault << ": " << text_of(found[0]);
  }
  return testing::AssertionSuccess();
}

void expect_buried_depth(const std::vector<Double3>& soup, double depth, double tolerance) {
  EXPECT_TRUE(is_buried_as(overlap_of({depth}), soup, tolerance));
  EXPECT_TRUE(is_buried_as(touch_at(), soup, 1.01 * depth));
}

TEST(ClashShells, ThatOverlapAreTheirUnion) {
  expect_buried_depth(boxes_as_one({{{0, 0, 0}, {2, 3, 3}}, {{1, 0, 0}, {3, 3, 3}}}, 1), 3, 2.5);
  expect_buried_depth(boxes_as_one({{{0, 0, 0}, {4, 4, 4}}, {{1, 1, 1}, {3, 3, 3}}}, 2), 4, 0.1);
  const std::vector<Box> bars{
      {{-5, 0, 0}, {6, 1, 1}}, {{0, -5, 0}, {1, 6, 1}}, {{0, 0, -5}, {1, 1, 6}}};
  expect_buried_depth(boxes_as_one(bars, 3), std::numbers::sqrt2, 0.5);
}

TEST(ClashShells, ThatAbutAreTheirUnion) {
  std::vector<Box> plies;
  plies.reserve(8);
  for (int i = 0; i < 8; ++i) plies.push_back({{0, 0, i / 4.0}, {4, 4, (i + 1) / 4.0}});
  expect_buried_depth(boxes_as_one(plies, 1), 2, 0.3);

  // The boss covers the middle of one of the plate's triangles, whose rest must stay. The ball
  // stands on the plate's floor, and its rim passes through the boss's four sides.
  const std::vector<Box> boss{{{0, 0, 0}, {6, 6, 1}}, {{3.5, 1.5, 1}, {4.5, 2.5, 3}}};
  expect_buried_depth(boxes_as_one(boss, 1), 1.25, 0.1);
}

// A prism over a pentagram holds the ball that passes through the star's five inner corners.
TEST(ClashShells, ThatPassThroughThemselvesAreWhatTheyWindRound) {
  const auto tip = [](int i, double z) {
    const double angle = 0.8 * std::numbers::pi * (i % 5);
    return Double3{5 * std::cos(angle), 5 * std::sin(angle), z};
  };
  std::vector<Double3> star;
  for (int i = 0; i < 5; ++i) {
    star.insert(star.end(), {tip(i, 0), tip(i + 1, 0), tip(i + 1, 6), tip(i, 0), tip(i + 1, 6),
                             tip(i, 6), Double3{0, 0, 0}, tip(i + 1, 0), tip(i, 0),
                             Double3{0, 0, 6}, tip(i, 6), tip(i + 1, 6)});
  }
  expect_buried_depth(star, 10 / (std::numbers::phi * std::numbers::phi), 0.1);
}

TEST(ClashShells, AStrayPointIsInTheWayOfNoBall) {
  std::vector<Double3> soup = box_soup({{0, 0, 0}, {4, 4, 4}});
  soup.insert(soup.end(), 3, {2, 2, 2});
  EXPECT_TRUE(is_buried_as(overlap_of({4}), soup, 0.1));
}

TEST(ClashShells, APointOrAWireOverlapsWhereItIsInside) {
  const Placed cube{block({0, 0, 0}, {4, 4, 4})};
  const auto wire = [](const Float3& from, const Float3& to) { return Placed{{from, to, to}}; };
  EXPECT_TRUE(clash_is(overlap_of({0}), cube, wire({1, 1, 1}, {1, 1, 1})));
  EXPECT_TRUE(clash_is(overlap_of({0}), cube, wire({1, 1, 1}, {3, 2, 1})));
  EXPECT_TRUE(clash_is(overlap_of({0}), cube, wire({1, 1, -1}, {2, 3, 90})));
  EXPECT_TRUE(clash_is(touch_at(), cube, wire({1, 1, 4}, {2, 3, 90})));
  EXPECT_TRUE(clash_is(touch_at(), cube, wire({-1, 1, 4}, {5, 3, 4})));

  const Mesh solid(context(), cube.soup);
  const Mesh point(context(), wire({1, 1, 1}, {1, 1, 1}).soup);
  EXPECT_EQ(clearance(solid, identity_pose, point, identity_pose).distance, 0);
  EXPECT_EQ(clearance(solid, identity_pose, point, shift_by({0, 0, 3.5})).distance, 0.5);
}

}  // namespace
}  // namespace kerf::test::collisions
