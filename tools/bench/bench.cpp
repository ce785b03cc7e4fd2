#include "bench/bench.hpp"

#include <algorithm>
#include <cmath>

#include "bench/report.hpp"
#include "bench/timer.hpp"

namespace kerf::bench {
namespace {

// These minimum sizes leave every scene something to hit and every answer something to check.
constexpr std::size_t fewest_items = 16;
constexpr std::size_t shortest_side = 4;

std::size_t scaled(std::size_t size, double factor) {
  return static_cast<std::size_t>(std::llround(static_cast<double>(size) * factor));
}

}  // namespace

std::size_t Scale::count(std::size_t listed) const {
  return std::max(fewest_items, scaled(listed, factor_));
}

std::size_t Scale::side(std::size_t listed) const {
  return std::max(shortest_side, scaled(listed, std::sqrt(factor_)));
}

// Scratch memory stays in the pool, so what is held afterwards is all that the work needs.
Timing Row::measure(const Work& work) {
  if (context_ != nullptr) Context(*context_).trim();
  const Timing timing = time_warm_runs(work, seconds_);
  // None, where the row has a context of its own.
  const std::uint64_t held = context_ != nullptr ? context_->usage().bytes_held : 0;
  if (held != 0) result_->device_bytes = held;
  return timing;
}

void Row::time(const Work& work, std::size_t frames) {
  Timing timing = measure(work);
  timing.median /= static_cast<double>(frames);
  timing.fastest /= static_cast<double>(frames);
  result_->timing = timing;
  figure(timing.median * 1e3, "ms");
}

void Row::time_rays(const Work& work, std::size_t rays) {
  result_->timing = measure(work);
  figure(static_cast<double>(rays) / result_->timing->median / 1e6, "Mrays/s");
}

void Row::figure(double value, const std::string& unit) {
  result_->figure = value;
  result_->unit = unit;
}

void Row::answer(const std::string& name, double value) {
  result_->answer.push_back({name, value});
}

void Row::answer(const std::string& name, double value, double listed, double tolerance) {
  answer(name, value);
  if (!scale_.listed()) return;
  const bool right = std::abs(value - listed) <= tolerance;
  expect(right, right ? "as listed" : name + " " + number_text(listed));
}

void Row::expect(bool holds, const std::string& claim) {
  auto& claims = holds ? result_->passed : result_->failed;
  const std::string text = holds ? claim : "expected " + claim;
  if (std::find(claims.begin(), claims.end(), text) == claims.end()) claims.push_back(text);
}

}  // namespace kerf::bench
