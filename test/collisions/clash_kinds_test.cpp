// The kind, distance, depth and place of a pair of parts whose answer is known.

#include <numbers>

#include "bench/turned_parts.hpp"
#include "collisions/exact_pairs.hpp"
#include "collisions/pair_checks.hpp"

namespace kerf::test::collisions {
namespace {

Placed cube_of_8(int cells = 1) { return {block({0, 0, 0}, {8, 8, 8}, cells)}; }

// The faults that users of other tools report.

TEST(ClashFaults, ABuriedPartIsAnOverlap) {
  EXPECT_TRUE(clash_is(overlap_of({1}), cube_of_8(), {block({2, 3, 1}, {3, 6, 5})}));
  EXPECT_TRUE(clash_is(overlap_of({1}), {hollow_block()}, {block({0.5, 3, 1}, {1.5, 6, 5})}));

  // Only the second of three bodies is buried.
  Soup bodies = block({8.125, 0, 0}, {9, 1, 1});
  append(bodies, block({3, 3, 3}, {5, 5, 5}));
  append(bodies, block({20, 0, 0}, {21, 1, 1}));
  EXPECT_TRUE(clash_is(overlap_of({2}), cube_of_8(), {bodies}, {.clearance = 1}));
}

TEST(ClashFaults, AnExactCopyIsAnOverlap) {
  const Placed slab{block({0, 0, 0}, {8, 5, 2})};
  EXPECT_TRUE(clash_is(overlap_of({2}), slab, slab));
  EXPECT_TRUE(clash_is(overlap_of({2}), slab, {block({0, 0, 0}, {8, 5, 2}, 3)}, {.tolerance = 1}));
  // The largest ball lies in a corner, against three outer faces and the corner of the cavity.
  const double root_3 = std::numbers::sqrt3;
  EXPECT_TRUE(
      clash_is(overlap_of({4 * root_3 / (1 + root_3)}), {hollow_block()}, {hollow_block()}));
}

TEST(ClashFaults, AnOverlapWithFlushSidesIsAnOverlap) {
  for (const double depth : {3.0, 0.25, 0.001}) {
    EXPECT_TRUE(
        clash_is(overlap_of({depth}), cube_of_8(), {cube_of_8().soup, shift_by({8 - depth, 0, 0})}))
        << depth;
  }
  EXPECT_TRUE(clash_is(overlap_of({2}), cube_of_8(), {block({0, 0, 0}, {8, 8, 2})}));
}

TEST(ClashFaults, APartInACavityIsNoClash) {
  const Placed hollow{hollow_block()};
  const Placed loose{block({2.5, 3, 3}, {5, 5, 5})};
  EXPECT_TRUE(clash_is(unlisted, hollow, loose));
  EXPECT_TRUE(clash_is(unlisted, hollow, loose, {.clearance = 0.49}));
  EXPECT_TRUE(clash_is(near_at({0.5}), hollow, loose, {.clearance = 0.51}));
  EXPECT_TRUE(clash_is(touch_at(), hollow, {block({2, 2, 2}, {6, 6, 6}, 3)}));
}

TEST(ClashFaults, PartsThatShareAFaceTouchAtAnySize) {
  for (const double size : {1e-3, 0.1, 0.7, 30.3, 1e4}) {
    const Placed base{block({0, 0, 0}, {size, size, size})};
    const Placed beside{block({size, size / 3, -size / 7}, {1.7 * size, 2 * size, size / 2}, 2)};
    EXPECT_TRUE(clash_is(touch_at(), base, beside, {}, 2e-6 * size)) << size;
    // A pose in double puts it there, which floats cannot hold.
    EXPECT_TRUE(
        clash_is(touch_at(), base, {base.soup, shift_by({size, size / 3, 0})}, {}, 2e-6 * size))
        << size;
  }
  EXPECT_TRUE(clash_is(touch_at(), {block({-500, -500, -1}, {500, 500, 0})},
                       {block({0, 0, 0}, {0.01, 0.01, 0.01}), shift_by({333.3, 77.7, 0})}, {},
                       3e-4));
}

// Their coordinates are turned and moved, in doubles or in floats, as in a flattened file.
TEST(ClashFaults, PartsThatShareAFaceTouchWhereverTheyAreDrawn) {
  const auto kind_of = [](const auto& a, const auto& b) {
    Assembly assembly(context());
    assembly.add(assembly.add_part(a));
    assembly.add(assembly.add_part(b));
    const Clashes found = assembly.clashes();
    return found.size() == 1 && found[0].decided ? std::optional(found[0].kind) : std::nullopt;
  };
  for (const double metre : {0.0, 1.0, 1000.0}) {
    SCOPED_TRACE(metre);
    const auto drawn = [&](double x) {
      return in_world(turned_5_km_away(metre), box_soup({{x, x / 3, 0}, {x + 8, 8, 8}}, 2));
    };
    EXPECT_EQ(kind_of(drawn(0), drawn(8)), ClashKind::touch);
    EXPECT_EQ(kind_of(drawn(0), drawn(7.999)), ClashKind::overlap);
    EXPECT_EQ(kind_of(drawn(0), drawn(8.001)), std::nullopt);
    if (metre > 1) continue;
    EXPECT_EQ(kind_of(rounded_soup(drawn(0)), rounded_soup(drawn(8))), ClashKind::touch);
    EXPECT_EQ(kind_of(rounded_soup(drawn(0)), rounded_soup(drawn(7.95))), ClashKind::overlap);
  }
}

TEST(ClashFaults, TheDepthIsNoWallsHeightAndDoesNotChangeWithTheTessellation) {
  for (const auto& [floor_cells, wall_cells] : {std::pair(1, 1), {1, 7}, {9, 1}, {8, 11}}) {
    SCOPED_TRACE(std::to_string(floor_cells) + " and " + std::to_string(wall_cells) + " cells");
    const Placed floor{block({0, 0, -2}, {10, 10, 0}, floor_cells)};
    const Soup wall = block({0, 4, 0}, {10, 4.5, 30}, wall_cells);
    EXPECT_TRUE(clash_is(touch_at(), floor, {wall}));
    EXPECT_TRUE(clash_is(overlap_of({0.05}), floor, {wall, shift_by({0, 0, -0.05})}));
    EXPECT_TRUE(clash_is(overlap_of({0.5}), floor, {wall, shift_by({0, 0, -5})}));
  }
}

// Neither part is drawn near the place where they meet.
TEST(ClashFaults, PointsAreInTheWorldsFrame) {
  Assembly assembly(context());
  const std::uint32_t part = assembly.add_part(block({10, 20, 30}, {12, 22, 32}));
  const Pose centred = shift_by({-11, -21, -31});
  const Pose quarter{{{0, -2, 0, 0}, {2, 0, 0, 0}, {0, 0, -2, 0}}};
  assembly.add(part, nested(shift_by({100, 200, 300}), nested(quarter, centred)));
  for (const Double3& centre : {Double3{102, 202, 302}, {97, 197, 297}, {103.5, 196.5, 303.5}})
    assembly.add(part, nested(shift_by(centre), centred));
  const Clashes found = assembly.clashes({.clearance = 1});
  ASSERT_EQ(found.size(), 3);
  const std::array<Double3, 3> points{
      {{101.5, 201.5, 301.5}, {98, 198, 298}, {102.25, 197.75, 302.25}}};
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(found.kind[i], i);
    for (std::size_t k = 0; k < 3; ++k)
      EXPECT_NEAR(found.point[i][k], points[i][k], i == 0 ? 0.051 : 1e-4) << text_of(found[i]);
  }
}

TEST(ClashFaults, ATriangleWithNoAreaMeetsOnlyWhatItReaches) {
  Placed hollow{hollow_block()};
  append(hollow.soup, {{2, 2, 2}, {6, 2, 2}, {3, 2, 2}, {6, 6, 6}, {6, 6, 6}, {6, 6, 6}});
  const Placed loose{block({3, 3, 3}, {5, 5, 5})};
  EXPECT_TRUE(clash_is(unlisted, hollow, loose));
  EXPECT_TRUE(clash_is(near_at({1}), hollow, loose, {.clearance = 2}));
  EXPECT_TRUE(clash_is(touch_at(), hollow, {block({2, 2, 2}, {6, 6, 6})}));
  EXPECT_TRUE(clash_is(overlap_of({0.5}), hollow, {block({3, 3, 1.5}, {5, 5, 5})}));

  // Nor is it in a ball's way. The reference takes the sound part.
  const Soup inner = block({2, 2, 2}, {6, 6, 6});
  const HostAssembly shape{{cube_of_8().soup, inner}, {{0, identity_pose}, {1, identity_pose}}};
  HostAssembly scene = shape;
  append(scene.parts[1], Soup(3, {4, 4, 4}));
  EXPECT_EQ(fault_in_pair(scene, shape, {}, overlap_of({4}), 2e-5), "");
}

// Two triangular plates with the same box, which lie in one plane up to rounding.
TEST(ClashFaults, NearlyCoplanarTrianglesDoNotMeetFalsely) {
  const Pose tilt = turned_5_km_away(0);
  const Placed one{rounded_soup(in_world(tilt, Soup{{0, 0, 0}, {7.9F, 0, 0}, {0, 7.9F, 0}}))};
  const Placed other{rounded_soup(in_world(tilt, Soup{{8, 8, 0}, {0, 8, 0}, {8, 0, 0}}))};
  EXPECT_TRUE(clash_is(unlisted, one, other));
  EXPECT_TRUE(clash_is(near_at({0.1 / std::numbers::sqrt2}), one, other, {.clearance = 1}));
}

// Shapes with known gaps and depths.

TEST(ClashKinds, OfBoxesByTheToleranceAndTheClearance) {
  for (const int cells : {1, 6}) {
    const Soup small = block({0, 1, 2}, {3, 4, 9}, cells);
    const auto is = [&](const Verdict& wanted, double gap) {
      return clash_is(wanted, cube_of_8(cells), {small, shift_by({8 + gap, 0, 0})},
                      {.tolerance = 0.1, .clearance = 0.5});
    };
    EXPECT_TRUE(is(overlap_of({1}), -1));
    EXPECT_TRUE(is(overlap_of({0.103}), -0.103));
    EXPECT_TRUE(is(touch_at(), -0.097));
    EXPECT_TRUE(is(touch_at(), 0));
    EXPECT_TRUE(is(touch_at({0.099}), 0.099));
    EXPECT_TRUE(is(near_at({0.101}), 0.101));
    EXPECT_TRUE(is(near_at({0.499}), 0.499));
    EXPECT_TRUE(is(unlisted, 0.501));
  }
}

TEST(ClashKinds, OfBoxesThatShareAnEdgeOrACorner) {
  const Soup cube = cube_of_8().soup;
  for (const ClashOptions& options : {ClashOptions{}, ClashOptions{.tolerance = 0.5}}) {
    EXPECT_TRUE(clash_is(touch_at(), {cube}, {cube, shift_by({8, 8, 3})}, options));
    EXPECT_TRUE(clash_is(touch_at(), {cube}, {cube, shift_by({8, -8, 8})}, options));
  }
  EXPECT_TRUE(
      clash_is(near_at({0.5}), {cube}, {cube, shift_by({8.3, 8.4, 3})}, {.clearance = 0.6}));
  EXPECT_TRUE(clash_is(unlisted, {cube}, {cube, shift_by({8.3, 8.4, 3})}, {.clearance = 0.45}));
}

// The part reaches far in, but is too thin to hold the ball.
TEST(ClashKinds, OfAPinThatIsThinnerThanTheTolerance) {
  const Placed buried{block({3, 3, 1}, {3.25, 3.25, 7})};
  const Placed through{block({3, 3, -1}, {3.25, 3.25, 9})};
  for (const Placed& pin : {buried, through}) {
    EXPECT_TRUE(clash_is(touch_at(), cube_of_8(), pin, {.tolerance = 0.3}));
    EXPECT_TRUE(clash_is(overlap_of({0.25}), cube_of_8(), pin, {.tolerance = 0.2}));
  }
}

// One bracket lies flat on the other everywhere, but for a small peg.
TEST(ClashKinds, OfASmallOverlapBesideALargeContact) {
  const std::vector<Double2> outline{{0, -0.02}, {0.05, -0.02}, {0.05, 0}, {9, 0}, {9, 2}, {0, 2}};
  const Placed disc{rounded_soup(workloads::revolved(outline, workloads::circle(24)))};
  EXPECT_TRUE(clash_is(overlap_of({0.02}), {block({-7, -12, -3}, {12, 10, 0})}, disc));
}

TEST(ClashKinds, AreMeasuredInTheWorldUnderUnevenScalesAndMirrors) {
  const Soup cube = block({0, 0, 0}, {1, 1, 1});
  const Placed slab{cube, nested(shift_by({10, 0, 0}), scale_by({-10, 4, 0.5}))};
  const auto post_at = [&](double z) {
    return Placed{cube, nested(shift_by({3, 1, z}), scale_by({2, 0.75, 20}))};
  };
  const ClashOptions options{.tolerance = 0.1, .clearance = 1};
  EXPECT_TRUE(clash_is(overlap_of({0.5}), slab, post_at(-1), options));
  EXPECT_TRUE(clash_is(overlap_of({0.125}), slab, post_at(0.375), options));
  EXPECT_TRUE(clash_is(touch_at(), slab, post_at(0.42), options));
  EXPECT_TRUE(clash_is(touch_at(), slab, post_at(0.5)));
  EXPECT_TRUE(clash_is(near_at({0.9}), slab, post_at(1.4), options));
  EXPECT_TRUE(clash_is(unlisted, slab, post_at(1.6), options));
}

Soup round_bar(double radius, std::size_t sides) {
  return rounded_soup(workloads::bush(0, radius, -4, 4, workloads::circle(sides, 0.1)));
}

Soup round_ball(double radius, std::size_t sides) {
  std::vector<Double2> outline;
  const std::vector<Double2> round = workloads::circle(sides);
  for (std::size_t k = 0; k < sides / 2; ++k)
    outline.push_back({radius * round[k][1], -radius * round[k][0]});
  outline.push_back({0, radius});
  return rounded_soup(workloads::revolved(outline, round));
}

// Parts of radius 1 and 0.75, whose facets lie up to `deflection` within them in all.
void expect_round_clashes(const Soup& large, const Soup& small, const Pose& turn,
                          double deflection) {
  const auto is = [&](const Verdict& wanted, double gap) {
    const Placed moved{small, nested(shift_by({1.75 + gap, 0, 0}), turn)};
    return clash_is(wanted, {large}, moved, {.clearance = 0.5});
  };
  EXPECT_TRUE(is(unlisted, 0.501));
  EXPECT_TRUE(is(near_at({0.2, 0.2 + deflection}), 0.2));
  EXPECT_TRUE(is(overlap_of({0.3 - deflection, 0.3}), -0.3));
  EXPECT_TRUE(is(overlap_of({1.5 - deflection, 1.5}), -1.7));
}

const Pose z_to_y{{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};

TEST(ClashKinds, OfCylinders) {
  for (const std::size_t sides : {12, 96}) {
    for (const Pose& turn : {identity_pose, z_to_y}) {
      SCOPED_TRACE(std::to_string(sides) + (turn == z_to_y ? " sides, crossed" : " sides"));
      expect_round_clashes(round_bar(1, sides), round_bar(0.75, sides + 1), turn,
                           1.75 * workloads::deflection(sides));
    }
  }
}

TEST(ClashKinds, OfBalls) {
  for (const std::size_t sides : {12, 40}) {
    SCOPED_TRACE(sides);
    expect_round_clashes(round_ball(1, sides), round_ball(0.75, sides + 2), z_to_y,
                         3.5 * workloads::deflection(sides));
  }
}

TEST(ClashKinds, OfAShaftInItsHole) {
  for (const auto& [bore_sides, shaft_sides] : {std::pair(16, 23), {72, 50}}) {
    for (const Pose& drawn : {identity_pose, turned_5_km_away(0)}) {
      SCOPED_TRACE(std::to_string(bore_sides) + (drawn == identity_pose ? "" : ", drawn tilted"));
      const auto turned = [&](double bore, double radius, double end, int sides) {
        return Placed{rounded_soup(
            in_world(drawn, workloads::bush(bore, radius, -end, end, workloads::circle(sides))))};
      };
      const double deflection = 10 * workloads::deflection(std::min(bore_sides, shaft_sides));
      const Placed bush = turned(10, 20, 20, bore_sides);
      const ClashOptions options{.tolerance = 1.1 * deflection};
      EXPECT_TRUE(clash_is(touch_at(), bush, turned(0, 10, 100, shaft_sides), options, 1e-4));
      EXPECT_TRUE(clash_is(overlap_of({2 * deflection, 4 * deflection}), bush,
                           turned(0, 10 + 3 * deflection, 100, shaft_sides), options, 1e-4));
    }
  }
}

// Parts that are not sound solids.

TEST(ClashKinds, OfBadlyWoundPartsAreThoseOfTheirSolids) {
  using Rewinding = Soup (*)(Soup);
  const Placed hollow{hollow_block(2)};
  int way = 0;
  for (const Rewinding rewound :
       {inside_out, +[](Soup soup) { return muddled(std::move(soup)); }, two_sided}) {
    SCOPED_TRACE(way++);
    const auto is = [&](const Verdict& wanted, const Double3& low, const Double3& high) {
      return clash_is(wanted, hollow, {block(low, high)}, {.clearance = 1}, 2e-5, rewound);
    };
    EXPECT_TRUE(is(overlap_of({1}), {0.5, 3, 3}, {1.5, 5, 5}));
    EXPECT_TRUE(is(overlap_of({0.5}), {7.5, 0, 0}, {10, 8, 8}));
    EXPECT_TRUE(is(touch_at(), {8, 0, 0}, {10, 8, 8}));
    EXPECT_TRUE(is(touch_at(), {2, 2, 2}, {6, 6, 6}));
    EXPECT_TRUE(is(near_at({0.5}), {2.5, 3, 3}, {5, 5, 5}));
  }
}

// A square of side 4, level at this corner.
Placed sheet_at(const Double3& corner) { return {placed(sheets(1), 4), shift_by(corner)}; }

TEST(OpenClashes, OfASheetAndASolid) {
  EXPECT_TRUE(clash_is(overlap_of({}), cube_of_8(), sheet_at({6, 1, 3})));
  EXPECT_TRUE(clash_is(overlap_of({}), cube_of_8(), sheet_at({1, 1, 3})));
  EXPECT_TRUE(clash_is(overlap_of({}), {block({1, 1, -1}, {2, 3, 1})}, sheet_at({0, 0, 0})));
  EXPECT_TRUE(clash_is(touch_at(), cube_of_8(), sheet_at({6, 1, 8})));
  EXPECT_TRUE(clash_is(touch_at(), cube_of_8(), sheet_at({8, 1, 3})));
  EXPECT_TRUE(clash_is(near_at({0.5}), cube_of_8(), sheet_at({1, 1, 8.5}), {.clearance = 1}));
  EXPECT_TRUE(clash_is(touch_at(), cube_of_8(), sheet_at({7.99, 1, 3}), {.tolerance = 0.1}));
  EXPECT_TRUE(clash_is(overlap_of({}), cube_of_8(), sheet_at({7.7, 1, 3}), {.tolerance = 0.1}));
}

// Both windings make a sheet watertight.
TEST(OpenClashes, OfSheetsWithTwoSides) {
  const Placed post{block({1, 1, -1}, {2, 3, 1})};
  for (const Soup& sheet : {two_sided(sheet_at({}).soup), block({0, 0, 0}, {4, 4, 0})}) {
    EXPECT_TRUE(clash_is(overlap_of({}), post, {sheet}));
    EXPECT_TRUE(clash_is(overlap_of({}), cube_of_8(), {sheet, shift_by({1, 1, 3})}));
    EXPECT_TRUE(clash_is(touch_at(), cube_of_8(), {sheet, shift_by({1, 1, 8})}));
  }
  Placed finned = cube_of_8();
  append(finned.soup, two_sided({{8, 1, 2}, {12, 1, 2}, {8, 4, 2}}));
  EXPECT_TRUE(clash_is(overlap_of({}), finned, {block({9, 0, 0}, {14, 8, 8})}));
}

TEST(OpenClashes, OfASheetThroughAPlateOrRoundAPinOfAnyThickness) {
  const ClashOptions options{.tolerance = 0.1};
  for (const double thickness : {0.05, 0.15, 0.2, 0.25, 0.35, 0.45, 0.55}) {
    SCOPED_TRACE(thickness);
    const Placed plate{block({2, -1, -3}, {2 + thickness, 5, 3})};
    const Placed pin{block({2, 1, -3}, {2 + thickness, 1 + thickness, 3})};
    EXPECT_TRUE(clash_is(overlap_of({}), plate, sheet_at({}), options));
    EXPECT_TRUE(clash_is(overlap_of({}), pin, sheet_at({}), options));
  }
}

TEST(OpenClashes, OfTwoSheets) {
  const Placed level = sheet_at({0, 0, 0});
  const auto upright_from = [&](double z) {
    return Placed{level.soup, {{{1, 0, 0, 1}, {0, 0, -1, 1.5}, {0, 1, 0, z}}}};
  };
  EXPECT_TRUE(clash_is(overlap_of({}), level, upright_from(-1)));
  EXPECT_TRUE(clash_is(overlap_of({}), level, upright_from(-0.3), {.tolerance = 0.1}));
  EXPECT_TRUE(clash_is(touch_at(), level, upright_from(-0.01), {.tolerance = 0.1}));
  EXPECT_TRUE(clash_is(touch_at(), level, upright_from(0)));
  EXPECT_TRUE(clash_is(touch_at(), level, sheet_at({4, 1, 0})));
  EXPECT_TRUE(clash_is(touch_at(), level, sheet_at({2, 1, 0})));
  EXPECT_TRUE(clash_is(near_at({0.25}), level, upright_from(0.25), {.clearance = 1}));
}

TEST(OpenClashes, OfASolidWithAHoleInItsSurface) {
  Placed leaky = cube_of_8(4);
  leaky.soup.resize(leaky.soup.size() - 3);
  Placed broken = cube_of_8(4);
  broken.soup.back()[1] = NAN;
  EXPECT_TRUE(clash_is(overlap_of({2}), leaky, {block({2, 2, 1}, {4, 5, 4})}));
  EXPECT_TRUE(clash_is(overlap_of({0.5}), leaky, {block({-2, 0, 0}, {0.5, 4, 4})}));
  EXPECT_TRUE(clash_is(touch_at(), leaky, {block({-2, 0, 0}, {0, 8, 8})}));

  // A triangle that is not finite leaves such a hole.
  const HostAssembly scene{{broken.soup, block({2, 2, 1}, {4, 5, 4})},
                           {{0, identity_pose}, {1, identity_pose}}};
  const HostAssembly shape{{leaky.soup, scene.parts[1]}, scene.instances};
  EXPECT_EQ(fault_in_pair(scene, shape, {}, overlap_of({2}), 2e-5), "");
}

TEST(ClashesSmall, OfEachKind) {
  const Soup cube = block({0, 0, 0}, {1, 1, 1});
  const HostAssembly scene{{cube},
                           {{0, identity_pose},
                            {0, shift_by({0.5, 0.25, 0.125})},
                            {0, shift_by({-1, -0.875, -0.875})},
                            {0, shift_by({-0.75, -0.875, 1.25})}}};
  const Clashes found = scene.build(context()).clashes({.clearance = 0.26});
  ASSERT_EQ(found.size(), 3);
  EXPECT_EQ(fault_in_numbers(found[0], overlap_of({0.5}), true, 1e-6), "");
  EXPECT_EQ(fault_in_numbers(found[1], touch_at(), true, 1e-6), "");
  EXPECT_EQ(fault_in_numbers(found[2], near_at({0.25}), true, 1e-6), "");
}

TEST(ClashesSmall, OfOpenParts) {
  const Soup triangle{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}};
  const HostAssembly scene{
      {triangle}, {{0, identity_pose}, {0, {{{1, 0, 0, 1}, {0, 0, -1, 1}, {0, 1, 0, -1}}}}}};
  const Clashes found = scene.build(context()).clashes();
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(fault_in_numbers(found[0], overlap_of({}), true, 1e-6), "");
}

}  // namespace
}  // namespace kerf::test::collisions
