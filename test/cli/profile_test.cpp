#include <nlohmann/json.hpp>

#include "cli/run.hpp"

namespace kerf::test {
namespace {

const std::string profiled_fan = "kerf raycast cube.obj --from 0.5,0.5,0.5 --count 100";

/// The numbers on the first line of `text` that begins with the word `name`.
Numbers profile_row(const std::string& text, const std::string& name) {
  const std::size_t start = text.find('\n' + name + ' ');
  if (start == std::string::npos) return {};
  std::istringstream cells(text.substr(start + 1 + name.size()));
  return {std::istream_iterator<double>(cells), {}};
}

TEST_F(Cli, TheProfileSumsTheTraceAndLeavesTheTableAlone) {
  const Outcome outcome = run(profiled_fan + " --profile --trace t.json");
  EXPECT_EQ(outcome.out, run(profiled_fan).out);
  std::map<std::string, std::array<double, 3>> sums;
  const auto trace = nlohmann::json::parse(folder.read("t.json"));
  for (const auto& event : trace.at("traceEvents")) {
    if (event.at("ph") != "X") continue;
    for (const std::string& name : {event.at("name").get<std::string>(), std::string("total")}) {
      auto& [calls, microseconds, bytes] = sums[name];
      ++calls;
      microseconds += event.at("dur").get<double>();
      bytes += event.at("args").at("bytes").get<double>();
    }
  }
  ASSERT_GT(sums.size(), 5U);
  for (const auto& [name, sum] : sums) {
    const auto [calls, microseconds, bytes] = sum;
    const Numbers row = profile_row(outcome.err, name);
    ASSERT_EQ(row.size(), 5U) << name << '\n' << outcome.err;
    EXPECT_EQ(row[0], calls) << name;
    EXPECT_NEAR(row[1], microseconds / 1000, 0.001) << name;
    EXPECT_NEAR(row[2], microseconds / calls, 0.1) << name;
    EXPECT_NEAR(row[3], 100 * microseconds / sums["total"][1], 0.1) << name;
    EXPECT_NEAR(row[4], microseconds > 0 ? bytes / microseconds / 1000 : 0, 0.01) << name;
  }
}

TEST_F(Cli, EachBenchmarkRowHasAProfile) {
  const Outcome outcome =
      run("kerf bench part scatter/build --scale 0.0005 --seconds 0 --json --profile");
  EXPECT_EQ(nlohmann::json::parse(outcome.out).at("rows").size(), 2U);
  const std::size_t second = outcome.err.find("profile of scatter/build");
  ASSERT_NE(second, std::string::npos) << outcome.err;
  EXPECT_TRUE(holds(outcome.err.substr(0, second), "closest_hits"));
  EXPECT_FALSE(holds(outcome.err.substr(second), "closest_hits"));
  EXPECT_EQ(profile_row(outcome.err.substr(second), "total").size(), 5U);
}

TEST_F(Cli, ProfilersGetNestedRanges) {
  std::filesystem::create_symlink(KERF_RANGE_COLLECTOR, folder.path() / "libroctx64.so.4");
  const std::map<std::string, std::string> tools = {
      {"nvtx", "NVTX_INJECTION64_PATH=" + shell_word(KERF_RANGE_COLLECTOR)},
      {"roctx", "LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH"}};
  for (const auto& [tool, setting] : tools) {
    const std::string ranges = run(std::string(setting).append(" " + profiled_fan)).err;
    for (const char* range : {" push 0 kerf::build_mesh\n", " push 1 kerf::rays/mesh_rays.cl\n",
                              " push 0 kerf::closest_hits\n", " push 1 kerf::closest_hits"}) {
      EXPECT_TRUE(holds(ranges, tool + range));
    }
    EXPECT_EQ(ranges.rfind(tool + " p"), ranges.rfind(tool + " pop 0\n")) << ranges;
    EXPECT_FALSE(holds(ranges, "pop -"));
  }
  EXPECT_EQ(run("NVTX_INJECTION64_PATH=absent.so " + profiled_fan).status, 0);
}

TEST_F(Cli, KernelsRefusesAFileForItsFolder) {
  EXPECT_TRUE(refused(run("kerf kernels -o cube.obj"), 1, "cube.obj: cannot make a folder"));
}

}  // namespace
}  // namespace kerf::test
