#include "c/assembly_fixture.hpp"

namespace kerf::test {
namespace {

TEST_F(CAssembly, FindsDraftAndUndercutsNowOrLater) {
  // Three sheets that face up, of which the first lies between the others.
  const Floats sheets{0, 0, 0, 2, 0, 0, 0,  3, 0, 0,  0, 1, 1, 0,
                      1, 0, 1, 1, 0, 0, -1, 1, 0, -1, 0, 1, -1};
  ok(kerf_mesh_assign(box, view(sheets, 3), {}, &error));
  const Doubles down{0, 0, -2};
  double area = -1;
  ok(kerf_undercuts(box, down.data(), nullptr, results, nullptr, &error));
  ok(kerf_results_undercut_area(results, &area, &error));
  EXPECT_EQ(field(KERF_UNDERCUT_DRAFT), (Floats{-90, -90, -90}));
  EXPECT_EQ(field<std::uint8_t>(KERF_UNDERCUT_FLAG), (Bytes{1, 0, 0}));
  EXPECT_EQ(area, 3);

  kerf_pending* pending = nullptr;
  ok(kerf_assembly_instance_undercuts(assembly, 0, down.data(), nullptr, results, &pending,
                                      &error));
  ok(kerf_pending_wait(pending, &error));
  EXPECT_EQ(field(KERF_UNDERCUT_DRAFT), (Floats{90, 90, -90, -90, 0, 0, 0, 0, 0, 0, 0, 0}));
  EXPECT_EQ(field<std::uint8_t>(KERF_UNDERCUT_FLAG), Bytes(12));

  kerf_undercut_options nothing = KERF_UNDERCUT_OPTIONS;
  nothing.mask = 0;
  ok(kerf_undercuts(box, down.data(), &nothing, results, nullptr, &error));
  EXPECT_EQ(field<std::uint8_t>(KERF_UNDERCUT_FLAG), Bytes(3));
  EXPECT_TRUE(refuses("'direction' is null",
                      kerf_undercuts(box, nullptr, nullptr, results, nullptr, &error)));
  EXPECT_TRUE(refuses("not zero",
                      kerf_undercuts(box, Doubles(3).data(), nullptr, results, nullptr, &error)));
}

TEST_F(CAssembly, GivesMassPropertiesNowOrLaterOrWithoutADevice) {
  kerf_mass_info mass{sizeof mass};
  ok(kerf_mass_properties(box, nullptr, &mass, nullptr, &error));
  EXPECT_EQ((Doubles{mass.area, mass.volume, mass.centroid[2], 1.0 * mass.solid}),
            (Doubles{192, 128, 1, 1}));
  EXPECT_DOUBLE_EQ(mass.inertia[8], 128 * 128 / 12.0);

  kerf_pending* pending = nullptr;
  ok(kerf_assembly_mass_properties(assembly, nullptr, &mass, &pending, &error));
  ok(kerf_pending_wait(pending, &error));
  EXPECT_EQ((Doubles{mass.area, mass.volume, mass.centroid[0]}), (Doubles{640, 512, 14}));

  kerf_mass_info on_host{sizeof on_host};
  ok(kerf_host_mass_properties(view(box_vertices, 3), view(box_triangles, 3), view(three_poses, 12),
                               &on_host, &error));
  EXPECT_EQ(Doubles(on_host.inertia, on_host.inertia + 9), Doubles(mass.inertia, mass.inertia + 9));

  kerf_mass_options nothing = KERF_MASS_OPTIONS;
  nothing.mask = 0;
  ok(kerf_assembly_mass_properties(assembly, &nothing, &mass, nullptr, &error));
  EXPECT_EQ(mass.volume, 0);
  EXPECT_TRUE(
      refuses("'mass' is null", kerf_mass_properties(box, nullptr, nullptr, nullptr, &error)));
}

}  // namespace
}  // namespace kerf::test
