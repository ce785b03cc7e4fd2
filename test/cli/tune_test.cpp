// kerf tune and precompile, the progress bar and Ctrl-C.

#include <nlohmann/json.hpp>

#include "cli/run.hpp"

namespace kerf::test {
namespace {

using CliLarge = Cli;

TEST_F(CliLarge, TuneSavesWhatItReports) {
  EXPECT_TRUE(refused(run("kerf tune closet_hits"), 2, "no operation 'closet_hits'"));
  EXPECT_TRUE(refused(run("kerf tune --scale 0"), 2, "scale"));

  const std::string line = "KERF_CACHE_DIR=cache kerf tune closest_hits --scale 0.004 ";
  EXPECT_TRUE(holds(run(line + "--dry-run").out, "ms before"));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "cache/tuning.json"));

  const Outcome outcome = run(line + "--json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto kernel = nlohmann::json::parse(outcome.out).at("kernels").at(0);
  const auto saved = nlohmann::json::parse(folder.read("cache/tuning.json")).at("devices").at(0);
  EXPECT_EQ(saved.at("kernels").at(kernel.at("name").get<std::string>()).at("group"),
            kernel.at("chosen").at("group"));
}

TEST_F(CliLarge, PrecompileLeavesALaterRunNothingToCompile) {
  EXPECT_TRUE(refused(run("kerf precompile frame"), 2, "no operation 'frame'"));
  const std::string cached = "KERF_CACHE_DIR=cache kerf ";
  const std::string frames = cached + "frames cube.obj -v";
  EXPECT_TRUE(holds(run(frames + " && rm -r cache").err, "compiling"));
  EXPECT_TRUE(holds(run(cached + "precompile triangle_frames").err, "found 0 programs"));
  EXPECT_TRUE(holds(run(cached + "precompile triangle_frames").err, "compiled 0"));
  EXPECT_EQ(run("mkdir traces && KERF_TRACE=traces/t.json " + cached +
                "precompile triangle_frames && ls traces")
                .out,
            "t.json\n");
  const Outcome later = run(frames);
  EXPECT_EQ(later.status, 0);
  EXPECT_FALSE(holds(later.err, "compiling"));
}

// `script` gives kerf a terminal, where Ctrl-C is typed once the bar shows.
TEST_F(Cli, ATerminalShowsProgressAndCtrlCLeavesNothingBehind) {
  const Outcome outcome = run(
      ": >screen; { for i in $(seq 1200); do grep -q '% closest_hits' screen && break; sleep 0.1; "
      "done; printf '\\003'; } | script -qefc "
      "'exec env --default-signal=INT kerf raycast cube.obj --from 9,9,9 --count 5e6 --chunk 1 -o "
      "hits.npy' "
      "/dev/null >screen");
  EXPECT_EQ(outcome.status, 130);
  EXPECT_TRUE(holds(folder.read("screen"), "% closest_hits"));
  EXPECT_EQ(folder.entries(), 2);
}

}  // namespace
}  // namespace kerf::test
