#pragma once

#include <cstdint>

namespace kerf::detail {

/// What one kernel's steps may be on one device. Counts are of items or tiles.
struct ChunkLimits {
  double budget = 0;  ///< Seconds for one step. 0: no limit.
  double aim = 0.25;  ///< The share of it to aim at, leaving room for items that turn out heavier.
  std::uint64_t least = 1;    ///< Fewer would be done no sooner.
  std::uint64_t fill = 1;     ///< Fewer leave a part of the device idle.
  std::uint64_t start = 1;    ///< So many are risked while the kernel has never been timed.
  std::uint64_t restart = 1;  ///< So many are risked on the word of earlier work.
  std::uint64_t probe = 1;    ///< The first step of more than that.
  std::uint64_t growth = 2;   ///< A step is at most this many times the largest that was timed.
};

/// Cuts a kernel's ranges into steps that stay under a budget of time, from how long earlier steps
/// took. It has no clock and no device of its own.
///
/// A remembered rate can shrink a step at once, but only a step of the same work can vouch for one
/// beyond ChunkLimits::restart.
class ChunkSizer {
 public:
  /// What follows may be other work: another mesh, other rays.
  void distrust() { largest_ = 0; }

  /// Whether a whole range is so surely short that it need not be timed.
  [[nodiscard]] bool is_short(const ChunkLimits& limits, std::uint64_t count) const;

  /// The next step, from 1 to `remaining`.
  [[nodiscard]] std::uint64_t step(const ChunkLimits& limits, std::uint64_t remaining) const;

  void record(std::uint64_t count, double seconds);

  /// Seconds, at the last rate. 0 if there is none.
  [[nodiscard]] double expected(std::uint64_t count) const {
    return seconds_each_ * static_cast<double>(count);
  }

 private:
  [[nodiscard]] std::uint64_t most(const ChunkLimits& limits) const;

  // Of the last step alone. Fixed costs, and a compilation in the driver, can only make it too
  // high, and the next step puts that right.
  double seconds_each_ = 0;
  std::uint64_t largest_ = 0;
};

}  // namespace kerf::detail
