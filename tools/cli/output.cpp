#include "output.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <utility>

#include "kerf/error.hpp"
#include "progress_bar.hpp"
#include "runtime/path_text.hpp"

namespace kerf::cli {
namespace {

/// The temporary files in use. A signal handler can reach nothing but static storage.
std::array<std::atomic<const char*>, 4>& temporaries() {
  static constinit std::array<std::atomic<const char*>, 4> paths{};
  return paths;
}

/// Puts `to` in the first place that holds `from`.
void swap_temporary(const char* from, const char* to) {
  for (auto& place : temporaries()) {
    const char* expected = from;
    if (place.compare_exchange_strong(expected, to)) return;
  }
}

std::atomic<const CancelToken*>& interruptible() {
  static constinit std::atomic<const CancelToken*> token{};
  return token;
}

void cancel_or_end(int signal) {
  if (const CancelToken* token = signal == SIGINT ? interruptible().exchange(nullptr) : nullptr) {
    token->cancel();
    return;
  }
  for (const auto& place : temporaries()) {
    if (const char* path = place.load()) std::remove(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_unless_ignored(int signal) {
  if (std::signal(signal, cancel_or_end) == SIG_IGN) std::signal(signal, SIG_IGN);
}

bool is_standard_output(const std::string& path) { return path.empty() || path == "-"; }

io::OutputFile open_output(const std::string& path) {
  if (is_standard_output(path)) return {std::cout, "standard output"};
  return io::OutputFile(detail::path_from_text(path));
}

}  // namespace

void cancel_on_interrupt(const CancelToken* token) {
  interruptible() = token;
  if (token != nullptr) handle_unless_ignored(SIGINT);
}

void print(std::string_view text) {
  ProgressBar::yield_to_output();
  io::OutputFile file = open_output({});
  file.write(text);
  file.commit();
}

void report(const std::string& line) {
  ProgressBar::erase();
  std::cerr << "kerf: " + line + '\n';
}

void refuse_overwrite(const std::string& output, const std::vector<std::string>& others) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (is_standard_output(output) || fs::is_other(detail::path_from_text(output), error)) return;
  const auto resolved = [&error](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(detail::path_from_text(path), error), error);
  };
  const fs::path target = resolved(output);
  for (const std::string& other : others) {
    if (!other.empty() && !target.empty() && resolved(other) == target) {
      throw UsageError(output + " is named twice, and writing it would lose its contents");
    }
  }
}

Output::Output(const std::string& path)
    : file_(open_output(path)), temporary_(detail::path_text(file_.temporary_path())) {
  if (temporary_.empty()) return;
  swap_temporary(nullptr, temporary_.c_str());
  for (const int signal : {SIGINT, SIGTERM}) handle_unless_ignored(signal);
#ifndef _WIN32
  for (const int signal : {SIGHUP, SIGPIPE}) handle_unless_ignored(signal);
#endif
}

Output::~Output() {
  // The file goes first, since closing it takes time in which a signal may come.
  if (!temporary_.empty()) std::remove(temporary_.c_str());
  swap_temporary(temporary_.c_str(), nullptr);
}

Option table_option(std::string& path) {
  return {"-o,--output", "FILE", "Write FILE.csv or FILE.npy in place of standard output",
          [&path](const std::string& text) {
            set_text(path)(text);
            try {
              io::table_format(detail::path_from_text(path));
            } catch (const Error& error) {
              throw UsageError(error.what());
            }
          }};
}

TableOutput::TableOutput(const std::string& path, std::vector<io::Column> columns)
    : to_standard_output_(is_standard_output(path)),
      output_(path),
      writer_(output_.file(), io::table_format(detail::path_from_text(path)), std::move(columns)) {}

void TableOutput::append(const std::vector<View>& fields) {
  if (to_standard_output_) ProgressBar::yield_to_output();
  writer_.append(fields);
}

void TableOutput::finish() {
  if (to_standard_output_) ProgressBar::yield_to_output();
  writer_.finish();
}

std::vector<std::uint64_t> numbered(std::uint64_t first, std::size_t count) {
  std::vector<std::uint64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace kerf::cli
