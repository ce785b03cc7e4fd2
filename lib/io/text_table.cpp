#include "io/text_table.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "io/table_cells.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

bool is_empty_row(std::string_view line) {
  return std::all_of(line.begin(), line.end(), [](char c) {
    return is_blank(c) || c == '"' || separators.find(c) != std::string_view::npos;
  });
}

/// The text of a comment line. A spreadsheet's error value begins with # too, but is a cell.
std::optional<std::string_view> comment_text(std::string_view line) {
  line = trim(line);
  if (line.starts_with("\"#")) line.remove_prefix(1);
  if (!line.starts_with('#') && !line.starts_with('%') && !line.starts_with("//")) return {};
  for (const char* error : {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.starts_with(error)) return {};
  }
  return line.substr(std::min(line.find_first_not_of("#%/"), line.size()));
}

bool is_total_label(std::string_view cell) {
  if (cell.empty() || !is_letter(cell.front())) return false;
  if (cell.ends_with(':')) cell.remove_suffix(1);
  constexpr std::array labels = {"total", "totals", "subtotal", "grand total", "sum", "average"};
  return std::any_of(labels.begin(), labels.end(),
                     [cell](const char* label) { return is_keyword(cell, label); });
}

class TextTable : public RowSource {
 public:
  TextTable(InputFile file, const TableSchema& schema, bool xyz)
      : lines_(std::move(file)), schema_(schema), xyz_(xyz) {
    find_first_row();
    header_.cells.resize(schema_.width_of(header_));
    for (const std::size_t cell : header_.cells) {
      if (cell != no_cell) last_cell_ = std::max(last_cell_, cell);
    }
  }

  io::Rows read(std::size_t most) override {
    std::vector<double> numbers;
    for (std::size_t row = 0; row < most && has_line_; ++row) {
      read_row(numbers);
      if (has_unnamed_extras_) note_numbering(std::span(numbers).last(header_.cells.size()));
      ++rows_;
      next_row();
    }
    numbers_.check(lines_, header_.separator, !has_line_);
    if (!has_line_) check_whole_file();
    return {std::move(numbers), header_.cells.size()};
  }

 private:
  /// Splits a line, and returns the count of cells up to the last that is not empty.
  std::size_t split(std::string_view line, char separator, std::size_t comment_from = no_cell) {
    quote_open_ = !split_cells(line, separator, comment_from, cells_);
    std::size_t count = cells_.size();
    while (count > 0 && cells_[count - 1].empty()) --count;
    return count;
  }

  [[nodiscard]] std::size_t count_numbers() const {
    return std::count_if(cells_.begin(), cells_.end(), CellNumbers::is_number);
  }

  [[nodiscard]] std::size_t count_filled() const {
    return cells_.size() - std::count(cells_.begin(), cells_.end(), std::string_view());
  }

  /// The separator that makes the line all numbers, or else the one that makes it look most like a
  /// row, damaged or not. None for a title.
  std::optional<char> row_separator() {
    std::optional<char> best;
    std::size_t most = 0;
    for (const char separator : separators) {
      split(line_, separator, 0);
      const std::size_t numbers = count_numbers();
      const std::size_t filled = count_filled();
      if (numbers == filled && (numbers > 1 || (numbers == 1 && separator == ' ')))
        return separator;
      const bool leads = separator != ' ' && numbers > 0 && CellNumbers::is_number(cells_[0]);
      if (numbers > most && filled > 1 && (leads || 2 * numbers > filled)) {
        best = separator;
        most = numbers;
      }
    }
    return best;
  }

  void find_first_row() {
    TableHeader commented;
    std::string title;
    std::uint64_t title_line = 0;
    while ((has_line_ = lines_.next(line_))) {
      if (is_empty_row(line_)) continue;
      if (!announced_ && header_.cells.empty() && (announced_ = parse_whole(trim(line_)))) {
        continue;
      }
      const auto comment = comment_text(line_);
      if (comment && !header_.cells.empty()) check_comment();
      TableHeader header = match_header(comment.value_or(line_), schema_);
      if (comment) {
        if (!header.cells.empty()) commented = std::move(header);
      } else if (!header.cells.empty()) {
        header_ = std::move(header);
        header_text_ = line_;
      } else if (!header_.cells.empty()) {
        if (is_row_under_header()) break;
      } else if (!commented.cells.empty() && adopt(commented)) {
        break;
      } else if (const auto separator = row_separator()) {
        start_without_header(*separator, title, title_line);
        return;
      } else {
        title = line_;
        title_line = lines_.number();
      }
    }
    if (!header_.twice.empty()) {
      lines_.file().fail("the header names column " + std::string(header_.twice) + " twice");
    }
    if (!header_.cells.empty()) return;
    if (title_line != 0) {
      lines_.fail_at(title_line, excerpt(title) + " is no row of numbers, and no header names " +
                                     "the columns; " + std::string(schema_.description));
    }
    header_.cells = commented.cells;
    header_.cells.resize(schema_.columns.size(), no_cell);
  }

  /// Takes a header if the line has as many cells, with any separator, and a number under it.
  bool adopt(const TableHeader& header) {
    for (const char separator : header.separator + std::string(separators)) {
      if (split(line_, separator, header.cell_count - 1) == header.cell_count &&
          CellNumbers::is_number(cells_[header.cells[0]])) {
        header_ = header;
        header_.separator = separator;
        return true;
      }
    }
    return false;
  }

  bool is_row_under_header() {
    if (adopt(header_)) return true;
    split(line_, header_.separator);
    return !std::all_of(cells_.begin(), cells_.end(), is_unit_or_rule);
  }

  void start_without_header(char separator, const std::string& title, std::uint64_t title_line) {
    split(title, separator);
    const std::size_t title_cells = count_filled();
    const std::size_t end = split(line_, separator, 0);
    while (cells_[indent_].empty()) ++indent_;
    const std::size_t width = end - indent_;
    // Columns that are named otherwise may be in any order.
    if (title_line != 0 && title_cells == width && width > 1) {
      lines_.fail_at(title_line, excerpt(title) + " does not name the columns; " +
                                     std::string(schema_.description) +
                                     " (if it is a title, put # before it)");
    }
    has_unnamed_extras_ = xyz_ && width > schema_.columns.size();
    if (!schema_.allows(width) && !has_unnamed_extras_) {
      lines_.fail(std::to_string(width) + " columns and no header that names them; " +
                  std::string(schema_.description));
    }
    header_ = {std::vector(schema_.columns.size(), no_cell), end, separator};
    for (std::size_t i = 0; i < std::min(width, header_.cells.size()); ++i) {
      header_.cells[i] = indent_ + i;
    }
  }

  /// Gathers the signs that the first column holds point numbers, and the next three x, y and z.
  void note_numbering(std::span<const double> row) {
    const auto is_fraction = [](double number) { return number > std::floor(number); };
    counts_rows_ = counts_rows_ && (rows_ == 0 || row[0] == previous_first_ + 1);
    rises_whole_ = rises_whole_ && !is_fraction(row[0]) && (rows_ == 0 || row[0] > previous_first_);
    previous_first_ = row[0];
    if (!rises_whole_ || has_fractions_) return;
    has_fractions_ = std::any_of(row.begin(), row.end(), is_fraction) ||
                     (last_cell_ + 1 < cells_.size() &&
                      is_fraction(parse_coordinate(cells_[last_cell_ + 1]).value_or(0)));
  }

  void check_whole_file() const {
    if (announced_ && *announced_ != rows_) {
      lines_.file().fail("it announces " + std::to_string(*announced_) + " rows, but has " +
                         std::to_string(rows_));
    }
    const bool numbered =
        (counts_rows_ && rows_ > 2) || (rises_whole_ && has_fractions_ && rows_ > 1);
    if (has_unnamed_extras_ && numbered) {
      lines_.file().fail(
          "the first column is ambiguous: it may be x or number the rows; add a header that names "
          "the columns");
    }
  }

  /// Where the first column is a label, "#7" could begin a row as well as a comment.
  void check_comment() {
    const auto& cells = header_.cells;
    if (indent_ != 0 || std::find(cells.begin(), cells.end(), 0) != cells.end()) return;
    if (split(line_, header_.separator) == header_.cell_count &&
        CellNumbers::is_number(cells_[cells[0]])) {
      lines_.fail(excerpt(line_) + " is ambiguous: it may be a row or a comment; remove the line " +
                  "or its first character");
    }
  }

  /// A header or a count comes again where files were joined.
  void next_row() {
    while ((has_line_ = lines_.next(line_))) {
      if (is_empty_row(line_) || line_ == header_text_) continue;
      if (const auto more = announced_ == rows_ ? parse_whole(trim(line_)) : std::nullopt) {
        announced_ = rows_ + *more;
        continue;
      }
      if (!comment_text(line_)) return;
      check_comment();
    }
  }

  /// Splits the row, which a quoted cell may continue on further lines.
  std::size_t split_row() {
    constexpr std::size_t longest_row = 65536;
    const std::uint64_t first_line = lines_.number();
    std::size_t count = split(line_, header_.separator, last_cell_);
    if (quote_open_) joined_ = line_;
    while (quote_open_) {
      if (joined_.size() > longest_row || !lines_.next(line_)) {
        lines_.fail_at(first_line, "a quote is not closed");
      }
      count = split((joined_ += ' ').append(line_), header_.separator, last_cell_);
    }
    return count;
  }

  void read_row(std::vector<double>& numbers) {
    const std::size_t count = split_row();
    // Between spaces, a missing cell would shift the others.
    const bool too_few =
        header_.separator == ' ' ? count < header_.cell_count : cells_.size() <= last_cell_;
    if (too_few || count > header_.cell_count) {
      lines_.fail("expected " + std::to_string(header_.cell_count) + " columns, but found " +
                  std::to_string(count) + " in " + excerpt(line_));
    }
    for (std::size_t i = 0; i < indent_; ++i) {
      if (!cells_[i].empty()) lines_.fail(excerpt(cells_[i]) + " is in a column that began empty");
    }
    if (const auto label = std::find_if(cells_.begin(), cells_.end(), is_total_label);
        label != cells_.end()) {
      lines_.fail(excerpt(*label) + " seems to mark a row of totals; remove the row or that word");
    }
    for (std::size_t i = 0; i < header_.cells.size(); ++i) {
      const TableColumn& column = schema_.columns[i];
      const std::string_view cell = header_.cells[i] == no_cell ? "" : cells_[header_.cells[i]];
      const auto number = cell.empty() && column.has_default
                              ? column.default_value
                              : numbers_.parse(cell, lines_.number());
      if (!number) {
        lines_.fail("expected a number for " + std::string(column.name) + ", but " +
                    (cell.empty() ? "the cell is empty" : "found " + excerpt(cell)));
      }
      numbers.push_back(*number);
    }
  }

  LineReader lines_;
  TableSchema schema_;
  TableHeader header_;
  std::string header_text_;
  std::size_t indent_ = 0;     // Empty cells before the first column, where there is no header.
  std::size_t last_cell_ = 0;  // The last that is used.
  CellNumbers numbers_;

  bool xyz_;
  std::optional<std::uint64_t> announced_;  // By lines that hold only a count.
  bool has_unnamed_extras_ = false;
  bool counts_rows_ = true;     // Whether the first column has risen by 1 in each row.
  bool rises_whole_ = true;     // Whether it has been whole, and has risen in each row.
  bool has_fractions_ = false;  // In the three columns after it.
  double previous_first_ = 0;
  std::uint64_t rows_ = 0;

  std::string_view line_;  // The next row, if has_line_.
  bool has_line_ = false;
  std::string joined_;
  std::vector<std::string_view> cells_;
  bool quote_open_ = false;
};

}  // namespace

std::unique_ptr<RowSource> open_text_table(InputFile file, const TableSchema& schema, bool xyz) {
  return std::make_unique<TextTable>(std::move(file), schema, xyz);
}

}  // namespace kerf::detail
