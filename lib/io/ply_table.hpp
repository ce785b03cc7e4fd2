#pragma once

#include <memory>

#include "io/input_file.hpp"
#include "io/row_source.hpp"
#include "io/table_schema.hpp"

namespace kerf::detail {

/// The vertices of a PLY file as a table, with their properties for columns. Rays without a
/// direction run along the normals.
std::unique_ptr<RowSource> open_ply_table(InputFile file, const TableSchema& schema);

}  // namespace kerf::detail
