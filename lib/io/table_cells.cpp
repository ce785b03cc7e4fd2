#include "io/table_cells.hpp"

#include "io/text.hpp"

namespace kerf::detail {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// The quote that closes the one at `open`. A doubled quote is part of the cell.
std::size_t closing_quote(std::string_view line, std::size_t open) {
  std::size_t close = line.find('"', open + 1);
  while (close != none && line.substr(close + 1).starts_with('"'))
    close = line.find('"', close + 2);
  return close;
}

/// Whether `text` is a sign, one to three digits, and then groups of `mark` and three digits.
bool is_grouped(std::string_view text, char mark) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.size() < 5 || text.size() % 4 == 0 || text.starts_with('0')) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text.size() - i) % 4 == 0 ? text[i] != mark : !is_digit(text[i])) return false;
  }
  return true;
}

/// Replaces the minus signs and no-break spaces of spreadsheets and web pages. A space that is left
/// between digits becomes an apostrophe, which is the other mark that only ever groups thousands.
std::string in_ascii(std::string_view cell) {
  std::string text(cell);
  const auto replace = [&text](std::string_view from, const char* to) {
    for (auto i = text.find(from); i != none; i = text.find(from, i))
      text.replace(i, from.size(), to);
  };
  replace("\xE2\x88\x92", "-");
  replace("\xC2\xA0", "\t");
  replace("\xE2\x80\xAF", "\t");
  text = std::string(trim(text));
  if (cell.find('\t') == none) replace("\t", "'");
  return text;
}

}  // namespace

bool split_cells(std::string_view line, char separator, std::size_t comment_from,
                 std::vector<std::string_view>& cells) {
  const auto separates = [separator](char c) {
    return separator == ' ' ? is_blank(c) : c == separator;
  };
  cells.clear();
  for (std::size_t i = 0;; ++i) {
    while (i < line.size() && is_blank(line[i]) && (separator == ' ' || line[i] != separator)) ++i;
    const std::size_t first = i;
    const bool in_quotes = i < line.size() && line[i] == '"';
    if (in_quotes && (i = closing_quote(line, i)) == none) return false;
    const bool may_comment = cells.size() >= comment_from;
    while (i < line.size() && !separates(line[i]) && !(may_comment && line[i] == '#')) ++i;
    const bool commented = i < line.size() && line[i] == '#';
    // "1.#INF" and "#N/A" are failed numbers, not comments.
    const bool failed = commented && i + 1 < line.size() && is_letter(line[i + 1]) &&
                        line[i + 1] != lower(line[i + 1]) && (i == first || line[i - 1] == '.');
    while (failed && i < line.size() && !separates(line[i])) ++i;

    std::string_view cell = trim(line.substr(first, i - first));
    if (in_quotes && cell.ends_with('"')) cell = trim(cell.substr(1, cell.size() - 2));
    if (separator != ' ' || i != first) cells.push_back(cell);
    if (i >= line.size() || (commented && !failed)) return true;
  }
}

void CellNumbers::Evidence::note(std::string_view number, char mark, std::uint64_t at) {
  if (number.size() > 4 && number[number.size() - 4] == mark && is_grouped(number, mark)) {
    if (!doubtful.empty()) return;
    doubtful = number;
    line = at;
  } else if (!is_decimal) {
    is_decimal = number.find(mark) != none;
  }
}

std::optional<double> CellNumbers::parse(std::string_view cell, std::uint64_t line) {
  if (group_mark_ != '\0' && is_grouped(cell, group_mark_)) {
    std::string digits(cell);
    std::erase(digits, group_mark_);
    return parse_real(digits);
  }
  if (const auto number = parse_real(cell)) {
    point_.note(cell, '.', line);
    return number;
  }
  constexpr std::size_t longest_number = 1024;
  if (cell.size() > longest_number) return std::nullopt;
  std::string text = in_ascii(cell);
  const std::size_t last = text.find_last_of(".,");
  const bool has_decimal = last != none && text.find(text[last]) == last;
  const std::size_t whole_end = has_decimal ? last : text.size();
  const std::size_t group = text.find_first_of(".,'");
  if (text.ends_with(',') ||
      (group < whole_end && !is_grouped(text.substr(0, whole_end), text[group]))) {
    return std::nullopt;
  }
  if (group < whole_end) {
    const char mark = text[group];
    if (mark != '\'') {
      group_mark_ = mark;
      (mark == ',' ? point_ : comma_).is_decimal = true;
    }
    std::erase(text, mark);
  }
  const auto number = parse_coordinate(text);
  if (number) {
    point_.note(text, '.', line);
    comma_.note(text, ',', line);
  }
  return number;
}

void CellNumbers::check(const LineReader& lines, char separator, bool at_end) const {
  const auto check_mark = [&](const Evidence& mark, const Evidence& other, bool usual) {
    if (mark.doubtful.empty()) return;
    if (other.is_decimal || (at_end && !usual && !mark.is_decimal)) {
      lines.fail_at(mark.line,
                    excerpt(mark.doubtful) +
                        " is ambiguous: it may have decimals or thousands; save the table "
                        "with commas between columns, decimal points and no grouping");
    }
  };
  // Semicolons separate where the comma is the decimal mark.
  check_mark(comma_, point_, separator == ';');
  check_mark(point_, comma_, separator != ';');
}

}  // namespace kerf::detail
