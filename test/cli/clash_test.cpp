// The table and the summary of `kerf clash`.

#include <algorithm>

#include "cli/clash_scenes.hpp"

namespace kerf::test {
namespace {

using Words = std::vector<std::string>;

Words split_at(char separator, const std::string& text) {
  Words pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

class ClashTable : public Cli {
 protected:
  ClashTable() { folder.write("plate.obj", plate_with_parts()); }

  /// Runs `kerf clash`, keeps its outcome and rows, and gives "a b kind" for each row.
  Words clashes(const std::string& arguments, int status = 0) {
    outcome = run("kerf clash " + arguments);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    const Words lines = split_at('\n', outcome.out);
    EXPECT_EQ(lines.at(0), "a,b,kind,distance,depth,x,y,z,name_a,name_b,decided");
    rows.clear();
    Words pairs;
    for (std::size_t i = 1; i < lines.size(); ++i) {
      const Words& row = rows.emplace_back(split_at(',', lines[i]));
      pairs.push_back(row.at(0) + ' ' + row.at(1) + ' ' + row.at(2));
    }
    return pairs;
  }

  enum Column : std::size_t { distance = 3, depth, x, y, z, name_a, name_b, decided };
  [[nodiscard]] double number(std::size_t row, Column column) const {
    return std::stod(rows.at(row).at(column));
  }

  Outcome outcome;
  std::vector<Words> rows;
};

TEST_F(ClashTable, HasEachKindInOrderAndEndsWithTheWorstFirst) {
  ASSERT_EQ(clashes("plate.obj --clearance 0.5"),
            (Words{"0 1 overlap", "0 2 touch", "0 3 near", "0 4 overlap"}));
  const Numbers depths = {0.25, 0, 0, 1};
  const Numbers heights = {1.875, 2, 2.25, 1.5};
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_NEAR(number(i, distance), i == 2 ? 0.5 : 0, 1e-12);
    EXPECT_NEAR(number(i, depth), 0.95 * depths[i], 0.0501 * depths[i]);
    EXPECT_NEAR(number(i, x), 2 + 5.0 * static_cast<double>(i), 1);
    EXPECT_NEAR(number(i, y), 4, 1);
    EXPECT_NEAR(number(i, z), heights[i], 0.0501 * depths[i]);
  }
  EXPECT_EQ(Words(rows[2].begin() + name_a, rows[2].end()), (Words{"plate", "lid", "1"}));

  const Words summary = split_at('\n', outcome.err.substr(outcome.err.find("kerf: overlap")));
  ASSERT_EQ(summary.size(), 4U) << outcome.err;
  EXPECT_TRUE(holds(summary[0], "overlap: plate [0] and pin [4], "));
  EXPECT_TRUE(holds(summary[0], "and 1 more pair of these names"));
  EXPECT_TRUE(holds(summary[1], "touch: plate [0] and foot [2], at "));
  EXPECT_TRUE(holds(summary[2], "near: plate [0] and lid [3], 0.5 apart at "));
  EXPECT_TRUE(holds(summary[3], "6 instances: 2 overlaps, 1 touching pair, 1 near pair"));

  const std::string whole = outcome.out;
  clashes("plate.obj --clearance 0.5 --chunk 3 --memory-limit 8M");
  EXPECT_EQ(outcome.out, whole);
}

TEST_F(ClashTable, ListsAllPairsWhereTheSummaryOnlyCountsThem) {
  std::string row;
  for (int i = 0; i < 44; ++i) {
    row += named_obj("cube" + std::to_string(i), block_shell({1.0 * i, 0, 0}, {i + 1.0, 1, 1}));
  }
  folder.write("row.obj", row);
  EXPECT_EQ(clashes("row.obj").size(), 43U);
  EXPECT_TRUE(holds(outcome.err, "and 3 pairs of other names"));
}

TEST_F(ClashTable, TakesAToleranceAndLeavesOutDepths) {
  ASSERT_EQ(clashes("plate.obj --tolerance 0.6 --no-depth"),
            (Words{"0 1 touch", "0 2 touch", "0 3 touch", "0 4 overlap"}));
  EXPECT_EQ(number(0, depth), 0);
  EXPECT_TRUE(std::isnan(number(3, depth)));
}

TEST_F(ClashTable, CheckFailsIfAPairIsListedAndStillWritesIt) {
  EXPECT_EQ(clashes("plate.obj --first foot --check", 3), Words{"0 2 touch"});
  EXPECT_EQ(clashes("plate.obj --first foot --check --ignore-touch"), Words{});
  EXPECT_TRUE(holds(outcome.err, "no clash"));
  EXPECT_EQ(clashes("cube.obj --check"), Words{});
  EXPECT_TRUE(holds(outcome.err, "no pair to check"));
}

TEST_F(ClashTable, ChoosesInstancesByNumberOrName) {
  EXPECT_EQ(clashes("--first 2-3,4 --second plate plate.obj --clearance 3"),
            (Words{"0 2 touch", "0 3 near", "0 4 overlap"}));
  EXPECT_EQ(clashes("plate.obj --exclude pin,plate --exclude 3,2 --first 0-2 --clearance 3"),
            (Words{"0 2 touch", "0 3 near", "1 2 near"}));
}

TEST_F(ClashTable, ExcludesAPairThatTouchesOnlyByTheRoundingOfItsFiles) {
  folder.write("a.obj", shell_obj(block_shell({0, 0, 0}, {10.001, 5, 5})));
  folder.write("b.obj", shell_obj(block_shell({10.002, 0, 0}, {12, 5, 5})));
  EXPECT_EQ(clashes("a.obj b.obj"), Words{"0 1 touch"});
  EXPECT_EQ(clashes("a.obj b.obj --exclude 1,0"), Words{});
}

TEST_F(ClashTable, TakesEachFileAsAnInstance) {
  folder.write("big.obj", shell_obj(block_shell({-1, -1, -1}, {3, 3, 3})));
  // The cube is buried in one file, and copied in another.
  ASSERT_EQ(clashes("cube.obj big.obj ./cube.obj --exclude big.obj,./cube.obj"),
            (Words{"0 1 overlap", "0 2 overlap"}));
  EXPECT_NEAR(number(0, depth), 0.95, 0.0501);
  EXPECT_NEAR(number(1, depth), 0.95, 0.0501);
  EXPECT_TRUE(holds(rows[0][name_b], "big"));
}

TEST_F(ClashTable, GivesPlacesInTheWorldAlsoFarFromZero) {
  PlacedParts scene;
  const std::size_t cube = scene.add_part(block_shell({-1, -1, -1}, {1, 1, 1}));
  const Double3 angles = {0.3, 0.2, 1};
  const Shell places = posed({{0, 0, 0}, {2, 0, 0}, {0, 0, 1.5}}, angles, {5e6, 4e6, 0});
  for (const Double3& place : places) scene.place(cube, pose_of(place, angles));
  scene.write_gltf(folder, "a");
  ASSERT_EQ(clashes("a.gltf"), (Words{"0 1 touch", "0 2 overlap", "1 2 touch"}));
  EXPECT_NEAR(number(1, depth), 0.475, 0.0251);
  const Double3& centre = places[0];
  EXPECT_NEAR(
      std::hypot(number(1, x) - centre[0], number(1, y) - centre[1], number(1, z) - centre[2]),
      1.05, 0.35);
}

TEST_F(ClashTable, ObjectsThatCloseASurfaceAreOneSolid) {
  // Two cubes in contact, as six objects each, and a block that is buried in the second.
  PlacedParts scene;
  const std::vector<std::size_t> faces = scene.add_faces(block_shell({0, 0, 0}, {4, 4, 4}));
  for (const double shift : {0, 4}) {
    for (const std::size_t face : faces) scene.place(face, pose_of({shift, 0, 0}));
  }
  scene.place(scene.add_part(block_shell({5, 1, 1}, {6, 2, 2})));
  folder.write("faces.obj", scene.obj(true));
  scene.write_gltf(folder, "faces");
  for (const char* file : {"faces.obj", "faces.gltf"}) {
    EXPECT_EQ(clashes(file), (Words{"0 6 touch", "6 12 overlap"})) << file;
    EXPECT_TRUE(holds(outcome.err, "12 instances make 2 solids"));
  }
}

TEST_F(ClashTable, AnObjectThatFacesInwardsIsACavity) {
  folder.write("hollow.obj", named_obj("case", block_shell({0, 0, 0}, {9, 9, 9})) +
                                 named_obj("void", inside_out(block_shell({1, 1, 1}, {8, 8, 8}))) +
                                 named_obj("core", block_shell({3, 3, 3}, {5, 5, 5})));
  ASSERT_EQ(clashes("hollow.obj --clearance 2"), Words{"0 2 near"});
  EXPECT_NEAR(number(0, distance), 2, 1e-12);
}

TEST_F(ClashTable, SaysThatAPartIsOpen) {
  folder.write("sheet.obj", "v -1 -1 0.5\nv 5 -1 0.5\nv -1 5 0.5\nf 1 2 3\n");
  EXPECT_EQ(clashes("cube.obj sheet.obj"), Words{"0 1 overlap"});
  EXPECT_TRUE(holds(outcome.err, "is open or cannot be oriented, of which the first is number 1"));
}

TEST_F(ClashTable, WeldsEachSolidByItself) {
  Shell cracked = block_shell({1, 0, 0}, {2, 1, 1});
  cracked.back()[2] += 1e-4;
  folder.write("a.obj", cube_obj + named_obj("cracked", cracked));
  clashes("a.obj");
  EXPECT_TRUE(holds(outcome.err, "is open"));
  EXPECT_EQ(clashes("a.obj --weld-tolerance 1e-3"), Words{"0 1 touch"});
  EXPECT_FALSE(holds(outcome.err, "is open"));
}

TEST_F(ClashTable, MarksAPairThatItCannotDecide) {
  const auto turned = [](const std::vector<Double2>& outline, int sides) {
    Shell shell;
    add_turned(shell, outline, sides);
    return shell;
  };
  folder.write("fit.obj",
               named_obj("shaft", turned({{0, 0}, {1, 0}, {1, 4}, {0, 4}}, 24)) +
                   named_obj("ring", turned({{1, 1}, {2, 1}, {2, 3}, {1, 3}, {1, 1}}, 17)));
  EXPECT_EQ(clashes("fit.obj --tolerance 0.03"), Words{"0 1 touch"});
  ASSERT_EQ(clashes("fit.obj --tolerance 0.03 --effort 1"), Words{"0 1 overlap"});
  EXPECT_EQ(number(0, decided), 0);
  EXPECT_TRUE(holds(outcome.err, "shaft [0] and ring [1], undecided"));
}

TEST_F(ClashTable, ANameStaysText) {
  const auto cells = [this](const std::string& first, const std::string& second) {
    folder.write("named.obj", cubes_named(first, second));
    return run("kerf clash named.obj").out;
  };
  EXPECT_TRUE(holds(cells("=SUM(A1)", "bolt, 1/4\""), ",\"'=SUM(A1)\",\"bolt, 1/4\"\"\",1\n"));
  EXPECT_TRUE(holds(cells("-X side", "+X side"), ",\"'-X side\",\"'+X side\",1\n"));
  EXPECT_TRUE(holds(cells("@home", "'tis"), ",\"'@home\",\"''tis\",1\n"));
  EXPECT_TRUE(holds(cells("0012", "12mm"), ",\"'0012\",\"12mm\",1\n"));
}

TEST_F(ClashTable, NumPyGetsWordsAsUnicode) {
  folder.write("named.obj", cubes_named("=a", "\xE9\x9B\xB6"));
  ASSERT_EQ(run("kerf clash named.obj -o t.npy").status, 0);
  const std::string file = folder.read("t.npy");
  EXPECT_TRUE(holds(file,
                    "[('a', '<i8'), ('b', '<i8'), ('kind', '<U5'), ('distance', '<f8'), ('depth', "
                    "'<f8'), ('x', '<f8'), ('y', '<f8'), ('z', '<f8'), ('name_a', '<U2'), "
                    "('name_b', '<U1'), ('decided', '<i8'), ], 'fortran_order': False, 'shape': "
                    "(1,), }"));
  const std::string row = file.substr(file.find(" \n") + 2);
  ASSERT_EQ(row.size(), 96U);
  EXPECT_EQ(row.substr(0, 60), bytes_of<std::int64_t>({0, 1}) +
                                   bytes_of<char32_t>({'t', 'o', 'u', 'c', 'h'}) +
                                   bytes_of<double>({0, 0, 1}));
  EXPECT_EQ(row.substr(76), bytes_of<char32_t>({'=', 'a', 0x96F6}) + bytes_of<std::int64_t>({1}));
}

TEST_F(ClashTable, RefusesBadInput) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--tolerance -1", "--tolerance: a distance must be zero or more"},
      {"--clearance nan", "--clearance"},
      {"--effort 0", "--effort"},
      {"--first bolt", "--first: 'bolt' is neither a name nor a number among the 6 instances"},
      {"--second 2-6", "--second: '2-6'"},
      {"--exclude pin", "--exclude: expected two"},
      {"--exclude pin,nut", "'nut'"},
      {"--pictures 3", "--pictures is for -o FILE.html"},
      {"--precision double", "--precision"},
      {"-o report.pdf", ".html"},
      {"--trace plate.obj", "named twice"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_TRUE(refused(run("kerf clash plate.obj " + arguments), 2, message)) << arguments;
  }
  EXPECT_TRUE(refused(run("kerf clash plate.obj absent.stl --check"), 1, "absent.stl"));
  EXPECT_TRUE(refused(run("kerf clash plate.obj -o absent/report.html"), 1, "absent/report.html"));
}

// The Open CASCADE example holds these pairs and their distances against the exact solids.
TEST_F(ClashTable, FindsThePairsThatMeetInARealAssembly) {
  const std::string file = KERF_SHARED_DIR "/data/as1.step";
  const Outcome read = run("kerf info " + shell_word(file));
  if (read.status != 0) GTEST_SKIP() << read.err;
  const Words pairs = clashes(shell_word(file) + " --tolerance 0.1");
  EXPECT_EQ(pairs.size(), 32U);
  for (const std::string& pair : pairs) EXPECT_TRUE(holds(pair, "touch"));
  EXPECT_FALSE(holds(outcome.err, "--tolerance"));

  // The facets of a bolt reach into those of its hole.
  EXPECT_EQ(clashes(shell_word(file) + " --first 7 --second l-bracket-assembly_1"),
            (Words{"7 8 overlap", "7 9 overlap"}));
  EXPECT_TRUE(holds(outcome.err, "--tolerance"));
}

}  // namespace
}  // namespace kerf::test
