#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "kerf/io/output_file.hpp"
#include "kerf/io/table_writer.hpp"
#include "kerf/progress.hpp"
#include "number_text.hpp"

namespace kerf::cli {

/// Writes to standard output, and throws if that fails.
void print(std::string_view text);

/// Writes "kerf: " and a line to standard error.
void report(const std::string& line);

/// Throws a UsageError if writing `output` would replace one of `others`.
void refuse_overwrite(const std::string& output, const std::vector<std::string>& others);

/// Makes the next Ctrl-C cancel `token`. With null, it ends the program at once.
void cancel_on_interrupt(const CancelToken* token);

/// A file, or standard output if `path` is empty or "-". If a signal ends the program, the
/// temporary file goes too.
class Output {
 public:
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  [[nodiscard]] io::OutputFile& file() { return file_; }

 private:
  io::OutputFile file_;
  std::string temporary_;
};

/// `-o FILE`, for a table.
Option table_option(std::string& path);

/// A table that goes where table_option() says. Make it before the work, so that a path that cannot
/// be written is refused at once.
class TableOutput {
 public:
  TableOutput(const std::string& path, std::vector<io::Column> columns);

  /// As io::TableWriter.
  void append(const std::vector<View>& fields);
  void finish();
  [[nodiscard]] std::uint64_t rows() const { return writer_.rows(); }

 private:
  bool to_standard_output_;
  Output output_;
  io::TableWriter writer_;
};

/// A column of the numbers `first` to `first + count - 1`.
std::vector<std::uint64_t> numbered(std::uint64_t first, std::size_t count);

}  // namespace kerf::cli
