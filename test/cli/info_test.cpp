#include <nlohmann/json.hpp>

#include "io/assemblies.hpp"
#include "run.hpp"

namespace kerf::test {
namespace {

using Info = Cli;

TEST_F(Info, ListsTheParts) {
  GlbWriter glb;
  glb.add_box("螺栓");
  glb.add_box(R"(two\nlines)", 2);
  folder.write("a.glb", glb.with_nodes(R"({"mesh": 0}, {"mesh": 1, "translation": [2, 0, 0]},
                                          {"mesh": 0, "translation": [-2, 0, 0]})"));
  EXPECT_EQ(run("kerf info a.glb").out,
            "triangles  72\nvertices   102\nmin        -2, 0, 0\nmax        3, 1, 1\n"
            "unit       meter\narea       18\nvolume     3\nwatertight yes\n"
            "unchecked  self-intersections, which 'kerf intersections' lists\n"
            "mass       3 at density 1, within an area of 18\ncentroid   0.5, 0.5, 0.5\n"
            "inertia    0.5, 0, 0\n           0, 8.5, 0\n           0, 0, 8.5\n"
            "parts      2\ninstances  3\n\n"
            "       part  triangles  instances  name\n"
            "          0         12          2  螺栓\n"
            "          1         48          1  two lines\n");
  const auto info = nlohmann::json::parse(run("kerf info a.glb --json").out);
  EXPECT_EQ(info.at("instances"), 3);
  EXPECT_EQ(info.at("parts"), nlohmann::json::parse(R"([
      {"name": "螺栓", "triangles": 12, "instances": 2},
      {"name": "two\nlines", "triangles": 48, "instances": 1}])"));
}

TEST_F(Info, ObjectsThatCloseASurfaceTogetherAreOneSolid) {
  std::string text = std::string(cube_obj) + "v 9 9 9\n";
  for (auto at = text.find("\nf"); at != std::string::npos; at = text.find("\nf", at + 10)) {
    text.insert(at,
                "\no Fl\xE4"
                "che");
  }
  folder.write("faces.obj", text);
  const auto info = nlohmann::json::parse(run("kerf info faces.obj --json").out);
  EXPECT_EQ(info.at("vertices"), 9);
  EXPECT_EQ(info.at("volume"), 1);
  EXPECT_EQ(info.at("instances"), 6);
  EXPECT_EQ(info.at("parts").at(5).at("name"), "Fl\uFFFDche");
}

TEST_F(Info, CutsALongListShortInTextAlone) {
  std::string text = cube_obj;
  for (int i = 0; i < 300; ++i) text += "o more\nf 1 2 3\n";
  folder.write("many.obj", text);
  EXPECT_TRUE(holds(run("kerf info many.obj").out, "  more\nand 101 more parts, which --json"));
  EXPECT_EQ(nlohmann::json::parse(run("kerf info many.obj --json").out).at("parts").size(), 301U);
}

TEST_F(Info, MeasuresAHugeAssemblyByItsParts) {
  folder.write("a.glb", row_of_boxes(100'000, 64));
  const auto info = nlohmann::json::parse(run("kerf info a.glb --json").out);
  EXPECT_EQ(info.at("triangles"), 4'915'200'000);
  EXPECT_EQ(info.at("max"), nlohmann::json::parse("[199999, 1, 1]"));
  EXPECT_EQ(info.at("area"), 600'000);
  EXPECT_EQ(info.at("volume"), 100'000);
  EXPECT_NEAR(info.at("mass").at("centroid").at(0).get<double>(), 99'999.5, 1e-6);
  EXPECT_EQ(info.at("closed"), true);
  EXPECT_EQ(info.at("measured_by_part"), true);
}

TEST_F(Info, TakesADeflection) {
  for (const std::string bad : {"0", "-1", "nan", "fine"}) {
    EXPECT_TRUE(refused(run("kerf info a.step --deflection " + bad), 2, "--deflection")) << bad;
  }
  const std::string screw = "/usr/share/opencascade/data/step/screw.step";
  if (!std::filesystem::exists(screw)) GTEST_SKIP() << "Debian's occt-misc is absent";
  const Outcome coarse = run("kerf info --json --deflection 0.5 " + screw);
  if (holds(coarse.err, "needs the module")) GTEST_SKIP() << coarse.err;
  const Outcome fine = run("kerf info --json --deflection 0.005 " + screw);
  EXPECT_LT(2 * nlohmann::json::parse(coarse.out).at("triangles").get<int>(),
            nlohmann::json::parse(fine.out).at("triangles").get<int>());
  EXPECT_EQ(fine.err, "");
}

}  // namespace
}  // namespace kerf::test
