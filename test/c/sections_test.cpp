#include <algorithm>

#include "c/assembly_fixture.hpp"

namespace kerf::test {
namespace {

/// Along z, and not of unit length.
const Doubles section_normal{0, 0, 3};

TEST_F(CApi, CutsAMeshNowOrLater) {
  const Floats heights{1, 2, 0};
  for (const bool later : {false, true}) {
    kerf_pending* pending = nullptr;
    ok(kerf_section(box, section_normal.data(), view(heights, 1), nullptr, results,
                    later ? &pending : nullptr, &error));
    ok(kerf_pending_wait(pending, &error));
    EXPECT_EQ(field<std::uint64_t>(KERF_SECTION_LOOP_OFFSETS), (Offsets{0, 1, 1, 2}));
    EXPECT_EQ(field<std::uint64_t>(KERF_SECTION_POINT_OFFSETS), (Offsets{0, 8, 16}));
    EXPECT_EQ(field<std::uint8_t>(KERF_SECTION_CLOSED), (Bytes{1, 1}));
    EXPECT_EQ(field<double>(KERF_SECTION_AREA), (Doubles{64, 64}));
    EXPECT_EQ(numbers(KERF_SECTION_OUTLINE), (Numbers{KERF_MISS, KERF_MISS}));
    EXPECT_EQ(numbers(KERF_SECTION_INSTANCE), (Numbers{0, 0}));
    const Doubles points = field<double>(KERF_SECTION_POINT);
    for (std::size_t i = 0; i < 16; ++i) EXPECT_EQ(points.at(3 * i + 2), i < 8 ? 1 : 0);
    Numbers triangles = numbers(KERF_SECTION_TRIANGLE);
    triangles.resize(8);
    std::ranges::sort(triangles);
    EXPECT_EQ(triangles, (Numbers{4, 5, 6, 7, 8, 9, 10, 11}));

    kerf_section_options options = KERF_SECTION_OPTIONS;
    options.mask = 0;
    ok(kerf_section(box, section_normal.data(), view(heights, 1), &options, results, nullptr,
                    &error));
    EXPECT_EQ(field<std::uint64_t>(KERF_SECTION_LOOP_OFFSETS), (Offsets{0, 0, 0, 0}));
  }
}

TEST_F(CAssembly, CutsEachInstanceNowOrLater) {
  const Doubles heights{1, 3, 6};
  const auto cut = [&](const double* normal, const kerf_section_options* options,
                       kerf_pending** pending) {
    return kerf_assembly_section(assembly, normal, view(heights, 1), options, results, pending,
                                 &error);
  };
  ok(cut(section_normal.data(), nullptr, nullptr));
  EXPECT_EQ(field<std::uint64_t>(KERF_SECTION_LOOP_OFFSETS), (Offsets{0, 2, 3, 4}));
  EXPECT_EQ(numbers(KERF_SECTION_INSTANCE), (Numbers{0, 2, 2, 1}));
  EXPECT_EQ(field<double>(KERF_SECTION_AREA), Doubles(4, 64));

  const std::uint32_t instance = 2;
  const std::uint32_t mask = 1;
  ok(kerf_assembly_set_mask(assembly, kerf_one_number(&instance), mask, &error));
  kerf_section_options options = KERF_SECTION_OPTIONS;
  options.mask = ~mask;
  kerf_pending* pending = nullptr;
  ok(cut(section_normal.data(), &options, &pending));
  ok(kerf_pending_wait(pending, &error));
  EXPECT_EQ(numbers(KERF_SECTION_INSTANCE), (Numbers{0, 1}));

  EXPECT_TRUE(refuses("'normal' is null", cut(nullptr, nullptr, nullptr)));
  EXPECT_TRUE(refuses("normal", cut(Doubles(3).data(), nullptr, nullptr)));
  EXPECT_TRUE(refuses("heights", kerf_section(box, section_normal.data(), kerf_no_view(), nullptr,
                                              results, nullptr, &error)));
}

}  // namespace
}  // namespace kerf::test
