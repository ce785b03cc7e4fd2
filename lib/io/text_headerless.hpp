#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/text_layout.hpp"

// Text tables without a header that kerf knows: the first row has to show what the columns are.
namespace kerf::detail {

/// A line above the first row. Its number is 0 if there is none.
struct EarlierLine {
  std::string text;
  std::uint64_t number = 0;
};

/// The separator that makes the current line a row, damaged or not. None for a title.
std::optional<char> row_separator(TableLines& lines, const TableSchema& schema);

/// Takes the current line as the first row, under the last title. If it only counts the columns,
/// `lines` moves on to the row below it.
void lay_out_by_first_row(TableLines& lines, char separator, const EarlierLine& title,
                          const TableSchema& schema, bool xyz, TextLayout& layout);

}  // namespace kerf::detail
