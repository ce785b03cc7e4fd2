#include <cstring>
#include <nlohmann/json.hpp>

#include "cli/placed_parts.hpp"

namespace kerf::test {
namespace {

class Mould : public Cli {
 protected:
  // The roof is over a strip of the plate.
  Mould() {
    Shell plate;
    add_block(plate, {0, 0, 0}, {8, 8, 1});
    Shell roof;
    add_block(roof, {0, 0, 3}, {8, 2, 4});
    folder.write("plate.obj", shell_obj(plate));
    folder.write("roof.obj", shell_obj(roof));
    folder.write("both.obj", shell_obj(plate) + "o roof\n" + shell_obj(roof));
    for (std::size_t i = 0; i < plate.size(); i += 3) {
      drafts.push_back(plate[i][2] != plate[i + 1][2] || plate[i][2] != plate[i + 2][2]
                           ? 0
                           : 180 * plate[i][2] - 90);
    }
  }

  Numbers drafts;  // Of one block.
};

TEST_F(Mould, ListsDraftAndUndercutsOfBodiesTogether) {
  const Outcome outcome = run("kerf undercuts both.obj --direction 0,0,2");
  EXPECT_TRUE(outcome.out.starts_with("triangle,draft,undercut\n0,"));
  EXPECT_TRUE(holds(outcome.err, "undercut: 4 triangles, with an area of 80\n"));
  const Columns found = columns_of(outcome.out);
  ASSERT_EQ(found.at("draft").size(), 24U);
  for (std::size_t i = 0; i < 24; ++i) {
    EXPECT_EQ(found.at("draft")[i], drafts[i % 12]);
    EXPECT_EQ(found.at("undercut")[i], drafts[i % 12] == (i < 12 ? 90 : -90) ? 1 : 0);
  }
  EXPECT_EQ(run("kerf undercuts plate.obj roof.obj --direction 0,0,1").out, outcome.out);
  EXPECT_TRUE(
      holds(run("kerf undercuts both.obj --direction -1,0,0").err, "undercut: 0 triangles"));
}

TEST_F(Mould, MarksUndercutsInColouredGeometry) {
  EXPECT_TRUE(holds(run("kerf undercuts both.obj --direction 0,0,1 --range -2,2 -o a.ply").err,
                    "draft from -2 (blue) to 2 (brown), and undercut in magenta"));
  const std::string ply = folder.read("a.ply");
  EXPECT_TRUE(holds(ply, "float scalar_draft\nproperty uchar scalar_undercut\nelement face 24"));
  for (std::size_t i = 0; i < 24; ++i) {
    const std::string vertex = ply.substr(ply.find("end_header\n") + 11 + 3 * 32 * i, 32);
    float draft = 0;
    std::memcpy(&draft, &vertex[27], 4);
    EXPECT_EQ(draft, drafts[i % 12]);
    EXPECT_EQ(vertex[31], draft == (i < 12 ? 90.0F : -90.0F) ? 1 : 0);
    EXPECT_EQ(vertex.substr(24, 3) == "\xDB\x0D\x9E", vertex[31] == 1);
  }
}

TEST_F(Mould, NeedsADirection) {
  EXPECT_TRUE(refused(run("kerf undercuts cube.obj"), 2, "--direction"));
  EXPECT_TRUE(refused(run("kerf undercuts cube.obj --direction 0,0,0"), 2, "cannot be zero"));
  EXPECT_TRUE(refused(run("kerf undercuts cube.obj --direction 0,0,1 --range 0,1"), 2, ".ply"));
  EXPECT_TRUE(refused(run("kerf render cube.obj --color draft -o a.png"), 2, "needs --direction"));
  EXPECT_TRUE(refused(run("kerf render cube.obj --direction 0,0,1 -o a.png"), 2, "--color draft"));
}

TEST_F(Mould, InfoTakesRepeatedInstancesThatFaceInwardsAsVoids) {
  PlacedParts parts;
  parts.place(parts.add_part(block_shell({0, 0, 0}, {9, 3, 3})));
  const std::size_t hole = parts.add_part(inside_out(block_shell({1, 1, 1}, {2, 2, 2})));
  for (const double x : {0, 4}) parts.place(hole, pose_of({x, 0, 0}));
  parts.write_gltf(folder, "a");
  EXPECT_EQ(nlohmann::json::parse(run("kerf info a.gltf --json").out).at("mass").at("volume"), 79);
}

TEST_F(Mould, InfoGivesTheSolidsMassWithoutADriver) {
  Shell hollow;
  add_block(hollow, {0, 0, 0}, {4, 4, 4});
  add_block(hollow, {1, 1, 1}, {3, 3, 3});
  std::reverse(hollow.begin(), hollow.begin() + 36);
  const auto info = [&](const std::string& flags) {
    folder.write("a.obj", shell_obj(hollow));
    return run("OCL_ICD_VENDORS=none OCL_ICD_FILENAMES= kerf info a.obj" + flags).out;
  };
  EXPECT_TRUE(holds(info(""), "volume     -56\n"));
  EXPECT_TRUE(holds(info(""), "56 at density 1, within an area of 120\ncentroid   2, 2, 2\n"));
  std::swap(hollow[0], hollow[1]);
  const auto found = nlohmann::json::parse(info(" --json"));
  EXPECT_TRUE(found.at("volume").is_null());
  EXPECT_EQ(found.at("mass").at("volume"), 56);
  EXPECT_NEAR(found.at("mass").at("inertia").at(1).at(1).get<double>(), (1024 - 32) / 6.0, 1e-12);
  hollow.resize(69);
  EXPECT_TRUE(nlohmann::json::parse(info(" --json")).at("mass").is_null());
}

}  // namespace
}  // namespace kerf::test
