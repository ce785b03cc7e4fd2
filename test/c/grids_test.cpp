#include <cmath>

#include "c/assembly_fixture.hpp"

namespace kerf::test {
namespace {

// Up through the box, at z = -1, 1, 3, 5 and 7. The assembly has another from 5 to 7.
kerf_sample_grid column_of_samples() {
  return {sizeof(kerf_sample_grid), {4, 4, -3}, {1, 1, 2}, {1, 1, 5}, {0, 0, 1}};
}

TEST_F(CAssembly, FillsGridsNowOrLater) {
  const kerf_sample_grid grid = column_of_samples();
  kerf_grid_options options = KERF_GRID_OPTIONS;
  options.max_distance = 2;
  options.with_sign = 1;
  for (const bool later : {false, true}) {
    const auto run = [&](auto query, auto subject) {
      kerf_pending* pending = nullptr;
      ok(query(subject, &grid, &options, results, later ? &pending : nullptr, &error));
      ok(kerf_pending_wait(pending, &error));
    };
    run(kerf_inside_grid, box);
    run(kerf_surface_grid, box);
    run(kerf_distance_grid, box);
    EXPECT_EQ(field<std::uint8_t>(KERF_GRID_INSIDE), (Bytes{0, 1, 0, 0, 0}));
    EXPECT_EQ(field<std::uint8_t>(KERF_GRID_SURFACE), (Bytes{1, 1, 1, 0, 0}));
    EXPECT_EQ(field(KERF_GRID_DISTANCE), (Floats{1, -1, 1, INFINITY, INFINITY}));
    EXPECT_EQ(field<double>(KERF_GRID_DISTANCE_DOUBLE), Doubles{});
    run(kerf_assembly_inside_grid, assembly);
    run(kerf_assembly_surface_grid, assembly);
    run(kerf_assembly_distance_grid, assembly);
    EXPECT_EQ(field<std::uint8_t>(KERF_GRID_INSIDE), (Bytes{0, 1, 0, 1, 1}));
    EXPECT_EQ(field<std::uint8_t>(KERF_GRID_SURFACE), (Bytes{1, 1, 1, 1, 1}));
    EXPECT_EQ(field(KERF_GRID_DISTANCE), (Floats{1, -1, 1, 0, 0}));
  }
  options.mask = 0;
  ok(kerf_inside_grid(box, &grid, &options, results, nullptr, &error));
  EXPECT_EQ(field<std::uint8_t>(KERF_GRID_INSIDE), Bytes(5));
}

TEST_F(CApi, RefusesBadGrids) {
  kerf_sample_grid grid = column_of_samples();
  EXPECT_TRUE(
      refuses("'grid' is null", kerf_inside_grid(box, nullptr, nullptr, results, nullptr, &error)));
  grid.spacing[1] = -1;
  EXPECT_TRUE(
      refuses("spacing along y", kerf_surface_grid(box, &grid, nullptr, results, nullptr, &error)));
}

}  // namespace
}  // namespace kerf::test
