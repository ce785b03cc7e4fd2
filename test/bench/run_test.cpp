// The benchmark's figures are worth nothing unless its checks can fail.

#include "bench/run.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <sstream>
#include <stdexcept>

#include "bench/bench.hpp"
#include "bench/ray_checks.hpp"

namespace kerf::bench {
namespace {

void example_rows(Bench& bench) {
  bench.row("throws", [](Row& row) {
    row.time([calls = 0]() mutable {
      if (++calls == 4) throw std::runtime_error("the device was lost");
    });
  });
  bench.row("right", [](Row& row) {
    row.time([] {});
    row.answer("hits", 105, 100, 5);
  });
  bench.row("wrong", [](Row& row) { row.answer("hits", 106, 100, 5); });
  bench.row("nan", [](Row& row) { row.answer("mean", NAN, 1, 5); });
  bench.row("broken", [](Row& row) { row.expect(false, "even counts"); });
}

struct Outcome {
  bool right;
  std::string text;

  [[nodiscard]] bool says(const std::string& part) const {
    return text.find(part) != std::string::npos;
  }
};

Outcome run_example(const Options& options, std::vector<Workload> peers = {}) {
  peers.insert(peers.begin(), {"w", example_rows});
  std::ostringstream out;
  const bool right = run(Context(), peers, options, out);
  return {right, out.str()};
}

HostLists lists_of(const std::vector<std::uint64_t>& offsets, const std::vector<float>& t) {
  HitLists lists;
  lists.offsets.resize(offsets.size());
  lists.hits.t.resize(t.size());
  lists.hits.triangle.resize(t.size());
  std::copy(offsets.begin(), offsets.end(), lists.offsets.begin());
  std::copy(t.begin(), t.end(), lists.hits.t.begin());
  std::fill(lists.hits.triangle.begin(), lists.hits.triangle.end(), 0);
  return HostLists(lists);
}

TEST(BenchRun, AWrongAnswerFailsTheRun) {
  EXPECT_TRUE(run_example({.selected = {"w/right"}}).right);
  EXPECT_FALSE(run_example({.selected = {"w/nan"}}).right);
  const Outcome wrong = run_example({.selected = {"w/right", "w/wrong"}});
  EXPECT_FALSE(wrong.right);
  EXPECT_TRUE(wrong.says("FAILED: hits 106; expected hits 100")) << wrong.text;
}

TEST(BenchRun, AnotherScaleChecksInvariantsAloneAndSaysSo) {
  const Outcome outcome = run_example({.selected = {"w/wrong"}, .scale = 0.5});
  EXPECT_TRUE(outcome.right);
  EXPECT_TRUE(outcome.says("the listed answers do not apply")) << outcome.text;
  EXPECT_FALSE(run_example({.selected = {"w/broken"}, .scale = 0.5}).right);
}

TEST(BenchRun, RowsGoOnAfterOneThrowsWhileTimed) {
  const Outcome outcome = run_example({.selected = {"w/throws", "w/right"}, .seconds = 0});
  EXPECT_FALSE(outcome.right);
  EXPECT_TRUE(outcome.says("FAILED: the device was lost")) << outcome.text;
  EXPECT_TRUE(outcome.says(", 3 runs]\n    ok: hits 105; as listed")) << outcome.text;
}

TEST(BenchRun, APeerMustAgreeWithKerf) {
  const auto near = [](Bench& b) { b.row("right", [](Row& row) { row.answer("hits", 105.1); }); };
  const auto far = [](Bench& b) { b.row("right", [](Row& row) { row.answer("hits", 105.2); }); };
  EXPECT_TRUE(run_example({.selected = {"w/right"}}, {{"w", near, "peer"}}).right);
  EXPECT_FALSE(run_example({.selected = {"w/right"}}, {{"w", far, "peer"}}).right);
}

TEST(BenchRun, BadOptionsAreNamed) {
  const auto problem = [](const Options& o) { return problem_with(o, kerf_workloads()); };
  EXPECT_EQ(problem({.selected = {"part", "scatter/any"}}), "");
  EXPECT_TRUE(problem({.selected = {"scatter/an"}}).starts_with("there is no workload or row"));
  EXPECT_TRUE(problem({.scale = 0}).starts_with("--scale"));
  EXPECT_TRUE(problem({.scale = NAN}).starts_with("--scale"));
  EXPECT_TRUE(problem({.seconds = -1}).starts_with("--seconds"));
}

TEST(BenchChecks, HitListsShowTheirFaults) {
  const HostLists good = lists_of({0, 2, 2, 3}, {1, 2, 1});
  EXPECT_TRUE(good.sorted());
  EXPECT_EQ(good.rays_with_odd_count(), 1U);
  EXPECT_EQ(good.rays_that_hit(), 2U);
  EXPECT_TRUE(good.agrees_with(lists_of({0, 2}, {1, 2})));
  EXPECT_FALSE(good.agrees_with(lists_of({0, 2}, {1, 3})));
  EXPECT_FALSE(good.agrees_with(lists_of({0, 1}, {1})));
  EXPECT_FALSE(lists_of({0, 2}, {2, 1}).sorted());
  EXPECT_THROW(lists_of({0, 3}, {1, 2}), std::runtime_error);
}

}  // namespace
}  // namespace kerf::bench
