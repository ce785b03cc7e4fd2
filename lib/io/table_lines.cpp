#include "io/table_lines.hpp"

#include <utility>

#include "io/table_cells.hpp"
#include "io/text.hpp"

namespace kerf::detail {

bool is_empty_row(std::string_view line) {
  return std::all_of(line.begin(), line.end(), [](char c) {
    return is_blank(c) || c == '"' || separators.find(c) != std::string_view::npos;
  });
}

std::optional<std::string_view> comment_text(std::string_view line) {
  line = trim(line);
  if (line.starts_with("\"#")) line.remove_prefix(1);
  if (!line.starts_with('#') && !line.starts_with('%') && !line.starts_with("//")) return {};
  for (const char* error : {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.starts_with(error)) return {};
  }
  return line.substr(std::min(line.find_first_not_of("#%/"), line.size()));
}

std::size_t SplitLine::split(std::string_view line, char separator, std::size_t comment_from) {
  quote_open = !split_cells(line, separator, comment_from, cells);
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

std::size_t SplitLine::count_filled() const {
  return cells.size() - std::count(cells.begin(), cells.end(), std::string_view());
}

bool SplitLine::has_number(std::size_t cell) const {
  return cell < cells.size() && CellNumbers::is_number(cells[cell]);
}

std::size_t SplitLine::end_of_numbers(std::size_t cell) const {
  while (has_number(cell)) ++cell;
  return cell;
}

bool TableLines::next() {
  if (ahead_.empty()) {
    at_end_ = !reader_.next(line_);
    return !at_end_;
  }
  line_ = kept_ = std::move(ahead_.front());
  ahead_.pop_front();
  return true;
}

std::vector<std::string_view> TableLines::rows_ahead() {
  constexpr std::size_t lines_ahead = 32;
  line_ = kept_ = std::string(line_);
  for (std::string_view line; ahead_.size() < lines_ahead && reader_.next(line);) {
    ahead_.emplace_back(line);
  }
  std::vector<std::string_view> rows;
  for (const std::string& line : ahead_) {
    if (!is_empty_row(line) && !comment_text(line)) rows.emplace_back(line);
  }
  return rows;
}

}  // namespace kerf::detail
