#pragma once

#include <cstdint>

namespace kerf::detail {

/// Limits on the steps that one kernel's range is cut into. Counts are of items or tiles.
struct ChunkLimits {
  double budget = 0;  ///< Seconds for one step. 0: no limit.
  double aim = 0.25;  ///< The share of it to aim at, leaving room for items that turn out heavier.
  std::uint64_t least = 1;    ///< A smaller step would finish no sooner.
  std::uint64_t fill = 1;     ///< A smaller step leaves part of the device idle.
  std::uint64_t start = 1;    ///< The largest step for a kernel that has never been timed.
  std::uint64_t restart = 1;  ///< The largest step based on timings of other work.
  std::uint64_t probe = 1;    ///< The first step of a range too large to run at once.
  std::uint64_t growth = 2;   ///< A step is at most this many times the largest that was timed.
};

/// Cuts a kernel's ranges into steps that stay under a time budget, based on how long earlier steps
/// took. It has no clock and no device of its own.
///
/// A rate measured on earlier work can shrink a step, but a step exceeds ChunkLimits::restart only
/// after a step of the same work has been timed.
class ChunkSizer {
 public:
  /// Notes that the next range may be different work, such as another mesh or other rays.
  void distrust() { largest_ = steps_ = 0; }

  /// Whether a whole range is so surely short that it need not be timed.
  [[nodiscard]] bool is_short(const ChunkLimits& limits, std::uint64_t count) const;

  /// The size of the next step, from 1 to `remaining`.
  [[nodiscard]] std::uint64_t step(const ChunkLimits& limits, std::uint64_t remaining) const;

  void record(std::uint64_t count, double seconds);

  /// The seconds that `count` items take at the last measured rate. 0 if there is none.
  [[nodiscard]] double expected(std::uint64_t count) const {
    return seconds_each_ * static_cast<double>(count);
  }

 private:
  [[nodiscard]] std::uint64_t most(const ChunkLimits& limits) const;

  // Seconds per item in the last step. Fixed costs, or a compilation in the driver, can only make
  // it too high, and the next steps correct that.
  double seconds_each_ = 0;
  std::uint64_t largest_ = 0;
  std::uint64_t steps_ = 0;  // Since distrust().
};

}  // namespace kerf::detail
