// The reference is Open CASCADE's own section of each exact solid.

#include <BRepAlgoAPI_Common.hxx>
#include <BRepBuilderAPI_MakeFace.hxx>
#include <BRepGProp.hxx>
#include <GProp_GProps.hxx>
#include <STEPControl_Reader.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS_Face.hxx>
#include <gp_Pln.hxx>

#include "files.hpp"

namespace kerf::test {
namespace {

TEST(StepFiles, SectionsOfAs1HaveTheExactAreasWithinTheDeflection) {
  const std::filesystem::path path = KERF_SHARED_DIR "/data/as1.step";
  if (!exists(path)) GTEST_SKIP() << path << " is absent";
  constexpr double deflection = 0.005;
  const Context context;
  const Assembly assembly = io::make_assembly(context, io::read_assembly(path, {deflection}));
  STEPControl_Reader reader;
  ASSERT_EQ(reader.ReadFile(path.c_str()), IFSelect_RetDone);
  reader.TransferRoots();

  // Across the bolts, across the rod, and at a slant to both.
  const std::vector<std::pair<Double3, double>> planes = {
      {{0, 0, 1}, -1.5}, {{0, 0, 1}, 25}, {{0, 0, 1}, 31},  {{1, 0, 0}, 3.5},
      {{1, 0, 0}, 176},  {{0, 1, 0}, 76}, {{2, 1, 2}, 55.5}};
  std::vector<double> met(18);
  for (const auto& [normal, height] : planes) {
    const Sections cut = assembly.section(normal, View(&height, 1));
    std::vector<double> areas(met.size());
    for (std::size_t loop = 0; loop < cut.loop_count(); ++loop) {
      EXPECT_EQ(cut.closed[loop], 1);
      areas.at(cut.instance[loop]) += cut.area[loop];
    }
    const gp_Dir up(normal[0], normal[1], normal[2]);
    const TopoDS_Face plane =
        BRepBuilderAPI_MakeFace(gp_Pln(height * up.XYZ(), up), -500, 500, -500, 500);
    std::size_t instance = 0;
    for (TopExp_Explorer solid(reader.OneShape(), TopAbs_SOLID); solid.More(); solid.Next()) {
      const TopoDS_Shape exact = BRepAlgoAPI_Common(solid.Current(), plane);
      GProp_GProps area;
      GProp_GProps border;
      BRepGProp::SurfaceProperties(exact, area, 1e-7);
      BRepGProp::LinearProperties(exact, border);
      EXPECT_NEAR(areas.at(instance), area.Mass(), deflection * border.Mass())
          << "instance " << instance << " at " << height;
      met[instance++] += area.Mass();
    }
  }
  EXPECT_GT(*std::min_element(met.begin(), met.end()), 100) << "every solid should be cut";
}

}  // namespace
}  // namespace kerf::test
