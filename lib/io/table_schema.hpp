#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/io/table_reader.hpp"

namespace kerf::detail {

inline constexpr std::size_t no_cell = static_cast<std::size_t>(-1);

/// The most bytes in a line of a text table, and in the header or a row of a .npy file.
inline constexpr std::size_t longest_table_row = std::size_t{1} << 20;

using Names = std::span<const std::string_view>;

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
  std::string_view twice;            ///< A column that two cells name.
  std::vector<std::string> names{};  ///< Of all cells, if the file names them.
};

/// What a kind of table holds: the first `required` columns, or all.
struct TableSchema {
  std::span<const TableColumn> columns;
  std::size_t required = 0;
  std::string_view description;       ///< For messages.
  std::vector<std::string> chosen{};  ///< As io::TableOptions::columns.

  [[nodiscard]] bool is_of_points() const { return required == 2; }

  [[nodiscard]] bool allows(std::size_t width) const {
    return width == required || width == columns.size();
  }

  /// All the columns if the header has any of the optional ones.
  [[nodiscard]] std::size_t width_of(const TableHeader& header) const;
};

TableSchema schema_of(io::TableKind kind);

/// A name in lower-case letters and digits, without units: "Origin_X mm" becomes "originx".
std::string plain_name(std::string_view cell);

/// Drops remarks such as "(mm)", which would count as cells where spaces separate.
std::string without_brackets(std::string_view line, char separator);

/// Takes `cells` as a header if they name every required column.
TableHeader match_names(Names cells, const TableSchema& schema);

/// The same with the names of surveys and viewers too, such as E,N,H and Points:0. A title may hold
/// these by chance.
TableHeader match_loose_names(Names cells, const TableSchema& schema);

/// Takes `line` as a header if `match` does so with any separator.
TableHeader match_header(std::string_view line, const TableSchema& schema,
                         TableHeader (*match)(Names, const TableSchema&));

/// Whether names only count the columns, as in 0,1,2 or V1,V2,V3.
bool only_count_columns(Names names);

/// Whether a cell holds a unit of length, or no letter or digit, as in the row under a header.
bool is_unit_or_rule(std::string_view cell);

}  // namespace kerf::detail
