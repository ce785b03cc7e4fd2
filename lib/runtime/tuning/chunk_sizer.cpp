#include "runtime/tuning/chunk_sizer.hpp"

#include <algorithm>

#include "runtime/arithmetic.hpp"

namespace kerf::detail {
namespace {

// Fractions of the time budget. A step may take `aim_to_fill`, more than ChunkLimits::aim, if that
// is needed to fill the device. A range expected to take at most `untimed` is not timed.
constexpr double aim_to_fill = 3.0 / 4;
constexpr double untimed = 1.0 / 16;

constexpr std::uint64_t largest_step = std::uint64_t{1} << 48;

}  // namespace

std::uint64_t ChunkSizer::most(const ChunkLimits& limits) const {
  if (seconds_each_ == 0) return limits.start;
  const auto items_in = [&](double share) {
    return static_cast<std::uint64_t>(
        std::min(share * limits.budget / seconds_each_, static_cast<double>(largest_step)));
  };
  const std::uint64_t fitting =
      std::max({items_in(limits.aim), std::min(items_in(aim_to_fill), limits.fill), limits.least});
  return std::min(fitting, std::max(largest_ * limits.growth, limits.restart));
}

bool ChunkSizer::is_short(const ChunkLimits& limits, std::uint64_t count) const {
  return limits.budget == 0 ||
         (count <= most(limits) && expected(count) <= untimed * limits.budget);
}

std::uint64_t ChunkSizer::step(const ChunkLimits& limits, std::uint64_t remaining) const {
  const std::uint64_t limit = most(limits);
  if (remaining <= limit) return remaining;
  // The last step must not be tiny, since its time would say nothing about the rate.
  const std::uint64_t wanted =
      std::min({limit, divide_up(remaining, 2), largest_ == 0 ? limits.probe : limit});
  return std::max(wanted / limits.least, std::uint64_t{1}) * limits.least;
}

void ChunkSizer::record(std::uint64_t count, double seconds) {
  constexpr double shortest = 1e-9;
  // A small step may hold only light items by chance, so it lowers the time by a factor of 4 at
  // most. The first step sets no such floor, since it may include a compilation.
  const double floor = ++steps_ > 2 ? seconds_each_ / 4 : 0;
  seconds_each_ = std::max(std::max(seconds, shortest) / static_cast<double>(count), floor);
  largest_ = std::max(largest_, std::min(count, largest_step));
}

}  // namespace kerf::detail
