// Parts whose undercuts are known from how they were made.

#include <numbers>

#include "conform/cell_parts.hpp"
#include "conform/collision_scenes.hpp"
#include "distances/distance_reference.hpp"

namespace kerf::test::undercuts {
namespace {

using conform::CellPart;
using conform::rounded_soup;
using conform::slanted_pose;
using Points = std::vector<Double3>;

constexpr Double3 up{0, 0, 1};
constexpr Double3 slanted{2, 3, 6};

Points slanted_copy(Points points) {
  for (Double3& p : points) p = posed(slanted_pose({1, 1, 1}, {3, 1, -2}), p);
  return points;
}

// Upright, and turned and rounded with the pull turned too.
void expect_undercuts(const Points& soup, const Flags& wanted) {
  EXPECT_EQ(Mesh(context(), soup).undercuts(up).undercut.to_vector(), wanted);
  const Mesh turned(context(), rounded_soup(slanted_copy(soup)));
  EXPECT_EQ(turned.undercuts(slanted).undercut.to_vector(), wanted);
}

void expect_cells(const CellPart& part, const Undercuts& found) {
  ASSERT_EQ(found.undercut.to_vector(), part.undercuts());
  for (std::size_t i = 0; i < found.size(); ++i) {
    ASSERT_NEAR(found.draft[i], 90 * part.facings()[i], part.facings()[i] == 0 ? 0 : 0.1) << i;
  }
}

TEST(Undercuts, OfCellsAreWhereTheirColumnsSay) {
  for (std::uint64_t seed = 1; seed < 9; ++seed) {
    SCOPED_TRACE(seed);
    const CellPart part = CellPart::random(6, seed);
    const Undercuts upright = Mesh(context(), part.soup()).undercuts({0, 0, 1e-300});
    expect_cells(part, upright);
    EXPECT_EQ(upright.area, 0.5 * static_cast<double>(std::ranges::count(part.undercuts(), 1)));

    Dice dice(seed);
    const Double3 stretch{dice.real(0.1F, 1), dice.real(1, 300), dice.real(0.1F, 9)};
    const Points turned = part.soup(slanted_pose(stretch, {dice.real(-99, 99), 7, 0}));
    expect_cells(part, Mesh(context(), rounded_soup(turned)).undercuts(slanted));
    Points text = turned;
    for (Double3& p : text) {
      for (double& x : p) x = std::round(x * 1e4) / 1e4;
    }
    expect_cells(part, Mesh(context(), text).undercuts(slanted));
    const Points remote = part.soup(slanted_pose(stretch, {5e6, -4e6, 900}));
    expect_cells(part, Mesh(context(), remote).undercuts(slanted));
  }
}

TEST(Undercuts, AreTheSameAtAnyScaleInPiecesAndInDoubles) {
  const CellPart part = CellPart::random(11, 1);
  const Soup soup = rounded_soup(part.soup(slanted_pose()));
  const Undercuts wanted = Mesh(context(), soup).undercuts(slanted);
  const Mesh pieces(piecewise_context(), soup);
  ASSERT_EQ(pieces.device_bytes(), 0);
  EXPECT_EQ(pieces.undercuts(slanted).area, wanted.area);
  for (const float scale : {0x1p-30F, 0x1p30F}) {
    const Undercuts found = Mesh(context(), placed(soup, scale)).undercuts(slanted);
    EXPECT_EQ(found.draft.to_vector(), wanted.draft.to_vector());
    EXPECT_EQ(found.area, wanted.area * scale * scale);
  }
  const Mesh doubles(context(), part.soup(slanted_pose()), {.precision = Precision::float64});
  expect_cells(part, doubles.undercuts(slanted));
}

TEST(Undercuts, AllowForFloatsThatTakeThePlaceOfDoubles) {
  const CellPart part = CellPart::random(11, 1);
  Points doubles = part.soup(slanted_pose());
  for (Double3& point : doubles) point[0] += 300;
  const Soup floats = rounded_soup(doubles);
  Mesh mesh(context(), doubles);
  mesh.update_vertices(floats);
  EXPECT_EQ(mesh.undercuts(slanted).undercut.to_vector(),
            Mesh(context(), doubles).undercuts(slanted).undercut.to_vector());

  // Doubles become floats on their way to the device, which is no earlier rounding.
  Mesh later(context(), doubles);
  const double rounding = later.face_rounding(doubles[0], doubles[1], doubles[2]);
  later.update_vertices_async(doubles).wait();
  EXPECT_EQ(later.face_rounding(doubles[0], doubles[1], doubles[2]), rounding);
  later.update_vertices_async(floats).wait();
  EXPECT_GT(later.face_rounding(doubles[0], doubles[1], doubles[2]), rounding);
}

// A block from -1 to 1 in x and z, with a hole along y. The hole has the first 2 `sides` triangles.
Points block_with_hole(int sides, double phase) {
  const auto at = [&](int side, double y, bool outer) {
    const double angle = 2 * std::numbers::pi * (side % sides + phase) / sides;
    const double radius =
        outer ? 1 / std::max(std::abs(std::cos(angle)), std::abs(std::sin(angle))) : 0.3;
    return Double3{radius * std::cos(angle), y, radius * std::sin(angle)};
  };
  Points soup;
  const std::array<std::pair<double, bool>, 5> profile{
      {{0, false}, {9, false}, {9, true}, {0, true}, {0, false}}};
  for (std::size_t k = 0; k < 4; ++k) {
    const auto [y, outer] = profile[k];
    const auto [next_y, next_outer] = profile[k + 1];
    for (int i = 0; i < sides; ++i) {
      append(soup, {at(i, y, outer), at(i + 1, y, outer), at(i + 1, next_y, next_outer),
                    at(i, y, outer), at(i + 1, next_y, next_outer), at(i, next_y, next_outer)});
    }
  }
  return soup;
}

TEST(Undercuts, OfASideHoleAreJustItsTriangles) {
  for (const int sides : {4, 6, 32, 300, 2048}) {
    for (const double phase : {0.0, 0.5}) {
      SCOPED_TRACE(testing::Message() << sides << " sides, phase " << phase);
      Flags wanted(2 * sides, 1);
      wanted.resize(4 * wanted.size());
      expect_undercuts(block_with_hole(sides, phase), wanted);
      EXPECT_EQ(Mesh(context(), block_with_hole(sides, phase)).undercuts({0, 1, 0}).area, 0);
    }
  }
}

Points boxes(const std::vector<std::array<Double3, 2>>& corners) {
  Points soup;
  for (const auto& [low, high] : corners) append(soup, box_between(low, high));
  return soup;
}

Flags flags_at(std::size_t count, std::initializer_list<std::size_t> set) {
  Flags flags(count);
  for (const std::size_t i : set) flags[i] = 1;
  return flags;
}

TEST(Undercuts, AreFoundUnderTheSmallestBoss) {
  const std::array<Double3, 2> plate{{{0, 0, 0}, {100, 1, 1}}};
  expect_undercuts(boxes({plate, {{{70, 0.1, 2}, {70.002, 0.102, 3}}}}),
                   flags_at(24, {10, 20, 21}));
  expect_undercuts(boxes({plate, {{{70, -1, 2}, {71, 0, 3}}}}), Flags(24));
  expect_undercuts(boxes({plate, {{{100, 1, 2}, {101, 2, 3}}}}), Flags(24));
}

TEST(Undercuts, NeedAWallsCeilingAndFloorAtOnePlace) {
  // Beside the wall at y = 0, ledges over and under it take turns.
  std::vector<std::array<Double3, 2>> parts{{{{0, 0, 0}, {10, 1, 1}}}};
  for (int i = 0; i < 10; ++i) {
    const double z = i % 2 == 0 ? 2 : -2;
    parts.push_back({{{1.0 * i, -1, z}, {i + 1.0, 0, z + 1}}});
  }
  expect_undercuts(boxes(parts), Flags(132));
  parts.back()[0][0] -= 0.01;
  const Undercuts found = Mesh(context(), boxes(parts)).undercuts(up);
  EXPECT_EQ(Flags(found.undercut.begin(), found.undercut.begin() + 12), flags_at(12, {4, 5}));
}

TEST(Undercuts, AreNotMadeByBodiesThatTouchOrOverlap) {
  const std::array<Double3, 2> plate{{{0, 0, 0}, {9, 9, 3}}};
  expect_undercuts(boxes({plate, {{{2, 2, 3}, {3, 4, 5}}}}), Flags(24));
  expect_undercuts(boxes({plate, {{{2, 2, 1}, {3, 4, 5}}}}), Flags(24));
  expect_undercuts(boxes({plate, {{{8, 2, 1}, {12, 4, 2}}}}), Flags(24));
}

TEST(Undercuts, AreOfTheSolidHoweverItIsWound) {
  const Soup sound = hollow_ball(3);
  const Undercuts wanted = Mesh(context(), sound).undercuts(slanted);
  for (const Soup& soup : {inside_out(sound), muddled(sound), muddled(two_sided(sound))}) {
    const Undercuts found = Mesh(context(), soup).undercuts(slanted);
    EXPECT_NEAR(found.area, wanted.area, 1e-6);
    for (std::size_t i = 0; i < found.size(); ++i) {
      ASSERT_NEAR(found.draft[i], wanted.draft[i % wanted.size()], 1e-4);
      ASSERT_EQ(found.undercut[i], wanted.undercut[i % wanted.size()]);
    }
  }
}

TEST(Undercuts, GiveTheDraftInDegrees) {
  Points soup;
  for (int i = -360; i <= 360; ++i) {
    const double angle = i * std::numbers::pi / 720;
    append(soup,
           {{0, 2.0 * i, 0}, {0, 2.0 * i + 1, 0}, {-std::sin(angle), 2.0 * i, std::cos(angle)}});
  }
  const Undercuts found = Mesh(context(), soup).undercuts(up);
  for (int i = -360; i <= 360; ++i) ASSERT_NEAR(found.draft[i + 360], i / 4.0, 2e-5);
  EXPECT_EQ(found.area, 0);
}

TEST(UndercutsSmall, PassOverMaskedAndBadTriangles) {
  Soup soup = sheets(3);
  append(soup, {{0, 0, 5}, {1, 1, 5}, {2, 2, 5}, {0, 0, 6}, {1, 0, 6}, {0, NAN, 6}});
  Mesh mesh(context(), soup);
  Undercuts found(context(), Memory::device);
  mesh.undercuts_async(up, found).wait();
  EXPECT_EQ(found.undercut.to_vector(), flags_at(8, {2, 3}));
  mesh.set_masks(std::vector<std::uint32_t>{1, 1, 1, 1, 1, 2, 1, 1});
  found = mesh.undercuts(up, {.mask = 1});
  EXPECT_EQ(found.undercut.to_vector(), flags_at(8, {2}));
  EXPECT_EQ(found.area, 0.5);
  for (std::size_t i = 0; i < 8; ++i) EXPECT_EQ(std::isnan(found.draft[i]), i > 4);
  EXPECT_EQ(mesh.undercuts(up, {.mask = 0}).area, 0);
  EXPECT_EQ(Mesh(context(), Soup()).undercuts(up).size(), 0);
  EXPECT_THROW((void)mesh.undercuts({0, 0, 0}), Error);
  EXPECT_THROW((void)mesh.undercuts({1, NAN, 0}), Error);
}

TEST(Undercuts, OfAnOpenMeshAreHiddenFromBothSides) {
  for (const Double3& pull : {up, Double3{0, 0, -1}}) {
    EXPECT_EQ(Mesh(context(), sheets(2)).undercuts(pull).undercut.to_vector(), Flags(4));
    EXPECT_EQ(Mesh(context(), sheets(3)).undercuts(pull).undercut.to_vector(), flags_at(6, {2, 3}));
  }
  // A crack in an outer wall changes nothing.
  Points cracked = block_with_hole(32, 0.5);
  cracked.resize(cracked.size() - 3);
  Flags wanted(64, 1);
  wanted.resize(255);
  expect_undercuts(cracked, wanted);
}

TEST(Undercuts, OfAnInstanceAreThoseOfItsShapeInTheWorld) {
  const CellPart part = CellPart::random(4, 2);
  Assembly assembly(context());
  const std::uint32_t number = assembly.add_part(part.soup());
  Pose sheared = slanted_pose({2, -3, 0.5}, {5000, 0, 0});
  for (auto& row : sheared) row[0] += row[1];
  for (const Pose& pose : {slanted_pose(), slanted_pose({-1, 1, 1}), sheared}) {
    const Undercuts found = assembly.instance_undercuts(assembly.add(number, pose), slanted);
    expect_cells(part, found);
    EXPECT_NEAR(found.area / Mesh(context(), part.soup(pose)).undercuts(slanted).area, 1, 1e-6);
  }
  EXPECT_THROW((void)assembly.instance_undercuts(3, up), Error);
}

}  // namespace
}  // namespace kerf::test::undercuts
