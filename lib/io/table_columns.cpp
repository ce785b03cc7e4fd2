#include "io/table_columns.hpp"

#include <algorithm>
#include <cmath>

#include "io/text.hpp"
#include "kerf/error.hpp"

namespace kerf::detail {
namespace {

/// The rows in which point numbers are told from the repeating coordinates of a grid.
constexpr std::uint64_t numbering_sample = 65536;

bool is_chosen_by_number(const TableSchema& schema) {
  return std::all_of(schema.chosen.begin(), schema.chosen.end(),
                     [](const std::string& entry) { return parse_whole(entry).has_value(); });
}

/// The first few items, between commas.
std::string short_list(const std::vector<std::string>& items) {
  constexpr std::size_t most = 12;
  std::string list;
  for (std::size_t i = 0; i < std::min(most, items.size()); ++i) {
    list += (i == 0 ? "" : ", ") + one_line(items[i], 40);
  }
  return items.size() > most ? list + " and " + std::to_string(items.size() - most) + " more"
                             : list;
}

std::string columns_are(Names names) {
  return "the columns are " + short_list({names.begin(), names.end()});
}

/// The cells that have a name as it is typed, or failing that in another case or with a unit.
std::vector<std::size_t> cells_named(Names names, const std::string& name) {
  std::vector<std::size_t> cells;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) cells.push_back(i);
  }
  const std::string plain = plain_name(without_brackets(name, ' '));
  if (!cells.empty() || plain.empty()) return cells;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (plain_name(without_brackets(names[i], ' ')) == plain) cells.push_back(i);
  }
  return cells;
}

/// New names for named columns must cover them all, and move none of the file's own.
bool may_rename(Names names, const TableSchema& schema) {
  if (names.size() != schema.chosen.size()) return false;
  const std::vector<std::size_t> own = match_loose_names(names, schema).cells;
  const std::vector<std::size_t> renamed = chosen_cells(schema);
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (own[i] != no_cell && renamed[i] != no_cell && own[i] != renamed[i]) return false;
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::vector<std::size_t> cells = cells_named(names, schema.chosen[i]);
    if (!cells.empty() && std::find(cells.begin(), cells.end(), i) == cells.end()) return false;
  }
  return true;
}

bool has_repeats(std::vector<std::size_t> cells) {
  std::erase(cells, no_cell);
  std::sort(cells.begin(), cells.end());
  return std::adjacent_find(cells.begin(), cells.end()) != cells.end();
}

}  // namespace

void check_choice(const TableSchema& schema) {
  if (schema.chosen.empty()) return;
  const auto refuse = [](const std::string& cause) {
    throw Error(ErrorCode::invalid_argument, "TableOptions::columns: " + cause);
  };
  const bool by_number = is_chosen_by_number(schema);
  for (const std::string& entry : schema.chosen) {
    if (by_number && parse_whole(entry) == 0U) refuse("columns are numbered from 1");
  }
  const std::vector<std::size_t> cells = chosen_cells(schema);
  if (has_repeats(cells)) refuse("a column is chosen twice");
  if (!schema.allows(schema.chosen.size()) && (by_number || cells.empty())) {
    refuse(std::string(schema.description) + ", but got " + short_list(schema.chosen));
  }
}

TableHeader match_chosen_names(Names names, const TableSchema& schema) {
  if (is_chosen_by_number(schema) || !schema.allows(schema.chosen.size())) return {};
  TableHeader header{{}, names.size()};
  for (const std::string& name : schema.chosen) {
    const std::vector<std::size_t> cells = cells_named(names, name);
    if (cells.empty()) return {};
    if (cells.size() > 1) header.twice = schema.columns[header.cells.size()].name;
    header.cells.push_back(cells[0]);
  }
  if (has_repeats(header.cells)) return {};
  header.cells.resize(schema.columns.size(), no_cell);
  return header;
}

std::vector<std::size_t> chosen_cells(const TableSchema& schema) {
  if (!is_chosen_by_number(schema)) {
    const std::vector<std::string_view> names(schema.chosen.begin(), schema.chosen.end());
    const TableHeader header = match_loose_names(names, schema);
    return header.twice.empty() ? header.cells : std::vector<std::size_t>();
  }
  std::vector<std::size_t> cells;
  cells.reserve(schema.columns.size());
  for (const std::string& number : schema.chosen) cells.push_back(*parse_whole(number) - 1);
  cells.resize(schema.columns.size(), no_cell);
  return cells;
}

TableHeader find_chosen_columns(Names names, std::size_t width, const TableSchema& schema,
                                const InputFile& file) {
  TableHeader header = match_chosen_names(names, schema);
  if (!header.cells.empty()) return header;
  header = {chosen_cells(schema), width};
  if (header.cells.empty() ||
      !(names.empty() || is_chosen_by_number(schema) || may_rename(names, schema))) {
    file.fail(
        "cannot find the columns " + short_list(schema.chosen) + "; " +
        (names.empty() ? "no header has those names, so give numbers from 1" : columns_are(names)));
  }
  for (const std::size_t cell : header.cells) {
    if (cell == no_cell || cell < width) continue;
    file.fail("column " + std::to_string(cell + 1) + " is chosen, but there are only " +
              std::to_string(width));
  }
  return header;
}

TableHeader find_named_columns(Names names, const TableSchema& schema, const InputFile& file,
                               std::vector<std::string>& remarks) {
  TableHeader header = schema.chosen.empty()
                           ? match_loose_names(names, schema)
                           : find_chosen_columns(names, names.size(), schema, file);
  if (header.cells.empty()) {
    file.fail(columns_are(names) + ", but " + std::string(schema.description) + "; " +
              choose_columns_hint);
  }
  if (!header.twice.empty()) {
    file.fail("the header names column " + std::string(header.twice) + " twice; " +
              choose_columns_hint);
  }
  if (schema.chosen.empty()) remark_on_ignored(header, 0, remarks);
  return header;
}

void remark_on_ignored(const TableHeader& header, std::size_t first,
                       std::vector<std::string>& remarks) {
  std::vector<std::string> ignored;
  for (std::size_t i = first; i < header.cell_count; ++i) {
    if (std::find(header.cells.begin(), header.cells.end(), i) != header.cells.end()) continue;
    if (header.names.empty()) {
      ignored.push_back(std::to_string(i + 1));
    } else if (!header.names[i].empty()) {
      ignored.push_back(header.names[i]);
    }
  }
  if (ignored.empty()) return;
  remarks.push_back((ignored.size() == 1 ? "ignoring column " : "ignoring columns ") +
                    short_list(ignored) +
                    (header.names.empty() ? " of " + std::to_string(header.cell_count) : ""));
}

void Numbering::note(std::span<const double, 4> row) {
  const auto is_fraction = [](double number) { return number > std::floor(number); };
  whole_ = whole_ && std::isfinite(row[0]) && !is_fraction(row[0]);
  if (!whole_) return;
  if (rows_ != 0) {
    rises_ = rises_ && row[0] > previous_;
    steps_of_one_ += row[0] == previous_ + 1 ? 1 : 0;
  }
  if (rows_++ < numbering_sample) seen_.insert(row[0]);
  previous_ = row[0];
  second_has_fractions_ = second_has_fractions_ || is_fraction(row[1]);
  has_fractions_ = has_fractions_ || std::any_of(row.begin(), row.end(), is_fraction);
}

bool Numbering::seems_numbered() const {
  // A few points may be shot twice, but the x of a grid repeats in each of its rows.
  if (!whole_ || 2 * seen_.size() <= std::min(rows_, numbering_sample)) return false;
  if (doubt_ == Doubt::on_whole_numbers) return true;
  if (doubt_ == Doubt::on_fractions && has_fractions_) return true;
  const bool mostly_counts = rows_ > 2 && 2 * steps_of_one_ >= rows_;
  return mostly_counts || (rows_ > 1 && (second_has_fractions_ || (rises_ && has_fractions_)));
}

void Numbering::check(const InputFile& file, std::size_t cell, const std::string& remedy) const {
  if (!seems_numbered()) return;
  const auto three_from = [](std::size_t first) {
    return std::to_string(first) + ',' + std::to_string(first + 1) + ',' +
           std::to_string(first + 2);
  };
  file.fail("column " + std::to_string(cell + 1) +
            " is ambiguous: it may be x or number the rows; " + remedy + ", or " +
            choose_columns_hint + " (" + three_from(cell + 1) + " if it is x, or else " +
            three_from(cell + 2) + ")");
}

}  // namespace kerf::detail
