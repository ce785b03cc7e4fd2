#pragma once

#include <memory>

#include "io/input_file.hpp"
#include "io/row_source.hpp"
#include "io/table_schema.hpp"

namespace kerf::detail {

/// A table as people save it. Titles and a count of rows may stand before the header or the first
/// row; after that, every line is a row, a comment, empty, the count of further rows, or an error,
/// so that no row is dropped unnoticed.
///
/// With `xyz`, the format says that x, y and z come first, so it takes more to doubt that.
std::unique_ptr<RowSource> open_text_table(InputFile file, const TableSchema& schema, bool xyz);

}  // namespace kerf::detail
