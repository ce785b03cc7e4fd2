#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/table_columns.hpp"
#include "io/table_lines.hpp"

namespace kerf::detail {

/// What the top of a text table says about its rows.
struct TextLayout {
  TableHeader header;
  std::string header_text;                 ///< It comes again where files were joined.
  std::optional<std::uint64_t> announced;  ///< By a line that holds only a count.
  std::vector<std::string> remarks;

  // The rest is for a table whose columns have no names.
  bool guessed = false;             ///< Whether the columns were neither named nor chosen.
  std::size_t indent = 0;           ///< Empty cells before the first column.
  std::vector<std::string> labels;  ///< The first row up to its numbers, if words come first.
  std::size_t tail = no_cell;  ///< The cell at which any count of words may follow the numbers.
  std::optional<Numbering> numbering;

  /// Whether a comment could as well be a row whose label begins with #, as in "#7,1,2,3".
  [[nodiscard]] bool may_be_row(std::string_view comment) const;
};

/// The message that refuses such a comment.
std::string comment_may_be_row(std::string_view comment);

/// What a user can do about columns that have no names.
std::string name_columns_hint();

/// The way to name columns in text.
inline constexpr const char* add_header_hint = "add a header that names the columns";

/// Reads titles, comments and the header, and leaves `lines` at the first row or at the end.
/// With `xyz`, the format says that x, y and z come first.
TextLayout find_text_layout(TableLines& lines, const TableSchema& schema, bool xyz);

}  // namespace kerf::detail
