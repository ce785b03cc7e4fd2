#include "three_mf_files.hpp"

namespace kerf::test {
namespace {

/// Triangle i has vertices of its own, at the height i.
std::string stack_of_triangles(int count) {
  std::string vertices;
  std::string triangles;
  for (int i = 0; i < count; ++i) {
    triangles += "<triangle";
    for (int k = 0; k < 3; ++k) {
      vertices += "<vertex x='" + std::to_string(k % 2) + "' y='" + std::to_string(k / 2) +
                  "' z='" + std::to_string(i) + "'/>";
      triangles += " v" + std::to_string(k + 1) + "='" + std::to_string(3 * i + k) + "'";
    }
    triangles += "/>";
  }
  return assembly_of("<object id='2'><mesh><vertices>" + vertices + "</vertices><triangles>" +
                         triangles + "</triangles></mesh></object>",
                     "objectid='2'");
}

std::vector<double> heights_of_triangles(const io::MeshData& mesh) {
  std::vector<double> heights(mesh.triangles.size());
  for (std::size_t i = 0; i < heights.size(); ++i) {
    heights[i] = mesh.vertices(mesh.triangles[i][0], 2);
  }
  return heights;
}

/// Five triangles, of which 1 and 2 are a volume with that setting.
std::string prusa_project(const std::string& setting,
                          const std::string& model = stack_of_triangles(5)) {
  const std::string settings = R"(<config><object id="2"><metadata key="name" value="hinge"/>
      <volume firstid="0" lastid="0"><metadata key="volume_type" value="ModelPart"/></volume>
      <volume firstid="1" lastid="2"><metadata type="volume" )" +
                               setting + R"(/></volume>
      <volume firstid="3" lastid="4"/></object></config>)";
  return package_of(model, {{"Metadata/Slic3r_PE_model.config", settings}});
}

/// One object three times, at the heights 0, 10 and 20. The second is of that type.
std::string bambu_project(const std::string& type, const std::string& id = "1") {
  std::string components;
  for (const char* height : {"0", "10", "20"}) {
    components.append("<component e:path='/3D/Objects/a.model' objectid='1' ")
        .append("transform='1 0 0 0 1 0 0 0 1 0 0 ")
        .append(height) += "'/>";
  }
  const std::string root = assembly_of(
      "<object id='2'><components>" + components + "</components></object>", "objectid='2'");
  const std::string normal = "<part id='1' subtype='normal_part'/>";
  return package_of(requiring("production/2015/06", root),
                    {{"3D/Objects/a.model", tetrahedron_model},
                     {"Metadata/model_settings.config",
                      "<config><object id='2'>" + normal + "<part id='" + id + "' subtype='" +
                          type + "'/>" + normal + "</object><plate/></config>"}});
}

TEST(ThreeMfSlicers, PrusaRegionsAreNoMaterial) {
  for (const char* setting :
       {"key='volume_type' value='ParameterModifier'", "key='volume_type' value='SupportBlocker'",
        "key='volume_type' value='SupportEnforcer'", "key='modifier' value='1'"}) {
    const io::MeshData mesh = mesh_in("a.3mf", prusa_project(setting));
    EXPECT_EQ(heights_of_triangles(mesh), (std::vector<double>{0, 3, 4})) << setting;
    EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}})) << setting;
    EXPECT_EQ(mesh.vertices.size(), 9U) << setting;
  }
  EXPECT_EQ(mesh_in("a.3mf", prusa_project("key='modifier' value='0'")).triangle_count(), 5U);
}

TEST(ThreeMfSlicers, BambuRegionsAreNoMaterial) {
  for (const char* type : {"modifier_part", "support_blocker", "support_enforcer"}) {
    EXPECT_EQ(heights_of_triangles(mesh_in("a.3mf", bambu_project(type))),
              (std::vector<double>{0, 0, 0, 0, 20, 20, 20, 20}))
        << type;
  }
  EXPECT_EQ(mesh_in("a.3mf", bambu_project("normal_part")).triangle_count(), 12U);
}

TEST(ThreeMfSlicers, CuraRegionsAreNoMaterial) {
  const auto triangles_with = [](const std::string& key, const std::string& value) {
    const std::string model =
        with(with(stack_of_triangles(5), "<build>", "<build><item objectid='1'/>"), "<mesh>",
             "<metadatagroup><metadata name='cura:" + key + "'>" + value +
                 "</metadata></metadatagroup><mesh>");
    return mesh_in("a.3mf", package_of(model)).triangle_count();
  };
  for (const char* key : {"anti_overhang_mesh", "cutting_mesh", "infill_mesh"}) {
    EXPECT_EQ(triangles_with(key, "True"), 5U) << key;
    EXPECT_EQ(triangles_with(key, "False"), 9U) << key;
  }
  EXPECT_EQ(triangles_with("support_enable", "True"), 9U);
}

TEST(ThreeMfSlicers, Slic3rModifiersAreNoMaterial) {
  const std::string model = with(stack_of_triangles(5), "'/></triangles>", R"('/></triangles>
      <slic3r:volumes xmlns:slic3r="http://schemas.slic3r.org/3mf/2017/06">
      <slic3r:volume ts="0" te="1" modifier="0"/><slic3r:volume ts="2" te="4" modifier="1"/>
      <slic3r:volume ts="3" te="3" modifier="1"/></slic3r:volumes>)");
  EXPECT_EQ(heights_of_triangles(mesh_in("a.3mf", package_of(model))), (std::vector<double>{0, 1}));
}

TEST(ThreeMfSlicers, ANegativeVolumeIsRefusedWhereItIsBuilt) {
  const std::string negative = "key='volume_type' value='NegativeVolume'";
  EXPECT_TRUE(holds(mesh_refusal("a.3mf", prusa_project(negative)),
                    "object 2 ('hinge') has a negative volume"));
  EXPECT_TRUE(holds(mesh_refusal("a.3mf", bambu_project("negative_part")), "negative volume"));
  const std::string unbuilt = with(stack_of_triangles(5), "objectid='2'", "objectid='1'");
  EXPECT_EQ(mesh_in("a.3mf", prusa_project(negative, unbuilt)).triangle_count(), 4U);
}

TEST(ThreeMfSlicers, SettingsThatLeaveTheMaterialInDoubtAreRefused) {
  const std::vector<std::array<std::string, 2>> cases = {
      {prusa_project("key='volume_type' value='Ghost'"), "the type 'Ghost'"},
      {prusa_project("key='modifier' value='1'", stack_of_triangles(2)), "from triangle 1 to 2"},
      {prusa_project("key='"), "Slic3r_PE_model.config, offset"},
      {bambu_project("modifier_part", "7"), "none of its object's components"}};
  for (const auto& [file, cause] : cases) EXPECT_TRUE(holds(mesh_refusal("a.3mf", file), cause));
}

}  // namespace
}  // namespace kerf::test
