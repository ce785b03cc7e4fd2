#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "runtime/log.hpp"

namespace kerf::detail {

struct TraceEntry;

/// The Chrome trace format, in pieces: the opening, any number of events(), and the closing.
class TraceFormat {
 public:
  static std::string opening(const std::string& device);
  static constexpr std::string_view closing = "\n]}\n";

  /// Names each track before its first entry.
  std::string events(std::span<const TraceEntry> entries);

 private:
  std::uint32_t named_ = 0;  // A bit for each track.
};

/// A trace file that is valid after every append, since an application may never destroy its
/// context. A failure to write it costs only a warning.
class TraceFile {
 public:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  using Handle = std::unique_ptr<std::FILE, Close>;

  /// Creates `path`, unless it is empty. A file that is there, of an earlier run or another
  /// context, moves to the first free name of NAME.1.EXT, NAME.2.EXT and so on.
  TraceFile(const std::filesystem::path& path, const Log& log);

  [[nodiscard]] bool is_open() const { return file_ != nullptr; }

  /// The next append overwrites `closing`.
  void append(std::string text, std::string_view closing);

 private:
  void give_up();

  std::filesystem::path path_;
  const Log& log_;
  Handle file_;
};

}  // namespace kerf::detail
