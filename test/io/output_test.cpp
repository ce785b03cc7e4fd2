#include <bit>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "files.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;

const std::vector<io::Column> id_and_t = {{"id", io::ColumnType::integer}, {"t"}};

std::string table_of(io::TableFormat format, const std::vector<io::Column>& columns,
                     const std::vector<std::vector<View>>& batches) {
  std::ostringstream stream;
  io::OutputFile file(stream, "memory");
  io::TableWriter table(file, format, columns);
  for (const auto& batch : batches) table.append(batch);
  table.finish();
  return stream.str();
}

TEST(TableWriter, Csv) {
  const std::vector<std::uint32_t> ids = {4294967294U, miss};
  const std::vector<Float2> pairs = {{0.1F, -NAN}, {INFINITY, -0.5F}};
  const std::vector<std::int8_t> sides = {-1, 1};
  const auto integer = io::ColumnType::integer;
  EXPECT_EQ(table_of(io::TableFormat::csv, {{"id", integer}, {"a"}, {"b"}, {"side", integer}},
                     {{ids, pairs, sides}}),
            "id,a,b,side\n4294967294,0.10000000149011612,nan,-1\n-1,inf,-0.5,1\n");
  EXPECT_EQ(table_of(io::TableFormat::csv, id_and_t, {}), "id,t\n");
}

TEST(TableWriter, ManyRowsReadBackExactlyAndInOrder) {
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> ids(70000);
  std::iota(ids.begin(), ids.end(), 1ULL << 40);
  std::vector<double> reals(ids.size());
  // The cleared bit keeps out NaN and infinity.
  for (double& real : reals) real = std::bit_cast<double>(random() & ~(1ULL << 52));
  std::istringstream text(table_of(io::TableFormat::csv, id_and_t, {{ids, reals}}));
  std::string line;
  std::getline(text, line);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ASSERT_TRUE(std::getline(text, line));
    ASSERT_EQ(std::stoull(line), ids[i]);
    ASSERT_EQ(std::strtod(&line[line.find(',') + 1], nullptr), reals[i]);
  }
  EXPECT_FALSE(std::getline(text, line));
}

TEST(TableWriter, Npy) {
  const std::vector<std::uint32_t> ids = {miss};
  const std::vector<float> reals = {0.1F};
  std::string header =
      "{'descr': [('id', '<i8'), ('t', '<f8'), ], 'fortran_order': False, 'shape': (2,), }";
  header.resize(117, ' ');
  const std::string row = bytes_of<std::int64_t>({-1}) + bytes_of<double>({0.1F});
  EXPECT_EQ(table_of(io::TableFormat::npy, id_and_t, {{ids, reals}, {ids, reals}}),
            std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + '\n' + row + row);
}

TEST(TableWriter, RefusesFieldsThatDoNotFit) {
  const std::vector<int> one = {1};
  const std::vector<float> two = {1, 2};
  const auto message = [](const std::vector<io::Column>& columns, const std::vector<View>& fields) {
    return refusal([&] { table_of(io::TableFormat::csv, columns, {fields}); },
                   ErrorCode::invalid_argument);
  };
  EXPECT_TRUE(holds(message(id_and_t, {one, two}), "differ in length"));
  EXPECT_TRUE(holds(message(id_and_t, {one}), "2 columns, but got 1"));
  EXPECT_TRUE(holds(message(id_and_t, {one, one}), "column t"));
  EXPECT_TRUE(holds(message({{"a,b"}}, {two}), "'a,b'"));
}

TEST(TableWriter, FormatFollowsTheExtension) {
  EXPECT_EQ(io::table_format("a.NPY"), io::TableFormat::npy);
  EXPECT_EQ(io::table_format("a.npy.Csv"), io::TableFormat::csv);
  EXPECT_TRUE(holds(refusal([] { io::table_format("a.stl"); }, ErrorCode::invalid_argument),
                    ".csv or .npy"));
}

TEST(OutputFile, KeepsTheEarlierFileUntilCommitted) {
  const Folder folder;
  const fs::path path = folder.write("a.csv", "old");
  io::OutputFile(path).write("abandoned");
  EXPECT_EQ(folder.read("a.csv"), "old");
  EXPECT_EQ(folder.entries(), 1);

  io::OutputFile file(path);
  file.write("new");
  EXPECT_EQ(folder.read("a.csv"), "old");
  file.commit();
  EXPECT_EQ(folder.read("a.csv"), "new");
  EXPECT_EQ(folder.entries(), 1);
}

TEST(OutputFile, KeepsLinksAndPermissions) {
  const Folder folder;
  const fs::perms mine = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("a.csv", "old"), mine);
  fs::create_symlink("a.csv", folder.path() / "link.csv");
  io::OutputFile file(folder.path() / "link.csv");
  file.write("new");
  file.commit();
  EXPECT_TRUE(fs::is_symlink(folder.path() / "link.csv"));
  EXPECT_EQ(folder.read("a.csv"), "new");
  EXPECT_EQ(fs::status(folder.path() / "a.csv").permissions(), mine);
}

TEST(OutputFile, ErrorsNameTheCause) {
  const Folder folder;
  const auto message = [](const fs::path& path) {
    return refusal([&] { io::OutputFile(path).commit(); });
  };
  EXPECT_TRUE(holds(message(folder.path() / "absent/a.csv"), "a.csv: cannot write: No such"));
  EXPECT_TRUE(holds(message(folder.path()), "it is a folder"));
  fs::permissions(folder.write("a.csv", "old"), fs::perms::owner_read);
  EXPECT_TRUE(holds(message(folder.path() / "a.csv"), "read-only"));
  fs::create_symlink("loop", folder.path() / "loop");
  EXPECT_TRUE(holds(message(folder.path() / "loop"), "cannot write"));

  std::ofstream closed;
  io::OutputFile file(closed, "the stream");
  EXPECT_TRUE(holds(refusal([&] { file.write("a"); }), "the stream: cannot write"));
  EXPECT_TRUE(holds(refusal([&] { file.commit(); }), "the stream: cannot write"));
}

}  // namespace
}  // namespace kerf::test
