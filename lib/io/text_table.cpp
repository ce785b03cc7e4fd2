#include "io/text_table.hpp"

#include <array>
#include <utility>

#include "io/table_cells.hpp"
#include "io/text.hpp"
#include "io/text_layout.hpp"

namespace kerf::detail {
namespace {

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
      : lines_(std::move(file)),
        columns_(schema.columns),
        layout_(find_text_layout(lines_, schema, xyz)),
        header_(layout_.header) {
    remarks = std::move(layout_.remarks);
    header_.cells.resize(schema.width_of(header_));
    for (const std::size_t cell : header_.cells) {
      if (cell != no_cell) last_cell_ = std::max(last_cell_, cell);
    }
  }

  io::Rows read(std::size_t most) override {
    std::vector<double> numbers;
    for (std::size_t row = 0; row < most && !lines_.at_end(); ++row) {
      check_cells(split_row());
      read_numbers(numbers);
      if (layout_.numbering && layout_.numbering->is_open()) {
        note_numbering(std::span(numbers).last<3>());
      }
      ++rows_;
      next_row();
    }
    numbers_.check(lines_.reader(), header_.separator, lines_.at_end());
    if (lines_.at_end()) check_whole_file();
    return {std::move(numbers), header_.cells.size()};
  }

 private:
  void note_numbering(std::span<const double, 3> point) {
    const bool has_fourth = last_cell_ + 1 < row_.cells.size();
    const double fourth = has_fourth ? parse_coordinate(row_.cells[last_cell_ + 1]).value_or(0) : 0;
    layout_.numbering->note(std::array{point[0], point[1], point[2], fourth});
  }

  void check_whole_file() const {
    if (layout_.announced && *layout_.announced != rows_) {
      lines_.file().fail("it announces " + std::to_string(*layout_.announced) + " rows, but has " +
                         std::to_string(rows_));
    }
    if (layout_.numbering) {
      layout_.numbering->check(lines_.file(), header_.cells[0], add_header_hint);
    }
  }

  /// A header or a count comes again where files were joined.
  void next_row() {
    while (lines_.next()) {
      const std::string_view line = lines_.line();
      if (is_empty_row(line) || line == layout_.header_text) continue;
      if (const auto more = layout_.announced == rows_ ? parse_whole(trim(line)) : std::nullopt) {
        layout_.announced = rows_ + *more;
        continue;
      }
      if (!comment_text(line)) return;
      if (layout_.may_be_row(line)) lines_.fail(comment_may_be_row(line));
    }
  }

  /// Splits the row, which a quoted cell may continue on further lines.
  std::size_t split_row() {
    constexpr std::size_t longest_row = 65536;
    constexpr std::size_t most_lines = 1000;
    const std::uint64_t first_line = lines_.number();
    std::size_t count = row_.split(lines_.line(), header_.separator, last_cell_);
    if (row_.quote_open) joined_ = lines_.line();
    while (row_.quote_open) {
      if (joined_.size() > longest_row || lines_.number() - first_line >= most_lines ||
          !lines_.next()) {
        lines_.reader().fail_at(first_line, "a quote is not closed");
      }
      count = row_.split((joined_ += ' ').append(lines_.line()), header_.separator, last_cell_);
    }
    return count;
  }

  /// Refuses the row. If the columns were only guessed, the guess may be what is wrong.
  [[noreturn]] void refuse_row(const std::string& cause) const {
    lines_.fail(layout_.guessed ? cause + "; if the row is right, " + name_columns_hint() : cause);
  }

  [[nodiscard]] bool numbers_end_at_tail() const {
    return row_.has_number(layout_.tail - 1) && !row_.has_number(layout_.tail);
  }

  void check_cells(std::size_t count) const {
    const std::vector<std::string_view>& cells = row_.cells;
    // Between spaces, a missing cell would shift the others.
    const bool too_few =
        header_.separator == ' ' ? count < header_.cell_count : cells.size() <= last_cell_;
    if ((too_few || count > header_.cell_count) && !numbers_end_at_tail()) {
      refuse_row("expected " + std::to_string(header_.cell_count) + " columns, but found " +
                 std::to_string(count) + " in " + excerpt(lines_.line()));
    }
    for (std::size_t i = 0; i < layout_.indent; ++i) {
      if (!cells[i].empty()) refuse_row(excerpt(cells[i]) + " is in a column that began empty");
    }
    // Point numbers may stand among labels, unless they could be the x before a y and a z.
    for (std::size_t i = layout_.indent; i < layout_.labels.size(); ++i) {
      if (row_.has_number(i) && (header_.cells.size() == 2 || !parse_whole(cells[i]))) {
        refuse_row(excerpt(cells[i]) + " is in a column that began with the label " +
                   excerpt(layout_.labels[i]));
      }
    }
    if (const auto label = std::find_if(cells.begin(), cells.end(), is_total_label);
        label != cells.end()) {
      lines_.fail(excerpt(*label) + " seems to mark a row of totals; remove the row or that word");
    }
  }

  void read_numbers(std::vector<double>& numbers) {
    for (std::size_t i = 0; i < header_.cells.size(); ++i) {
      const TableColumn& column = columns_[i];
      const std::string_view cell = header_.cells[i] == no_cell ? "" : row_.cells[header_.cells[i]];
      const auto number = cell.empty() && column.has_default
                              ? column.default_value
                              : numbers_.parse(cell, lines_.number());
      if (!number) {
        refuse_row("expected a number for " + std::string(column.name) + ", but " +
                   (cell.empty() ? "the cell is empty" : "found " + excerpt(cell)));
      }
      numbers.push_back(*number);
    }
  }

  TableLines lines_;
  std::span<const TableColumn> columns_;
  TextLayout layout_;
  TableHeader& header_;        // That of the layout.
  std::size_t last_cell_ = 0;  // The last that is used.
  CellNumbers numbers_;
  std::uint64_t rows_ = 0;
  SplitLine row_;
  std::string joined_;
};

}  // namespace

std::unique_ptr<RowSource> open_text_table(InputFile file, const TableSchema& schema, bool xyz) {
  return std::make_unique<TextTable>(std::move(file), schema, xyz);
}

}  // namespace kerf::detail
