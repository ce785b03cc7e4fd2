#include <png.h>

#include <algorithm>
#include <csignal>

#include "cli/placed_parts.hpp"

namespace kerf::test {
namespace {

using Pixel = std::array<std::uint8_t, 3>;
constexpr Pixel paper_pixel = {255, 255, 255};

// 300 by 200 pixels. A legend takes the last 99 columns, and its bar is in column 212.
class Picture {
 public:
  explicit Picture(const std::string& bytes) {
    png_image png{.version = PNG_IMAGE_VERSION};
    EXPECT_TRUE(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()));
    if (png.width != 300 || png.height != 200) throw std::runtime_error("the size is wrong");
    png.format = PNG_FORMAT_RGB;
    EXPECT_TRUE(png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr));
  }

  [[nodiscard]] Pixel at(std::size_t x, std::size_t y) const { return pixels.at(300 * y + x); }

  // The legend's bar, from the low end up.
  [[nodiscard]] std::vector<Pixel> bar() const {
    std::vector<Pixel> colors;
    const auto framed = [this](std::size_t y) { return at(205, y)[0] < 40 && at(218, y)[0] < 40; };
    std::size_t top = 40;
    while (!framed(top)) ++top;
    for (std::size_t y = top + 109; y > top; --y) colors.push_back(at(212, y));
    return colors;
  }

  // A pixel's place on the bar, from 0 to 1.
  [[nodiscard]] double reading(std::size_t x, std::size_t y) const {
    const std::vector<Pixel> colors = bar();
    const auto error = [color = at(x, y)](const Pixel& other) {
      return std::hypot(color[0] - other[0], color[1] - other[1], color[2] - other[2]);
    };
    return static_cast<double>(std::ranges::min_element(colors, {}, error) - colors.begin() + 1) /
           110;
  }

  std::vector<Pixel> pixels = std::vector<Pixel>(60000);
};

class Render : public Cli {
 protected:
  Render() { folder.write("plates.obj", shell_obj(three_plates())); }

  [[nodiscard]] Picture draw(const std::string& arguments) const {
    const Outcome outcome = run("kerf render " + arguments + " --size 300x200 -o view.png");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Picture(folder.read("view.png"));
  }
};

TEST_F(Render, ColoursByDraftAndMarksUndercuts) {
  // The two sides of the plates that face each other along x are hidden.
  const auto magenta = [](const Picture& picture) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
      const auto [red, green, blue] = picture.pixels[i];
      count += i % 300 < 200 && red > 180 && green < 20 && blue > 120 ? 1 : 0;
    }
    return count;
  };
  EXPECT_GT(magenta(draw("plates.obj --color draft --direction 1,0,0")), 50U);
  EXPECT_EQ(magenta(draw("plates.obj --color draft --direction 0,0,1")), 0U);
  const Pixel along = draw("cube.obj --color draft --direction 0,0,1 --view 0,90").at(100, 100);
  const Pixel against = draw("cube.obj --color draft --direction 0,0,-1 --view 0,90").at(100, 100);
  EXPECT_GT(along[0], along[2] + 50);
  EXPECT_GT(against[2], against[0] + 50);
}

TEST_F(Render, FramesAPartOfAnySizeAnywhere) {
  Shell tiny;
  add_block(tiny, {500000, 4000000, 100}, {500000.001, 4000000.001, 100.001});
  folder.write("tiny.obj", shell_obj(tiny));
  const Picture cube = draw("cube.obj");
  const Picture far = draw("tiny.obj");
  std::size_t different = 0;
  std::vector<int> rows;
  for (std::size_t i = 0; i < cube.pixels.size(); ++i) {
    different += cube.pixels[i] != far.pixels[i] ? 1 : 0;
    if (cube.pixels[i] != paper_pixel) rows.push_back(static_cast<int>(i / 300));
  }
  EXPECT_LT(different, 20);
  ASSERT_FALSE(rows.empty());
  EXPECT_NEAR(rows.front(), 8, 2);
  EXPECT_NEAR(rows.back(), 191, 2);
  // The top is lighter than the side at the left, and that than the one at the right.
  EXPECT_GT(cube.at(150, 40)[1], cube.at(120, 130)[1] + 10);
  EXPECT_GT(cube.at(120, 130)[1], cube.at(200, 130)[1] + 10);
}

TEST_F(Render, ShowsTheNormalOfTheSideThatItLooksAt) {
  const std::vector<std::pair<std::string, Pixel>> views = {{"0,0", {255, 128, 128}},
                                                            {"-90,0", {128, 0, 128}},
                                                            {"0,90 --up y", {128, 255, 128}},
                                                            {"0,0 --up y", {128, 128, 255}},
                                                            {"0,-90 --up x", {0, 128, 128}}};
  for (const auto& [view, color] : views) {
    EXPECT_EQ(draw("cube.obj --color normals --view " + view).at(100, 100), color) << view;
  }
}

TEST_F(Render, ThicknessAndDepthCanBeReadOffTheLegend) {
  const Picture walls = draw("plates.obj --color thickness --range 0,4 --view -90,90");
  const Picture depths = draw("plates.obj --color depth --view -90,90");
  for (const int plate : {0, 1, 2}) {
    EXPECT_NEAR(4 * walls.reading(35 + 65 * plate, 100), plate + 1, 0.2);
    EXPECT_NEAR(2 * depths.reading(35 + 65 * plate, 100), 2 - plate, 0.03);
  }
}

TEST_F(Render, GivesEachPixelItsOwnWallHoweverThePartIsWound) {
  folder.write("taper.obj", shell_obj(tapered_plate()));
  folder.write("inverted.obj", shell_obj(inside_out(tapered_plate())));
  for (const std::string file : {"taper.obj", "inverted.obj"}) {
    const Picture walls = draw(file + " --color thickness --range 0,4 --view -90,90");
    for (const int x : {20, 60, 100, 140, 180}) {
      EXPECT_NEAR(4 * walls.reading(x, 100), 1 + (x - 8) / 92.0, 0.2) << file << ' ' << x;
    }
  }
}

TEST_F(Render, DrawsInstancesAsTheirFlattenedFile) {
  PlacedParts scene;
  scene.add_part(block_shell({0, 0, 0}, {8, 4, 1}));
  scene.place(0, pose_of({0, 0, 0}, {0.2, 0.1, 1}));
  scene.place(0, pose_of({10, 0, 0}, {0, 0.4, 0}, {1, -1, 3}));
  scene.place(0, pose_of({5, 9, 0}, {1, 0, 0}, {1.5, 1.5, 1.5}));
  scene.write_gltf(folder, "a");
  folder.write("flat.obj", scene.obj());
  for (const std::string color : {"normals", "thickness"}) {
    const Picture found = draw("a.gltf --color " + color);
    const Picture wanted = draw("flat.obj --color " + color);
    std::size_t different = 0;
    for (std::size_t i = 0; i < found.pixels.size(); ++i) {
      different += found.pixels[i] != wanted.pixels[i] ? 1 : 0;
    }
    EXPECT_LT(different, 20) << color;
  }
}

TEST_F(Render, GivesEachInstanceAColorOfItsOwn) {
  for (const int k : {0, 1, 2}) {
    const Shell plate = block_shell({10.0 * k, 0, 0}, {10.0 * k + 8, 8, 1});
    folder.write(std::to_string(k) + ".obj", shell_obj(plate));
  }
  const Picture picture = draw("0.obj 1.obj 2.obj --color instance --view -90,90");
  const auto apart = [](const Pixel& a, const Pixel& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  };
  for (const int plate : {0, 1, 2}) {
    const Pixel color = picture.at(35 + 65 * plate, 100);
    EXPECT_GT(apart(color, picture.at(35 + 65 * ((plate + 1) % 3), 100)), 80);
    EXPECT_LT(apart(color, picture.at(212, 84 + 22 * plate)), 40) << "the legend's swatch";
  }
}

// Without green cones or red ones, lightness follows what the other kind gets, which is roughly
// these shares of red, green and blue.
TEST_F(Render, TheScaleDarkensForEveryKindOfCone) {
  const std::vector<Pixel> bar = draw("cube.obj --color depth --range -1.5e-9,2.789e20").bar();
  for (const Double3& weights : {Double3{0.27, 0.66, 0.06}, Double3{0.10, 0.79, 0.11}}) {
    const auto response = [&](const Pixel& color) {
      double sum = 0;
      for (std::size_t k = 0; k < 3; ++k) sum += weights[k] * std::pow(color[k] / 255.0, 2.2);
      return sum;
    };
    for (std::size_t i = 4; i < bar.size(); ++i) EXPECT_LT(response(bar[i]), response(bar[i - 4]));
    EXPECT_GT(response(bar.front()), 10 * response(bar.back()));
  }
}

// Under the middle of a square roof, at half its width below, a floor loses 0.554 of the sky: four
// times the form factor of a unit square at a unit distance.
TEST_F(Render, OcclusionIsTheShareOfTheSkyThatIsBlocked) {
  Shell shelter;
  for (const double z : {0, 1}) {
    add_cells(shelter, 1, 1, [z](int i, int j) { return Double3{2.0 * i, 2.0 * j, z}; });
  }
  folder.write("shelter.obj", shell_obj(shelter));
  const Picture picture = draw("shelter.obj --color occlusion --range 0,1 --view 0,30");
  // The floor's middle is 0.5 cos 30° below the image's, at 92.5 pixels to the unit.
  double sum = 0;
  for (int x = 96; x < 106; ++x) sum += picture.reading(x, 140);
  EXPECT_NEAR(sum / 10, 0.554, 0.03);
  EXPECT_LT(picture.reading(100, 60), 0.02);
}

TEST_F(Render, DrawsAHeightMapWithItsHoles) {
  folder.write("ground.npy",
               npy_file("<f4", "(3, 3)", bytes_of<float>({0, 0, NAN, 1, 1, 1, 2, 2, 2})));
  const Picture north = draw("ground.npy --color depth --view -90,90");
  EXPECT_NEAR(north.reading(60, 54), 0.25, 0.03);
  EXPECT_EQ(north.at(170, 170), paper_pixel);
  EXPECT_EQ(draw("ground.npy --spacing 1,-1 --color depth --view -90,90").at(170, 30), paper_pixel);
}

TEST_F(Render, WidensAMapWhoseCellsAreInAnotherUnit) {
  folder.write("peak.npy", npy_file("<f4", "(2, 2)", bytes_of<float>({0, 0, 500, 500})));
  EXPECT_TRUE(holds(run("kerf render peak.npy --size 32,32 -o a.png").err, "--spacing 4000,4000"));
  EXPECT_NE(draw("peak.npy").at(100, 100), paper_pixel);
  EXPECT_EQ(draw("peak.npy --spacing 1,1").at(100, 100), paper_pixel);
}

TEST_F(Render, AFailureLeavesTheEarlierPicture) {
  folder.write("view.png", "earlier");
  folder.write("line.obj", shell_obj({{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}));
  const auto entries = folder.entries();
  EXPECT_TRUE(refused(run("kerf render line.obj -o view.png"), 1, "nothing to draw"));
  // Interrupted once its temporary file is there.
  EXPECT_EQ(run("kerf render plates.obj --color occlusion --size 4000,4000 -o view.png & "
                "for i in $(seq 1000); do ls -A | grep -q '[.]tmp' && break; sleep 0.02; done; "
                "sleep 0.2; kill $!; wait $!")
                .status,
            128 + SIGTERM);
  EXPECT_EQ(folder.read("view.png"), "earlier");
  EXPECT_EQ(folder.entries(), entries);
}

TEST_F(Render, RefusesWrongUsage) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"cube.obj", "--output is required"},
      {"cube.obj -o a.jpg", "end in .png"},
      {"cube.obj -o a.png --size 10,10", "from 32 to 16384"},
      {"cube.obj -o a.png --up w", "one of x, y, z"},
      {"cube.obj -o a.png --range 0,1", "--range is for"},
      {"cube.obj -o a.png --color instance --range 0,1", "--range is for"},
      {"cube.obj -o a.png --cone 5", "--color thickness"},
      {"ground.npy -o a.png --color thickness", "no walls"},
      {"a.png -o a.png", "named twice"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_TRUE(refused(run("kerf render " + arguments), 2, message)) << arguments;
  }
}

}  // namespace
}  // namespace kerf::test
