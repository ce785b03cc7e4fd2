#include <gmpxx.h>

#include <set>

#include "sections/section_checks.hpp"

namespace kerf::test::sections {
namespace {

Soup cube(float side, const Float3& corner = {}) { return placed(unit_block(), side, corner); }

Sections cut(const Soup& soup, const Heights& heights, const Double3& normal = up) {
  return Mesh(context(), soup).section(normal, heights);
}

TEST(SectionsSmall, ACubeIsCutJustAboveEachPlane) {
  const Sections found = cut(cube(2), {2, 0.1, 0, -1});
  EXPECT_EQ(found.loop_offsets.to_vector(), (std::vector<std::uint64_t>{0, 0, 1, 2, 2}));
  EXPECT_EQ(found.point_offsets.to_vector(), (std::vector<std::uint64_t>{0, 8, 16}));
  EXPECT_EQ(found.area.to_vector(), (std::vector{4.0, 4.0}));
  EXPECT_EQ(open_chains(found), 0U);
  for (std::size_t i = 0; i < 16; ++i) EXPECT_EQ(found.point[i][2], i < 8 ? 0.1 : 0);
  EXPECT_NE(found.point[8], found.point[15]);
  EXPECT_EQ(areas_of(cut(cube(2), {-2}, {0, 0, -3})), std::vector{4.0});
  EXPECT_EQ(cut(cube(2), {0}, {0, 0, -3}).loop_count(), 0U);
}

TEST(SectionsSmall, AnOpenMeshGivesChainsThatEndAtItsBorder) {
  Soup open = cube(1);
  open.erase(open.begin(), open.begin() + 6);
  const Heights heights{0.25};
  const Sections found = cut(open, heights);
  ASSERT_EQ(found.point.size(), 7U);
  EXPECT_EQ(found.point[0], (Double3{0, 0, 0.25}));
  EXPECT_EQ(found.point[6], (Double3{0, 1, 0.25}));
  EXPECT_TRUE(
      same_answer(section_answer(found), plain_sections({double_corners(open)}, up, heights, 0)));

  // A flipped triangle breaks no chain, and a crack is never bridged.
  Soup flipped = open;
  std::swap(flipped[6], flipped[7]);
  EXPECT_TRUE(same_answer(section_answer(cut(flipped, heights)), section_answer(found)));
  Soup cracked = cube(1);
  for (std::size_t k = 0; k < 6; ++k) cracked[k][0] = -1e-30F;
  EXPECT_EQ(open_chains(cut(cracked, heights)), 2U);
}

TEST(SectionsSmall, EachHoleNamesTheOutlineRoundIt) {
  const Sections found =
      cut(together({cube(2, {-1, -1, -1}), inside_out(cube(6, {-3, -3, -3})),
                    inside_out(cube(1, {-0.5, -0.5, -0.5})), cube(8, {-4, -4, -4})}),
          {0, 2});
  EXPECT_EQ(found.area.to_vector(), (std::vector<double>{4, -36, -1, 64, -36, 64}));
  EXPECT_EQ(found.outline.to_vector(), (std::vector<std::uint32_t>{miss, 3, 0, miss, 1, miss}));
}

TEST(Sections, NothingToCutGivesNoLoops) {
  Sections found = cut(cube(1), {0.5});
  Mesh(context(), Soup{}).section(up, Heights{0, 1}, found);
  EXPECT_EQ(found.loop_offsets.to_vector(), (std::vector<std::uint64_t>{0, 0, 0}));
  EXPECT_TRUE(found.point.empty() && found.triangle.empty() && found.area.empty());
  EXPECT_EQ(cut(cube(1), {}).plane_count(), 0U);
  EXPECT_EQ(cut(cube(1), {1e300, -1e300, 0.5}).loop_count(), 1U);
  EXPECT_EQ(Assembly(context()).section(up, Heights{0}).plane_count(), 1U);
}

TEST(Sections, BadPlanesAreRefused) {
  EXPECT_TRUE(refused("normal", [] { (void)cut(cube(1), {0}, {0, 0, 0}); }));
  EXPECT_TRUE(refused("normal", [] { (void)cut(cube(1), {0}, {1, NAN, 0}); }));
  EXPECT_TRUE(refused("height 1", [] { (void)cut(cube(1), {0, NAN}); }));
  EXPECT_TRUE(
      refused("heights", [] { (void)Mesh(context(), cube(1)).section(up, std::vector{1}); }));
}

TEST(Sections, BodiesThatOverlapOrTouchKeepTheirOwnLoops) {
  for (const Float3& corner : {Float3{1, 1, 0}, {2, 1, 0}, {2, 2, 0}}) {
    EXPECT_EQ(areas_of(cut(together({cube(2), cube(2, corner)}), {1})), (std::vector{4.0, 4.0}));
  }
  // A face with material on both sides is no part of the surface.
  EXPECT_EQ(areas_of(cut(together({cube(2), cube(2, {2, 0, 0})}), {1})), std::vector{8.0});
}

// They share corners, edges and faces, repeat each other, face either way or are flat.
TEST(Sections, AnyHeapOfClosedShellsGivesClosedLoops) {
  Dice dice(65);
  const auto coordinate = [&] { return static_cast<float>(dice.whole(0, 2)); };
  for (int round = 0; round < 300; ++round) {
    Soup soup;
    for (int shell = 0; shell <= round % 40; ++shell) {
      std::array<Float3, 4> corners{};
      for (Float3& p : corners) p = {coordinate(), coordinate(), std::min(coordinate(), 1.0F)};
      for (const int k : {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3}) soup.push_back(corners[k]);
    }
    const Double3 normal{round % 3 == 0 ? 1.0 : 0, round % 2 == 0 ? 2.0 : 0, 2};
    ASSERT_EQ(open_chains(cut(shuffled(soup), {0, 0.5, 1, 4.0 / 3}, normal)), 0U) << round;
  }
}

TEST(Sections, AHoleBelongsToItsOwnBodyAndNotToTheShaftInIt) {
  Soup shaft = cube(3, {2.5, 2.5, 0});
  for (Float3& p : shaft) p[2] = p[2] == 0 ? 3.5F : 9;
  const Sections found = cut(together({shaft, cube(8), inside_out(cube(2, {3, 3, 3}))}), {4});
  EXPECT_EQ(found.area.to_vector(), (std::vector<double>{9, 64, -4}));
  EXPECT_EQ(found.outline[2], 1U);
}

TEST(Sections, AHoleIsNotHeldByAnOutlineThatOnlyCurlsRoundIt) {
  // A wedge's box holds the cavity of an open cube, which lies beside the wedge.
  Soup wedge = cube(20);
  for (Float3& p : wedge) p[1] = p[0] == 0 ? p[1] : p[1] / 20;
  Soup open = cube(4, {14, 14, 0});
  open.erase(open.begin(), open.begin() + 6);
  const Sections found = cut(together({wedge, open, inside_out(cube(2, {15, 15, 1}))}), {2});
  ASSERT_EQ(found.loop_count(), 3U);
  EXPECT_NEAR(found.area[0], 210, 1e-10);
  EXPECT_NEAR(found.area[2], -4, 1e-10);
  EXPECT_EQ(found.outline[2], miss);
}

TEST(Sections, ASolidIsCutAlikeHoweverItIsWound) {
  const Soup sound = hollow_ball(3);
  const Heights heights{0, 0.3};
  const Sections wanted = cut(sound, heights);
  for (const Soup& soup : {inside_out(sound), muddled(sound)}) {
    EXPECT_TRUE(same_answer(section_answer(cut(soup, heights)), section_answer(wanted)));
  }
  for (const Soup& soup : {two_sided(sound), together({sound, sound})}) {
    const Sections found = cut(soup, heights);
    EXPECT_EQ(found.point.size(), wanted.point.size());
    EXPECT_NEAR(total_area(found), total_area(wanted), 1e-12);
  }
}

TEST(Sections, HiddenBrokenAndCollapsedTrianglesAreNotCut) {
  Mesh mesh(context(), together({cube(1),
                                 cube(2, {4, 0, 0}),
                                 {{0, 0, 0}, {0, 0, 0}, {0, 0, 1}},
                                 {{0, 0, 0}, {NAN, 0, 0}, {0, 0, 1}}}));
  std::vector<std::uint32_t> masks(26, 1);
  std::fill_n(masks.begin(), 12, 2);
  mesh.set_masks(masks);
  EXPECT_EQ(areas_of(mesh.section(up, Heights{0.5})), (std::vector{1.0, 4.0}));
  EXPECT_EQ(areas_of(mesh.section(up, Heights{0.5}, {.mask = 1})), std::vector{4.0});
  EXPECT_EQ(mesh.section(up, Heights{0.5}, {.mask = 0}).loop_count(), 0U);
}

TEST(Sections, ScalingByAPowerOfTwoScalesTheAnswer) {
  const Soup ball = hollow_ball(2);
  const Sections wanted = cut(ball, {0.1}, {1, 2, 3});
  for (const float factor : {0x1p-50F, 0x1p70F}) {
    Sections found = cut(placed(ball, factor), {0.1 * factor}, {1, 2, 3});
    for (Double3& p : found.point) p = {p[0] / factor, p[1] / factor, p[2] / factor};
    for (double& area : found.area) area = area / factor / factor;
    EXPECT_TRUE(same_answer(section_answer(found), section_answer(wanted)));
  }
}

// Planes pass within a few doubles of corners, and the normal's components differ hugely in size.
template <class Real>
void expect_exact_sides(Precision precision) {
  Dice dice(61);
  std::vector<std::array<Real, 3>> soup(60);
  const auto number = [&] { return dice.real(-1, 1) / 3.0; };
  for (auto& p : soup) p = {Real(number()), Real(number()), Real(number())};
  const Mesh mesh(context(), soup, {.precision = precision});
  for (const double small : {1.0, 1e-9, 1e-17, 1e-200}) {
    const Double3 n{number() * small, 0.3, number() * small};
    const double length = std::sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    Heights heights;
    for (const auto& p : soup) {
      const double height = (n[0] * p[0] + n[1] * p[1] + n[2] * p[2]) / length;
      heights.insert(heights.end(),
                     {height, std::nextafter(height, 1), std::nextafter(height, -1)});
    }
    const Sections found = mesh.section(n, heights);
    for (std::size_t plane = 0; plane < heights.size(); ++plane) {
      std::multiset<std::uint32_t> wanted;
      for (std::uint32_t t = 0; t < soup.size() / 3; ++t) {
        const auto above = std::count_if(&soup[3 * t], &soup[3 * t] + 3, [&](const auto& p) {
          return mpq_class(n[0]) * p[0] + mpq_class(n[1]) * p[1] + mpq_class(n[2]) * p[2] >
                 heights[plane] * length;
        });
        if (above % 3 != 0) wanted.insert({t, miss});
      }
      const auto at = [&](std::size_t p) {
        return found.triangle.begin() + found.point_offsets[found.loop_offsets[p]];
      };
      ASSERT_EQ(std::multiset(at(plane), at(plane + 1)), wanted) << small << ' ' << plane;
    }
  }
}

TEST(Sections, TheSideOfAVertexIsThatOfRationalArithmetic) {
  expect_exact_sides<float>(Precision::float32);
  if (context().device().has_double) expect_exact_sides<double>(Precision::float64);
}

TEST(Sections, APlaneAtTheHeightOfAFaceInDoublesIsInThatFace) {
  Dice dice(64);
  for (int round = 0; round < 30; ++round) {
    const double low = dice.whole(-50, 50) / 10.0 + (round % 3 == 0 ? 5000 : 0);
    const double high = low + 0.3;
    std::vector<Double3> box = double_corners(cube(1));
    for (Double3& p : box) p[2] = p[2] == 0 ? low : high;
    const Mesh mesh(context(), box);
    const std::vector<std::uint64_t> only_first{0, 1, 1, 1};
    EXPECT_EQ(mesh.section(up, Heights{low, high, low - 1e-6}).loop_offsets.to_vector(),
              only_first);
    EXPECT_EQ(mesh.section({0, 0, -1}, Heights{-high, -low, -high - 1e-6}).loop_offsets.to_vector(),
              only_first);
    Assembly assembly(context());
    assembly.add(assembly.add_part(box), scale_by({1, 1, 2}));
    EXPECT_EQ(
        assembly.section(up, Heights{2 * low, 2 * high, 2 * low - 2e-6}).loop_offsets.to_vector(),
        only_first);
  }
  // Doubles that floats hold have no such play.
  const Heights just_below{std::nextafter(1.0, 0)};
  EXPECT_EQ(Mesh(context(), double_corners(cube(1))).section(up, just_below).loop_count(), 1U);
}

TEST(Sections, LongLoopsAndChainsAreThoseOfAPlainLoop) {
  Soup soup = shuffled(workloads::torus_soup(1500, 6));
  const Heights heights{0.05, -0.21, 0.05, 0.3, 0};
  for (const std::size_t missing : {0, 40}) {
    soup.resize(soup.size() - 3 * missing);
    EXPECT_TRUE(same_answer(section_answer(cut(soup, heights)),
                            plain_sections({double_corners(soup)}, up, heights, 1e-10)));
  }
}

TEST(Sections, LittleMemoryChangesNoBit) {
  const Soup soup = workloads::torus_soup(120, 60);
  Heights heights;
  Dice dice(62);
  for (int k = 0; k < 60; ++k) heights.push_back(dice.real(-1, 1));
  const Double3 normal{1, 0, 3};
  const Answer wanted = section_answer(cut(soup, heights, normal));
  for (const std::uint64_t limit : {2500U << 10, 600U << 10}) {
    ContextOptions limited = options();
    limited.memory_limit = limit;
    const Context small(limited);
    const Mesh mesh(small, soup);
    EXPECT_EQ(mesh.device_bytes() == 0, limit < (1U << 20));
    EXPECT_TRUE(same_answer(section_answer(mesh.section(normal, heights)), wanted));
  }
}

TEST(Sections, APlaneThatIsTooMuchForTheDeviceIsAnError) {
  ContextOptions limited = options();
  limited.memory_limit = 600 << 10;
  const Mesh mesh(Context(limited), workloads::torus_soup(3000, 3));
  const std::string message = error_of(ErrorCode::out_of_memory, [&] {
    (void)mesh.section(up, Heights{5, 0.125});
  });
  EXPECT_NE(message.find("the plane at 0.125"), std::string::npos) << message;
  EXPECT_EQ(open_chains(mesh.section({1, 0, 0}, Heights{0.1})), 0U);
}

TEST(Sections, InstancesAreCutInTheWorldEachByItself) {
  Assembly assembly = blocks_at({shift_by({5e6, 0, 0}), identity_pose, scale_by({-2, 3, 1}),
                                 shift_by({0, 0, 7}), identity_pose, shift_by({1, 0, 0})});
  assembly.add(assembly.add_part(inside_out(cube(4))));
  assembly.remove(1);
  assembly.hide(4);
  assembly.set_mask(5, 2);
  const Sections found = assembly.section(up, Heights{0.5});
  EXPECT_EQ(found.instance.to_vector(), (std::vector<std::uint32_t>{0, 2, 5, 6}));
  EXPECT_EQ(found.area.to_vector(), (std::vector<double>{1, 6, 1, 16}));
  EXPECT_EQ(std::ranges::min(std::span(found.point.data(), 8)), (Double3{5e6, 0, 0.5}));
  EXPECT_EQ(assembly.section(up, Heights{0.5}, {.mask = 1}).loop_count(), 3U);
}

TEST(Sections, AnAssemblyMayHaveMoreTrianglesThanTheDeviceHasRoomFor) {
  HostAssembly scene{{workloads::torus_soup(40, 20)}, {}};
  Dice dice(63);
  for (int i = 0; i < 100; ++i) scene.instances.push_back({0, random_turn(dice)});
  ContextOptions limited = options();
  limited.memory_limit = 4 << 20;
  const Heights heights{1, 0.9, -1.1};
  EXPECT_TRUE(same_answer(section_answer(scene.build(Context(limited)).section(up, heights)),
                          section_answer(scene.build(context()).section(up, heights))));
}

}  // namespace
}  // namespace kerf::test::sections
