#pragma once

#include <memory>

#include "io/input_file.hpp"
#include "io/row_source.hpp"
#include "io/table_schema.hpp"

namespace kerf::detail {

/// The points of a LAS file, versions 1.0 to 1.4, as the columns x, y and z. LAZ is refused.
std::unique_ptr<RowSource> open_las_table(InputFile file, const TableSchema& schema);

}  // namespace kerf::detail
