#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>

#include "kerf/detail/lifetime.hpp"
#include "kerf/io/export.hpp"

namespace kerf::io {

/// A file that appears whole or not at all. Bytes go to a temporary file beside it, which commit()
/// renames; until then, an earlier file of that name is intact. Every failed write throws.
class KERF_IO_API OutputFile {
 public:
  /// A symbolic link is followed, and a device or a pipe is written directly.
  explicit OutputFile(const std::filesystem::path& path);

  /// Writes directly to a stream that outlives this object. Errors call it `name`.
  OutputFile(std::ostream& stream, const std::string& name);

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Removes the temporary file, if commit() has not succeeded.
  ~OutputFile();

  void write(std::string_view bytes);

  /// Replaces the first bytes, for a header whose contents are known only at the end.
  void rewrite_start(std::string_view bytes);

  void commit();

  /// For a signal handler to remove. Empty if the bytes are written directly.
  [[nodiscard]] const std::filesystem::path& temporary_path() const noexcept KERF_LIFETIME_BOUND;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace kerf::io
