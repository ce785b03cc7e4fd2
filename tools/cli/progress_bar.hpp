#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "kerf/context.hpp"

namespace kerf::cli {

/// Shows a context's progress on standard error if that is a terminal, and lets Ctrl-C cancel its
/// long calls. It must outlive them.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  [[nodiscard]] ContextOptions attach(ContextOptions options);

  /// Says that the next call does `count` items from `first` on, of `total` if that is known.
  void next_batch(std::uint64_t first, std::uint64_t count, std::optional<std::uint64_t> total);

  /// Makes way for a line of text.
  static void erase();

  /// Makes way for text on standard output that may stop in the middle of a line.
  static void yield_to_output();

 private:
  using Clock = std::chrono::steady_clock;

  void follow(const Progress& progress);
  void draw(double fraction);

  CancelToken token_;
  std::string operation_ = "working";
  std::uint64_t first_ = 0;
  std::uint64_t count_ = 1;
  std::optional<std::uint64_t> total_ = 1;
  Clock::time_point next_draw_ = Clock::now() + std::chrono::milliseconds(300);
};

}  // namespace kerf::cli
