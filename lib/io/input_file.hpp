#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace kerf::detail {

/// A file to read, and its name for messages. read_some() and peek() work on a pipe too.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// Throws "FILE: cause".
  [[noreturn]] void fail(const std::string& cause) const;

  /// Throws for a format whose library this build does not have.
  [[noreturn]] void fail_left_out(const std::string& format, const std::string& library) const;

  [[nodiscard]] std::uint64_t size();
  void seek(std::uint64_t offset);

  /// Reads fewer bytes than asked only at the end of the file.
  std::size_t read_some(char* bytes, std::size_t count);

  /// Reads exactly `count` bytes.
  void read(char* bytes, std::size_t count);

  /// The whole file.
  std::string read_all();

  /// The next byte, or -1 at the end.
  [[nodiscard]] int peek() { return stream_.peek(); }

 private:
  std::string name_;
  std::ifstream stream_;
};

/// The lines of a text file, which may end in LF, CRLF or CR and begin with a byte-order mark.
/// UTF-16 needs its mark, and becomes UTF-8.
class LineReader {
 public:
  /// A line of more than `longest` bytes is refused.
  explicit LineReader(InputFile file,
                      std::size_t longest = std::numeric_limits<std::size_t>::max());

  /// Sets `line`, which is valid until the next call. Returns false at the end of the file.
  bool next(std::string_view& line);

  /// The number of the last line read, from 1.
  [[nodiscard]] std::uint64_t number() const { return number_; }

  /// Throws "FILE: line N: cause", for the last line read or for another.
  [[noreturn]] void fail(const std::string& cause) const { fail_at(number_, cause); }
  [[noreturn]] void fail_at(std::uint64_t line, const std::string& cause) const;

  /// A word of the last line as a number with a decimal point or comma. Throws if it is none.
  [[nodiscard]] double coordinate(std::string_view word) const;

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] InputFile& file() { return file_; }

 private:
  bool refill();
  void check_length(std::size_t length) const;
  void decode_utf16(std::size_t first);

  InputFile file_;
  std::size_t longest_;
  std::string buffer_;
  std::size_t position_ = 0;  // In buffer_, of the next line.
  std::uint64_t offset_ = 0;  // In the file, of the end of buffer_.
  std::uint64_t number_ = 0;
  std::optional<std::endian> utf16_;
  bool after_return_ = false;  // Whether the last block ended in CR.
};

}  // namespace kerf::detail
