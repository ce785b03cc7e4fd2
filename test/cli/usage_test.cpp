#include <nlohmann/json.hpp>

#include "cli/run.hpp"

namespace kerf::test {
namespace {

/// Points the OpenCL loader at a folder with no drivers.
const std::string no_platform = "mkdir -p none; OCL_ICD_FILENAMES= OCL_ICD_VENDORS=$PWD/none ";

TEST_F(Cli, HelpAndVersion) {
  EXPECT_EQ(run("kerf --version").out, std::string("kerf ") + version() + '\n');
  for (const char* line : {"kerf --help", "kerf info -h", "kerf raycast --help"}) {
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(holds(outcome.out, "Examples:"));
  }
}

TEST_F(Cli, WrongUsageIsStatusTwo) {
  const std::string fan = "raycast cube.obj --from 0,0,0 --count 1 ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "expected a command"},
      {"raycats", "but got 'raycats'"},
      {"info", "MESH is required"},
      {"info cube.obj --colour", "--colour"},
      {"info cube.obj other.obj", "other.obj"},
      {"raycast cube.obj", "either --rays"},
      {"raycast cube.obj --from 0,0,0", "either --rays"},
      {fan + "--rays a.csv", "either --rays"},
      {"raycast cube.obj --count 1 --from 1,2", "--from: expected 3 finite numbers"},
      {"raycast cube.obj --count 1 --from 1,2,3,4", "--from"},
      {"raycast cube.obj --count 1 --from 1,nan,3", "--from"},
      {"raycast cube.obj --from 0,0,0 --count -1", "--count: expected a whole number"},
      {"raycast cube.obj --from 0,0,0 --count 1.5", "--count"},
      {fan + "--hits first", "one of closest, any, all, touched"},
      {fan + "--chunk 0", "--chunk"},
      {fan + "--group-size many", "--group-size"},
      {fan + "--memory-limit 8X", "--memory-limit"},
      {fan + "--spacing 1,1", "place a height map"},
      {fan + "--spacing 0,1", "cannot be zero"},
      {fan + "-o hits.xlsx", ".csv or .npy"},
      {fan + "--trace ./cube.obj", "named twice"},
      {"raycast cube.obj --rays a.csv -o ./a.csv", "named twice"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_TRUE(refused(run("kerf " + arguments), 2, message)) << arguments;
  }
}

TEST_F(Cli, InfoNeedsNoDevice) {
  const auto info = nlohmann::json::parse(run(no_platform + "kerf info cube.obj --json").out);
  EXPECT_EQ(info, nlohmann::json::parse(R"({"version": 1, "triangles": 12, "vertices": 8,
      "min": [0, 0, 0], "max": [1, 1, 1], "closed": true, "open_edges": 0,
      "unit": null, "area": 6, "volume": 1, "closed_if_welded": true, "non_manifold_edges": 0,
      "clashing_edges": 0, "degenerate_triangles": 0, "non_finite_triangles": 0,
      "mass": {"area": 6, "volume": 1, "centroid": [0.5, 0.5, 0.5], "inertia": [
          [0.16666666666666666, 0, 0], [0, 0.16666666666666666, 0], [0, 0, 0.16666666666666666]]},
      "measured_by_part": false, "instances": 1,
      "parts": [{"name": "cube.obj", "triangles": 12, "instances": 1}]})"));
  EXPECT_EQ(run("kerf info cube.obj").out,
            "triangles  12\nvertices   8\nmin        0, 0, 0\nmax        1, 1, 1\n"
            "area       6\nvolume     1\nwatertight yes\n"
            "unchecked  self-intersections, which 'kerf intersections' lists\n"
            "mass       1 at density 1, within an area of 6\ncentroid   0.5, 0.5, 0.5\n"
            "inertia    0.16666666666666666, 0, 0\n           0, 0.16666666666666666, 0\n"
            "           0, 0, 0.16666666666666666\n");
  EXPECT_TRUE(refused(run("kerf info absent.stl"), 1, "absent.stl"));
}

TEST_F(Cli, DevicesNamesTheDefault) {
  const DeviceInfo expected = Context().device();
  const auto list = nlohmann::json::parse(run("kerf devices --json").out).at("devices");
  ASSERT_EQ(list.size(), devices().size());
  for (const auto& device : list) EXPECT_EQ(device["default"], device["index"] == expected.index);
  EXPECT_EQ(list[expected.index]["name"], expected.name);
  EXPECT_EQ(list[expected.index]["correctly_rounded"], expected.correctly_rounded);
  EXPECT_TRUE(holds(run("kerf devices").out, "the default"));

  const Outcome misled = run("KERF_DEVICE=abacus kerf devices");
  EXPECT_TRUE(holds(misled.out, expected.name));
  EXPECT_TRUE(holds(misled.err, "abacus"));
}

TEST_F(Cli, AMissingDeviceIsStatusOne) {
  const std::string fan = "kerf raycast cube.obj --from 0,0,0 --count 1";
  EXPECT_TRUE(refused(run(no_platform + "kerf devices"), 1, "nstall"));
  EXPECT_TRUE(refused(run(no_platform + fan), 1, "nstall"));
  EXPECT_TRUE(refused(run(fan + " --device abacus"), 1, devices().at(0).name));
}

TEST_F(Cli, AFullDiskIsStatusOne) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "/dev/full is absent";
  for (const std::string arguments :
       {"--help", "info cube.obj", "raycast cube.obj --from 0,0,0 --count 1"}) {
    EXPECT_TRUE(
        refused(run("kerf " + arguments + " >/dev/full"), 1, "standard output: cannot write"));
  }
}

}  // namespace
}  // namespace kerf::test
