#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/io/table_reader.hpp"

namespace kerf::detail {

inline constexpr std::size_t no_cell = static_cast<std::size_t>(-1);

struct TableColumn {
  std::string_view name;
  std::string_view aliases;  ///< Between spaces. They count only where no cell has the name.
  bool has_default = false;
  double default_value = 0;
  std::string_view last_aliases{};  ///< They count only where no cell has one of `aliases` either.
};

struct TableHeader {
  std::vector<std::size_t> cells;  ///< For each column, its cell or no_cell. Empty: no header.
  std::size_t cell_count = 0;
  char separator = ',';
  std::string_view twice;  ///< A column that two cells name.
};

/// What a kind of table holds: the first `required` columns, or all.
struct TableSchema {
  std::span<const TableColumn> columns;
  std::size_t required = 0;
  std::string_view description;  ///< For messages.

  [[nodiscard]] bool allows(std::size_t width) const {
    return width == required || width == columns.size();
  }

  /// All the columns if the header has any of the optional ones.
  [[nodiscard]] std::size_t width_of(const TableHeader& header) const;
};

TableSchema schema_of(io::TableKind kind);

/// Takes `cells` as a header if they name every required column.
TableHeader match_names(std::span<const std::string_view> cells, const TableSchema& schema);

/// Takes `line` as a header if it does so with any separator.
TableHeader match_header(std::string_view line, const TableSchema& schema);

/// Whether a cell holds a unit of length, or no letter or digit, as in the row under a header.
bool is_unit_or_rule(std::string_view cell);

}  // namespace kerf::detail
