#pragma once

#include <memory>

#include "io/input_file.hpp"
#include "io/row_source.hpp"
#include "io/table_schema.hpp"

namespace kerf::detail {

/// Rays or points from the columns of a plain NumPy array, or from the fields of a structured one.
std::unique_ptr<RowSource> open_npy_table(InputFile file, const TableSchema& schema);

}  // namespace kerf::detail
