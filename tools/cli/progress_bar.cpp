#include "progress_bar.hpp"

#include <csignal>
#include <iostream>
#include <utility>

#include "console.hpp"
#include "output.hpp"

namespace kerf::cli {
namespace {

/// The program has one standard error.
struct Terminal {
  bool available = is_terminal(2);
  std::size_t drawn = 0;  ///< Characters on the current line.
};

Terminal& terminal() {
  static Terminal state;
  return state;
}

}  // namespace

ProgressBar::~ProgressBar() {
  cancel_on_interrupt(nullptr);
  erase();
}

ContextOptions ProgressBar::attach(ContextOptions options) {
  options.cancel = token_;
  options.progress = [this](const Progress& progress) { follow(progress); };
  options.log = [](LogLevel level, std::string_view message) {
    const char* const lesser = level == LogLevel::info ? "info: " : "debug: ";
    report((level == LogLevel::warning ? "warning: " : lesser) + std::string(message));
  };
  return options;
}

void ProgressBar::next_batch(std::uint64_t first, std::uint64_t count,
                             std::optional<std::uint64_t> total) {
  first_ = first;
  count_ = count;
  total_ = total;
  if (first != 0) draw(0);
}

// Outside a long call nothing would look at the token soon, so Ctrl-C then ends the program itself.
void ProgressBar::follow(const Progress& progress) {
  const bool running = progress.fraction < 1;
  cancel_on_interrupt(running && !token_.cancelled() ? &token_ : nullptr);
  if (!running && token_.cancelled()) std::raise(SIGINT);
  operation_ = progress.operation;
  draw(progress.fraction);
}

void ProgressBar::draw(double fraction) {
  constexpr std::size_t width = 30;
  if (!terminal().available || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + std::chrono::milliseconds(100);
  if (total_.value_or(0) != 0) {
    fraction = (static_cast<double>(first_) + fraction * static_cast<double>(count_)) /
               static_cast<double>(*total_);
  }
  std::string bar(static_cast<std::size_t>(fraction * width), '#');
  bar.resize(width, '.');
  std::string line =
      '[' + bar + "] " + std::to_string(static_cast<int>(100 * fraction)) + "% " + operation_;
  if (!total_) line += ", after " + counted(first_, "item");
  line.resize(std::max(line.size(), terminal().drawn), ' ');
  terminal().drawn = line.size();
  std::cerr << '\r' + line;
}

void ProgressBar::erase() {
  if (const std::size_t drawn = std::exchange(terminal().drawn, 0); drawn != 0) {
    std::cerr << '\r' + std::string(drawn, ' ') + '\r';
  }
}

void ProgressBar::yield_to_output() {
  if (!terminal().available || !is_terminal(1)) return;
  erase();
  terminal().available = false;
}

}  // namespace kerf::cli
