#include <algorithm>
#include <pugixml.hpp>

#include "cli/placed_parts.hpp"

namespace kerf::test {
namespace {

/// The rows of one loop.
struct TableLoop {
  Columns rows;

  [[nodiscard]] double operator[](const std::string& name) const { return rows.at(name).front(); }
};

/// It checks that the loops are numbered in order, through all planes.
std::vector<TableLoop> loops_of(const Columns& table) {
  std::vector<TableLoop> loops;
  const Numbers& numbers = table.at("loop");
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    if (row == 0 || numbers[row] != numbers[row - 1]) loops.emplace_back();
    EXPECT_EQ(numbers[row], loops.size() - 1);
    for (const auto& [name, column] : table) loops.back().rows[name].push_back(column[row]);
  }
  return loops;
}

Numbers for_each_loop(const Columns& table, const std::string& name) {
  Numbers values;
  for (const TableLoop& loop : loops_of(table)) values.push_back(loop[name]);
  return values;
}

class SectionCommand : public Cli {
 protected:
  /// A block of 8 by 4 by 2 with a void of 2 by 1 by 1 near its corner at low x and high y.
  void write_hollow(const Double3& at = {}) const {
    const auto moved = [&at](double x, double y, double z) {
      return Double3{at[0] + x, at[1] + y, at[2] + z};
    };
    folder.write("hollow.obj",
                 shell_obj(block_shell(moved(0, 0, 0), moved(8, 4, 2))) +
                     shell_obj(inside_out(block_shell(moved(1, 2, 0.5), moved(3, 3, 1.5)))));
  }

  /// The cube without its face at x = 0.
  void write_open() const {
    const std::string cube = cube_obj;
    folder.write("open.obj", cube.substr(0, cube.rfind('f')));
  }

  pugi::xml_node svg(const std::string& arguments) {
    const Outcome outcome = run("kerf section --normal 0,0,1 -o a.svg " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(drawing_.load_string(folder.read("a.svg").c_str()));
    return drawing_.child("svg");
  }

 private:
  pugi::xml_document drawing_;
};

/// The lines of a path of M, L and Z.
std::vector<std::vector<Double2>> lines_of(pugi::xml_node path) {
  std::vector<std::vector<Double2>> lines;
  std::istringstream text(path.attribute("d").value());
  for (char command = 0; text >> command;) {
    if (command == 'M') lines.emplace_back();
    if (command == 'Z') continue;
    Double2& point = lines.back().emplace_back();
    text >> point[0] >> point[1];
  }
  return lines;
}

TEST_F(SectionCommand, GivesLoopsWithTheirAreasAndOutlines) {
  write_hollow();
  const Outcome outcome = run("kerf section hollow.obj --normal 0,0,49 --at 1,2,0,0.5");
  EXPECT_TRUE(outcome.out.starts_with("plane,loop,closed,x,y,z,triangle,area,outline,instance\n"));
  EXPECT_TRUE(holds(outcome.err, "4 planes through 24 triangles: 5 closed loops and 0 open"));
  const Columns cut = columns_of(outcome.out);
  EXPECT_EQ(for_each_loop(cut, "plane"), (Numbers{0, 0, 2, 3, 3}));
  EXPECT_EQ(for_each_loop(cut, "z"), (Numbers{1, 1, 0, 0.5, 0.5}));
  EXPECT_EQ(for_each_loop(cut, "area"), (Numbers{32, -2, 32, 32, -2}));
  EXPECT_EQ(for_each_loop(cut, "outline"), (Numbers{-1, 0, -1, -1, 3}));
  EXPECT_EQ(cut.at("closed"), Numbers(40, 1));

  EXPECT_EQ(run("kerf section hollow.obj --normal 0,0,49 --at 1,2,0,0.5 -o a.npy").status, 0);
  const Numbers points = numbers_of(io::read_points(folder.path() / "a.npy"));
  ASSERT_EQ(points.size(), 120);
  for (std::size_t i = 0; i < 40; ++i) EXPECT_EQ(points[3 * i + 1], cut.at("y")[i]);
}

TEST_F(SectionCommand, StepsThroughTheMiddlesOfLayersFromTheLowestPoint) {
  write_hollow({10, 0, 0});
  const auto xs = [this](const std::string& flags) {
    Numbers found = for_each_loop(table("kerf section hollow.obj " + flags), "x");
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  };
  EXPECT_EQ(xs("--normal 2,0,0 --step 3"), (Numbers{11.5, 14.5, 17.5}));
  EXPECT_EQ(xs("--normal -1,0,0 --step 3.5"), (Numbers{16.25, 12.75}));
  EXPECT_EQ(xs("--normal 1,0,0 --step 17"), Numbers());
}

TEST_F(SectionCommand, NumbersPlanesAndLoopsThroughItsBatches) {
  // Triangles that no plane meets make the first batch smaller than the count of planes.
  folder.write("a.obj", shell_obj(block_shell({0, 0, 5}, {1, 1, 6}, 32)));
  write_hollow();
  std::string heights = "1";
  for (int i = 1; i < 200; ++i) heights += ",1";
  const auto loops =
      loops_of(table("kerf section a.obj hollow.obj --normal 0,0,1 --at " + heights));
  ASSERT_EQ(loops.size(), 400);
  for (int i = 0; i < 400; ++i) {
    EXPECT_EQ(loops[i]["plane"], i / 2);
    EXPECT_EQ(loops[i]["outline"], i % 2 == 0 ? -1 : i - 1);
  }
}

TEST_F(SectionCommand, MarksOpenChains) {
  write_open();
  const Outcome outcome = run("kerf section open.obj --normal 0,0,1 --at 0.5");
  EXPECT_TRUE(holds(outcome.err, "0 closed loops and 1 open chain "));
  const Columns cut = columns_of(outcome.out);
  EXPECT_EQ(cut.at("closed"), Numbers(7, 0));
  EXPECT_EQ(cut.at("instance"), Numbers(7, 0));
  EXPECT_EQ(cut.at("triangle").back(), -1);

  const pugi::xml_node path = svg("open.obj --at 0").child("g").child("path");
  EXPECT_STREQ(path.attribute("fill").value(), "none");
  EXPECT_STREQ(path.attribute("d").value(), "M0 1L1 1L1 0L0 0");
}

TEST_F(SectionCommand, AnswersAsTheFlattenedFile) {
  PlacedParts scene;
  const Shell block = block_shell({-1, -1, -1}, {1, 1, 1});
  const std::size_t whole = scene.add_part(block);
  scene.place(whole, pose_of({4, 0, 0}, {0.3, 0.2, 1}, {1, -1, 2}));
  for (const std::size_t face : scene.add_faces(block)) scene.place(face, pose_of({}, {1, 2, 3}));
  scene.place(scene.add_part(inside_out(block)), pose_of({}, {}, {0.5, 0.5, 0.5}));
  scene.place(whole, pose_of({0, 5e6, 0}, {0.5, 0, 2}));
  scene.write_gltf(folder, "a");
  folder.write("flat.obj", scene.obj());

  // The area of the loop, and the first point, of each segment.
  const auto segments = [](const Columns& cut) {
    std::map<Numbers, Numbers> found;
    for (std::size_t i = 0; i < cut.at("x").size(); ++i) {
      Numbers& values = found[{cut.at("plane")[i], cut.at("triangle")[i]}];
      for (const char* name : {"closed", "area", "x", "y", "z"}) values.push_back(cut.at(name)[i]);
    }
    return found;
  };
  const std::string line = "kerf section --normal 1,0,9 --step 0.3 ";
  const Columns cut = table(line + "a.gltf");
  EXPECT_EQ(cut.at("instance"), scene.instances_of(cut.at("triangle")));
  EXPECT_LT(std::ranges::min(cut.at("area")), -1);
  const auto found = segments(cut);
  const auto wanted = segments(table(line + "flat.obj --precision double"));
  ASSERT_EQ(found.size(), wanted.size());
  for (const auto& [key, values] : wanted) {
    for (std::size_t k = 0; k < 5; ++k) EXPECT_NEAR(found.at(key).at(k), values[k], 2e-5);
  }
}

TEST_F(SectionCommand, DrawsSvgFromAboveAndPreciselyFarFromZero) {
  write_hollow({5e6, 4e6, 0});
  const pugi::xml_node root = svg("hollow.obj --at 0.5,3,0");
  EXPECT_STREQ(root.attribute("data-corner").value(), "5e+06 4000004");
  const pugi::xml_node first = root.find_child_by_attribute("g", "id", "plane-0");
  auto lines = lines_of(first.child("path"));
  ASSERT_EQ(lines.size(), 2);
  // The plane holds the void's corners, which are each drawn once. From above it is top left, and
  // it runs clockwise.
  std::vector<Double2>& hole = lines[1];
  std::rotate(hole.begin(), std::ranges::min_element(hole), hole.end());
  EXPECT_EQ(hole, (std::vector<Double2>{{1, 1}, {3, 1}, {3, 2}, {1, 2}}));
  EXPECT_EQ(std::ranges::count(std::string(first.child("path").attribute("d").value()), 'Z'), 2);
  EXPECT_STREQ(first.next_sibling().child_value("text"), "1: 3");
  EXPECT_TRUE(first.next_sibling().child("path").empty());

  // The planes lie apart, and on the page.
  Double2 page{};
  std::istringstream(root.attribute("viewBox").value()) >> page[0] >> page[0] >> page[0] >> page[1];
  std::vector<Double2> places;
  for (const pugi::xml_node group : root.children("g")) {
    Double2 at{};
    std::istringstream(group.attribute("transform").value()).ignore(99, '(') >> at[0] >> at[1];
    EXPECT_TRUE(at[0] > 0 && at[1] > 0 && at[0] + 8 < page[0] && at[1] + 4 < page[1]);
    for (const auto& [x, y] : places) EXPECT_TRUE(std::abs(x - at[0]) > 8 || at[1] - y > 4);
    places.push_back(at);
  }
  EXPECT_EQ(places.size(), 3);
}

TEST_F(SectionCommand, DrawsInTheFilesUnit) {
  PlacedParts scene;
  scene.place(scene.add_part(block_shell({0, 0, 0}, {1, 1, 1})));
  scene.write_gltf(folder, "a");
  EXPECT_STREQ(svg("cube.obj --at 0.5").attribute("width").value(), "1.0625mm");
  const pugi::xml_node metres = svg("a.gltf --at 0.5");
  EXPECT_STREQ(metres.attribute("viewBox").value(), "0 0 1.0625 1.0625");
  EXPECT_STREQ(metres.attribute("height").value(), "1062.5mm");

  EXPECT_EQ(run("kerf section a.gltf --normal 0,0,1 --at 2,0 -o a.DXF").status, 0);
  const std::string dxf = folder.read("a.DXF");
  EXPECT_TRUE(holds(dxf, "$INSUNITS\n70\n6\n"));
  EXPECT_TRUE(holds(dxf, "POLYLINE\n8\nPLANE_1\n"));
  EXPECT_TRUE(dxf.ends_with("0\nEOF\n"));
}

TEST_F(SectionCommand, RefusesWrongUsageAndKeepsTheEarlierFile) {
  folder.write("a.svg", "earlier");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--at 1", "--normal is required"},
      {"--normal 0,0,0 --at 1", "--normal: the normal cannot be zero"},
      {"--normal 0,0,1", "either --at or --step"},
      {"--normal 0,0,1 --at 1 --step 1", "either --at or --step"},
      {"--normal 0,0,1 --at 1,,2", "--at: expected"},
      {"--normal 0,0,1 --at nan", "--at: expected"},
      {"--normal 0,0,1 --step 0", "--step: the step must be above 0"},
      {"--normal 0,0,1 --step -1", "--step: the step must be above 0"},
      {"--normal 0,0,1 --step 1e-320 -o a.svg", "more than 33,554,432 layers"},
      {"--normal 0,0,1 --at 1 -o a.pdf", ".svg or .dxf"},
      {"--normal 0,0,1 --at 1 -o a.svg --trace a.svg", "named twice"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_TRUE(refused(run("kerf section cube.obj " + arguments), 2, message)) << arguments;
  }
  EXPECT_TRUE(refused(run("kerf section no.stl --normal 0,0,1 --at 1 -o a.svg"), 1, "no.stl"));
  EXPECT_EQ(folder.read("a.svg"), "earlier");
  EXPECT_EQ(folder.entries(), 2);
}

}  // namespace
}  // namespace kerf::test
