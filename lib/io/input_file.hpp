#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace kerf::detail {

/// A file to read, and its name for messages. read_some() and peek() work on a pipe too.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// Throws "FILE: cause".
  [[noreturn]] void fail(const std::string& cause) const;

  [[nodiscard]] std::uint64_t size();
  void seek(std::uint64_t offset);

  /// Reads fewer bytes than asked only at the end of the file.
  std::size_t read_some(char* bytes, std::size_t count);

  /// Reads exactly `count` bytes.
  void read(char* bytes, std::size_t count);

  /// The next byte, or -1 at the end.
  [[nodiscard]] int peek() { return stream_.peek(); }

 private:
  std::string name_;
  std::ifstream stream_;
};

/// The lines of a text file, which may end in LF, CRLF or CR and begin with a byte-order mark.
class LineReader {
 public:
  explicit LineReader(InputFile file);

  /// Sets `line`, which is valid until the next call. Returns false at the end of the file.
  bool next(std::string_view& line);

  /// The number of the last line read, from 1.
  [[nodiscard]] std::uint64_t number() const { return number_; }

  /// Throws "FILE: line N: cause", for the last line read or for another.
  [[noreturn]] void fail(const std::string& cause) const { fail_at(number_, cause); }
  [[noreturn]] void fail_at(std::uint64_t line, const std::string& cause) const;

  [[nodiscard]] const InputFile& file() const { return file_; }

 private:
  bool refill();

  InputFile file_;
  std::string buffer_;
  std::size_t position_ = 0;  // In buffer_, of the next line.
  std::uint64_t offset_ = 0;  // In the file, of the end of buffer_.
  std::uint64_t number_ = 0;
};

}  // namespace kerf::detail
