#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"
#include "io/table_schema.hpp"

namespace kerf::detail {

bool is_empty_row(std::string_view line);

/// The text of a comment line. A spreadsheet's error value begins with # too, but is a cell.
std::optional<std::string_view> comment_text(std::string_view line);

/// The cells of one line at a time.
struct SplitLine {
  std::vector<std::string_view> cells;
  bool quote_open = false;

  /// As split_cells(). Returns the count of cells up to the last that is not empty.
  std::size_t split(std::string_view line, char separator, std::size_t comment_from = no_cell);

  [[nodiscard]] std::size_t count_filled() const;
  [[nodiscard]] bool has_number(std::size_t cell) const;

  /// The first cell from `cell` on that is no number.
  [[nodiscard]] std::size_t end_of_numbers(std::size_t cell) const;
};

/// The lines of a text table, with a view of those that come next.
class TableLines {
 public:
  explicit TableLines(InputFile file) : reader_(std::move(file), longest_table_row) {}

  /// Moves to the next line. Returns false at the end of the file.
  bool next();

  [[nodiscard]] bool at_end() const { return at_end_; }

  /// It is valid until the next call of next() or rows_ahead().
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::uint64_t number() const { return reader_.number() - ahead_.size(); }

  /// Those of the next few lines that are neither empty nor comments.
  std::vector<std::string_view> rows_ahead();

  /// Throws "FILE: line N: cause".
  [[noreturn]] void fail(const std::string& cause) const { reader_.fail_at(number(), cause); }

  [[nodiscard]] const LineReader& reader() const { return reader_; }
  [[nodiscard]] const InputFile& file() const { return reader_.file(); }

 private:
  LineReader reader_;
  std::string_view line_;
  std::string kept_;  // The line, where the reader has gone past it.
  std::deque<std::string> ahead_;
  bool at_end_ = false;
};

}  // namespace kerf::detail
