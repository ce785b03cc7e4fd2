#include <algorithm>

#include "cli/placed_parts.hpp"

namespace kerf::test {
namespace {

class GridCommand : public Cli {
 protected:
  /// The values of the .npy file that the command writes, which must have this shape.
  template <class T>
  Numbers values(const std::string& arguments, const std::string& shape) {
    const Outcome outcome = run("kerf grid -o a.npy " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    said = outcome.err;
    const std::string type = sizeof(T) == 1 ? "|u1" : "<f" + std::to_string(sizeof(T));
    const std::string header = npy_file(type, shape, "");
    const std::string file = folder.read("a.npy");
    EXPECT_EQ(file.substr(0, header.size()), header);
    Numbers found;
    for (std::size_t at = header.size(); at < file.size(); at += sizeof(T)) {
      T value{};
      std::memcpy(&value, &file[at], sizeof value);
      found.push_back(value);
    }
    return found;
  }

  /// On a grid that has samples on the faces of the unit cube.
  template <class Real>
  void expect_point_answers(const std::string& file) {
    SCOPED_TRACE(file);
    std::vector<Numbers> points;
    for (int i = 0; i < 14; ++i) {
      for (int j = 0; j < 4; ++j) {
        for (int k = 0; k < 6; ++k) points.push_back({-0.5 + 0.25 * i, -0.5 + 0.5 * j, 0.3 * k});
      }
    }
    folder.write("points.csv", csv_of(points));
    const std::string grid = file + " --origin -0.5,-0.5,0 --spacing 0.25,0.5,0.3 --shape 14,4,6";
    const std::string shape = "(14, 4, 6)";
    const std::string closest = "kerf closest --points points.csv " + file;
    const Numbers inside = table("kerf inside --points points.csv " + file).at("inside");
    EXPECT_GT(std::ranges::count(inside, 1), 20);
    EXPECT_EQ(values<std::uint8_t>(grid + " --values inside", shape), inside);
    EXPECT_EQ(values<Real>(grid, shape), table(closest + " --signed").at("distance"));
    EXPECT_EQ(values<Real>(grid + " --unsigned --max-distance 0.25", shape),
              table(closest + " --max-distance 0.25").at("distance"));
  }

  std::string said;
};

TEST_F(GridCommand, EqualsThePointQueries) {
  expect_point_answers<float>("cube.obj");
  expect_point_answers<double>("cube.obj --precision double");

  PlacedParts scene;
  const Shell block = block_shell({0, 0, 0}, {1, 1, 1});
  for (const std::size_t face : scene.add_faces(block)) scene.place(face);
  scene.place(scene.add_part(inside_out(block)), pose_of({0.4, 0.4, 0.4}, {}, {0.3, 0.3, 0.3}));
  scene.place(scene.add_part(block), pose_of({2.1, 0.5, 0.2}, {0.3, 0.2, 0.1}, {0.5, -1, 1}));
  scene.write_gltf(folder, "a");
  expect_point_answers<float>("a.gltf");
}

TEST_F(GridCommand, CoversThePartWithACellToSpare) {
  const Numbers inside =
      values<std::uint8_t>("cube.obj --spacing 0.25,0.5,1 --values inside", "(6, 4, 3)");
  EXPECT_TRUE(holds(said, "--origin -0.125,-0.25,-0.5 --spacing 0.25,0.5,1 --shape 6,4,3\n"));
  EXPECT_TRUE(holds(said, "72 samples against 12 triangles: 8 samples inside"));
  EXPECT_EQ(inside.at((1 * 4 + 1) * 3 + 1), 1);

  // Three cells cover each side, and only the middle one of all meets no face.
  const Numbers surface =
      values<std::uint8_t>("cube.obj --spacing 0.4 --values surface", "(5, 5, 5)");
  EXPECT_EQ(std::ranges::count(surface, 1), 26);
  EXPECT_EQ(surface.at(62), 0);
}

TEST_F(GridCommand, KeepsTheSignBeyondTheBand) {
  EXPECT_EQ(values<float>("cube.obj --origin 0.5,0.5,-0.5 --spacing 0.5 --shape 1,1,3 "
                          "--max-distance 0.1",
                          "(1, 1, 3)"),
            (Numbers{HUGE_VAL, 0, -HUGE_VAL}));
  EXPECT_EQ(values<float>("cube.obj --origin 0,0,0 --spacing 1 --shape 2,0,3", "(2, 0, 3)"),
            Numbers());
}

TEST_F(GridCommand, RefusesWrongUsageAndKeepsTheEarlierFile) {
  folder.write("a.npy", "earlier");
  const std::string grid = "-o a.npy --spacing 1 ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--spacing 1", "--output is required"},
      {"-o a.npy", "--spacing is required"},
      {"--spacing 1 -o a.csv", ".npy or .nrrd"},
      {"-o a.npy --spacing 1,2", "--spacing: expected 3"},
      {"-o a.npy --spacing 1,-1,1", "--spacing: the spacing must be above 0"},
      {"-o a.npy --spacing 1e-300", "2^40 samples"},
      {grid + "--origin 0,0,0", "both --origin and --shape"},
      {grid + "--shape 1,1,1", "both --origin and --shape"},
      {grid + "--origin 0,0,0 --shape 1,1.5,1", "--shape: expected a whole number"},
      {grid + "--origin 0,0,0 --shape 1,-1,1", "--shape: expected a whole number"},
      {grid + "--values volume", "one of distance, inside, surface"},
      {grid + "--values inside --unsigned", "for --values distance"},
      {grid + "--values surface --max-distance 1", "for --values distance"},
      {grid + "--max-distance -1", "zero or more"},
      {grid + "--trace a.npy", "named twice"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_TRUE(refused(run("kerf grid cube.obj " + arguments), 2, message)) << arguments;
  }
  EXPECT_TRUE(refused(run("kerf grid cube.obj -o a.npy --spacing 1e-6"), 1, "limit of 2^40"));
  folder.write("flat.obj", "v 0 0 0\nv 1 0 0\nf 1 2 2\n");
  EXPECT_TRUE(refused(run("kerf grid flat.obj " + grid), 1, "no surface to cover"));
  EXPECT_EQ(folder.read("a.npy"), "earlier");
  EXPECT_EQ(folder.entries(), 3);
}

}  // namespace
}  // namespace kerf::test
