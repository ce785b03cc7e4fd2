#include "bench/timer.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <limits>
#include <vector>

namespace kerf::bench {
namespace {

double wall_seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

class TimingReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const double seconds = run.GetAdjustedRealTime();
      if (run.run_type == Run::RT_Iteration) {
        timing_.fastest = std::min(timing_.fastest, seconds);
        ++timing_.runs;
      } else if (run.aggregate_name == "median") {
        timing_.median = seconds;
      }
    }
  }

  [[nodiscard]] Timing timing() const { return timing_; }

 private:
  Timing timing_{.fastest = std::numeric_limits<double>::infinity()};
};

}  // namespace

Timing time_warm_runs(const std::function<void()>& work, double seconds) {
  work();  // Compiles kernels and allocates.
  const double estimate = std::max(wall_seconds(work), 1e-9);
  const auto runs = static_cast<int>(std::clamp(seconds / estimate, 3.0, 2000.0));

  // An exception must not unwind through the library, whose registry would keep the benchmark.
  std::exception_ptr error;
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        if (!error) state.SetIterationTime(wall_seconds(work));
      } catch (...) {
        error = std::current_exception();
      }
    }
  };
  // A repetition is one run, so that the median is that of single runs.
  benchmark::RegisterBenchmark("row", body)
      ->Iterations(1)
      ->Repetitions(runs)
      ->ReportAggregatesOnly(false)
      ->UseManualTime()
      ->Unit(benchmark::kSecond);
  TimingReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "row");
  benchmark::ClearRegisteredBenchmarks();
  if (error) std::rethrow_exception(error);
  return reporter.timing();
}

}  // namespace kerf::bench
