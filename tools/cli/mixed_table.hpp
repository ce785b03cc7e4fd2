#pragma once

// A table with text among its numbers, in the formats of io::TableWriter.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kerf/io/table_writer.hpp"

namespace kerf::cli {

/// A name, and the cell of each row. Text is UTF-8.
struct MixedColumn {
  template <class Cell>
  using Cells = std::function<Cell(std::size_t row)>;

  std::string name;
  std::variant<Cells<std::int64_t>, Cells<double>, Cells<std::string_view>> cells;
};

/// Writes and commits the file. In CSV, text that a spreadsheet would take for a formula or a
/// number gets an apostrophe in front, as does text that starts with one.
void write_mixed_table(io::OutputFile& file, io::TableFormat format,
                       const std::vector<MixedColumn>& columns, std::size_t rows);

}  // namespace kerf::cli
