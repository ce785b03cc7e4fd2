#include "io/text_headerless.hpp"

#include <array>

#include "io/table_cells.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

/// Whether a cell is a name, a date or a time, and not a number that is damaged or missing.
bool is_row_label(std::string_view cell) {
  if (cell.empty() || CellNumbers::is_number(cell)) return false;
  if (is_digit(cell[0])) {
    return cell.find_first_of(".,") == std::string_view::npos ||
           cell.find_first_of(":/_") != std::string_view::npos;
  }
  constexpr std::array missing = {"n/a", "na", "null", "none"};
  return (is_letter(cell[0]) || static_cast<unsigned char>(cell[0]) > 127) &&
         std::none_of(missing.begin(), missing.end(),
                      [cell](const char* word) { return is_keyword(cell, word); });
}

std::size_t end_of_labels(const SplitLine& row, std::size_t cell) {
  while (cell < row.cells.size() && is_row_label(row.cells[cell])) ++cell;
  return cell;
}

/// The separator that makes a line all numbers, or else the one that makes it mostly numbers.
std::optional<char> separator_of_numbers(std::string_view line) {
  SplitLine row;
  std::optional<char> best;
  std::size_t most = 0;
  for (const char separator : separators) {
    row.split(line, separator, 0);
    const std::size_t numbers =
        std::count_if(row.cells.begin(), row.cells.end(), CellNumbers::is_number);
    const std::size_t filled = row.count_filled();
    if (numbers == filled && (numbers > 1 || (numbers == 1 && separator == ' '))) return separator;
    const bool leads = separator != ' ' && row.has_number(0);
    if (numbers > most && filled > 1 && (leads || 2 * numbers > filled)) {
      best = separator;
      most = numbers;
    }
  }
  return best;
}

/// A line with more words than numbers is a row if the next has words and numbers in like places.
bool is_wordy_row(TableLines& lines, char separator) {
  SplitLine row;
  row.split(lines.line(), separator);
  const std::size_t first = end_of_labels(row, 0);
  const std::size_t end = row.end_of_numbers(first);
  if (end - first < 3) return false;
  // Whole numbers among the words of a sentence may be a date.
  const auto is_whole = [](std::string_view cell) { return parse_whole(cell).has_value(); };
  if (separator == ' ' && std::all_of(&row.cells[first], row.cells.data() + end, is_whole))
    return false;
  const std::vector<std::string_view> ahead = lines.rows_ahead();
  if (ahead.empty()) return false;
  const std::size_t count = row.split(ahead[0], separator);
  return end_of_labels(row, 0) == first && row.end_of_numbers(first) == end && count > end - first;
}

bool has_numbers_in(std::string_view line, char separator, const std::vector<std::size_t>& cells) {
  SplitLine row;
  row.split(line, separator);
  return !cells.empty() && std::all_of(cells.begin(), cells.end(), [&row](std::size_t cell) {
    return cell == no_cell || row.has_number(cell);
  });
}

/// The names of a header that only counts the columns, after an empty one for the rows' index.
bool is_counting_header(const SplitLine& line, std::size_t count) {
  const std::size_t index = count != 0 && line.cells[0].empty() ? 1 : 0;
  return only_count_columns(Names(line.cells).subspan(index, count - index));
}

/// pandas writes 0,1,2 above columns that have no names. That is a point too, but pandas writes a
/// decimal mark in every number below it, or else an index under an empty name.
bool is_header_of_pandas(TableLines& lines, char separator, TextLayout& layout) {
  SplitLine row;
  const std::size_t count = row.split(lines.line(), separator);
  if (!is_counting_header(row, count) || row.cells[row.cells[0].empty() ? 1 : 0] != "0")
    return false;
  const bool has_index = row.cells[0].empty();
  std::size_t decimals = 0;
  bool all_decimals = true;
  for (const std::string_view line : lines.rows_ahead()) {
    if (row.split(line, separator) == 0) continue;
    if (has_index && !row.cells[0].empty()) return true;
    for (const std::string_view cell : row.cells) {
      if (cell.empty()) continue;
      all_decimals = all_decimals && cell.find_first_of(".,eEnN") != std::string_view::npos;
      ++decimals;
    }
  }
  constexpr std::size_t enough = 6;
  const bool is_header = all_decimals && decimals >= enough;
  layout.remarks.push_back("line " + std::to_string(lines.number()) + ": " + excerpt(lines.line()) +
                           (is_header
                                ? " is skipped as a header; if it is a row, write its 0 as 0.0"
                                : " is read as a row; if it is a header, put # before it"));
  return is_header;
}

/// The first row, and the title that may be its header.
class FirstRow {
 public:
  FirstRow(const TableLines& lines, char separator, const EarlierLine& title,
           const TableSchema& schema, TextLayout& layout)
      : lines_(lines), separator_(separator), title_(title), schema_(schema), layout_(layout) {
    const std::string bare_title = without_brackets(title.text, separator);
    title_count_ = names_.split(bare_title, separator);
    title_filled_ = names_.count_filled();
    title_counts_ = is_counting_header(names_, title_count_);
    title_cells_.assign(names_.cells.begin(), names_.cells.end());
    title_cells_.resize(title_count_);
    names_.split(title.text, separator);

    // A # in a label starts no comment.
    row_.split(lines.line(), separator);
    end_ = row_.split(lines.line(), separator, end_of_labels(row_, 0));
  }

  void take_chosen_columns() {
    const std::vector<std::size_t> cells = chosen_cells(schema_);
    std::size_t last = 0;
    for (const std::size_t cell : cells) last = cell == no_cell ? last : std::max(last, cell);
    end_ = row_.split(lines_.line(), separator_, last);
    const bool named = separator_ == ' ' ? title_count_ == end_ : title_count_ >= end_;
    std::vector<std::string_view> names;
    if (named && !title_counts_) names.assign(title_cells_.begin(), title_cells_.end());
    const std::size_t width = named ? title_count_ : end_;
    layout_.header =
        find_chosen_columns(names, std::max(width, row_.cells.size()), schema_, lines_.file());
    layout_.header.cell_count = std::max(width, last + 1);
    layout_.header.separator = separator_;
    layout_.tail = row_.end_of_numbers(last + 1);
    if (named) layout_.header_text = title_.text;
    if (title_.number != 0) remark_on_title();
  }

  void guess_columns(bool xyz) {
    std::size_t& indent = layout_.indent;
    while (indent < end_ && row_.cells[indent].empty()) ++indent;
    const bool counted = title_counts_ && title_count_ == end_;
    const bool indexed = counted && title_cells_[0].empty() && indent == 0;
    const std::size_t first = indexed ? 1 : first_number();
    const std::size_t numbers = row_.end_of_numbers(first) - first;
    const std::size_t width = end_ - first;
    const bool plain = schema_.allows(width);
    const std::size_t taken = plain ? width : taken_of(numbers, width, xyz);
    const bool has_more = first != indent || !plain;
    if (!counted) check_title(has_more && !(xyz && first == indent));
    if (taken == 0) {
      lines_.fail(std::to_string(end_ - indent) + " columns and no header that names them; " +
                  std::string(schema_.description) + "; " + name_columns_hint());
    }

    layout_.guessed = true;
    if (!indexed && first != indent) {
      layout_.labels.assign(row_.cells.data(), row_.cells.data() + first);
    }
    layout_.header = {std::vector(schema_.columns.size(), no_cell), end_, separator_};
    for (std::size_t i = 0; i < taken; ++i) layout_.header.cells[i] = first + i;
    if (numbers >= taken && numbers < width) layout_.tail = first + numbers;
    // Between spaces, a label such as "Point 7" ends in a number.
    if (taken == 3 && (!plain || (separator_ == ' ' && !layout_.labels.empty()))) {
      layout_.numbering.emplace(xyz || numbers == 3 ? Numbering::Doubt::on_signs
                                                    : Numbering::doubt_for(numbers));
    }
    if (counted) layout_.header_text = title_.text;
    if (has_more && !counted && title_.number != 0) remark_on_title();
    remark_on_ignored(layout_.header, indexed ? 1 : indent, layout_.remarks);
  }

 private:
  /// The cell after the labels, if enough numbers begin there.
  [[nodiscard]] std::size_t first_number() const {
    const std::size_t first = end_of_labels(row_, layout_.indent);
    return row_.end_of_numbers(first) - first >= schema_.required ? first : layout_.indent;
  }

  /// How many columns to read of a row that is wider than the schema, or 0 if that is unclear.
  [[nodiscard]] std::size_t taken_of(std::size_t numbers, std::size_t width, bool xyz) const {
    if (!schema_.is_of_points()) return schema_.allows(numbers) ? numbers : 0;
    return width > 3 && (xyz || (numbers >= 3 && numbers <= most_scan_columns)) ? 3 : 0;
  }

  /// Columns that are named otherwise may be in any order. Where a row `has_more` than its numbers,
  /// the header may have a name more or less than the row has cells.
  void check_title(bool has_more) const {
    const std::size_t width = end_ - layout_.indent;
    const bool near = title_filled_ == width || (separator_ != ' ' && title_filled_ + 1 >= width);
    if (title_.number == 0 || width < 2 ||
        !(names_.count_filled() == width || (has_more && near))) {
      return;
    }
    lines_.reader().fail_at(title_.number, excerpt(title_.text) + " does not name the columns; " +
                                               std::string(schema_.description) + "; " +
                                               choose_columns_hint +
                                               " (if it is a title, put # before it)");
  }

  /// Where rows hold words too, a title is harder to tell from a damaged row.
  void remark_on_title() {
    layout_.remarks.push_back("the rows begin at line " + std::to_string(lines_.number()) +
                              ", below " + excerpt(title_.text));
  }

  const TableLines& lines_;
  char separator_;
  const EarlierLine& title_;
  const TableSchema& schema_;
  TextLayout& layout_;

  SplitLine row_;
  std::size_t end_ = 0;  // Of the row's cells that are not empty.

  SplitLine names_;                       // The title as it is written.
  std::vector<std::string> title_cells_;  // The title without remarks in brackets.
  std::size_t title_count_ = 0;
  std::size_t title_filled_ = 0;
  bool title_counts_ = false;  // Whether it only counts the columns.
};

}  // namespace

std::optional<char> row_separator(TableLines& lines, const TableSchema& schema) {
  const std::optional<char> best = separator_of_numbers(lines.line());
  if (best) return best;
  const std::vector<std::size_t> chosen =
      schema.chosen.empty() ? std::vector<std::size_t>() : chosen_cells(schema);
  for (const char separator : separators) {
    if (has_numbers_in(lines.line(), separator, chosen) || is_wordy_row(lines, separator)) {
      return separator;
    }
  }
  return std::nullopt;
}

void lay_out_by_first_row(TableLines& lines, char separator, const EarlierLine& title,
                          const TableSchema& schema, bool xyz, TextLayout& layout) {
  EarlierLine above = title;
  if (is_header_of_pandas(lines, separator, layout)) {
    above = {std::string(lines.line()), lines.number()};
    lines.next();
    while (is_empty_row(lines.line()) || comment_text(lines.line())) lines.next();
  }
  FirstRow row(lines, separator, above, schema, layout);
  if (schema.chosen.empty()) {
    row.guess_columns(xyz);
  } else {
    row.take_chosen_columns();
  }
}

}  // namespace kerf::detail
