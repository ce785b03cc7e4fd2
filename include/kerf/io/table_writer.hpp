#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "kerf/io/export.hpp"
#include "kerf/io/output_file.hpp"
#include "kerf/view.hpp"

namespace kerf::io {

enum class TableFormat {
  csv,  ///< With a header. Reals have the fewest digits that read back as the same double.
  npy,  ///< A NumPy structured array of int64 and float64.
};

/// The format that the extension names, in any letter case; CSV if there is no extension.
/// Any other is ErrorCode::invalid_argument.
KERF_IO_API TableFormat table_format(const std::filesystem::path& path);

enum class ColumnType { integer, real };

struct Column {
  std::string name;  ///< ASCII letters, digits and underscores.
  ColumnType type = ColumnType::real;
};

/// Writes a table batch by batch, holding a bounded number of rows.
class KERF_IO_API TableWriter {
 public:
  /// `file` outlives the writer. Nothing is written before the first append() or finish().
  TableWriter(OutputFile& file, TableFormat format, std::vector<Column> columns);

  /// Adds rows from host memory. The views have one size, and each fills as many columns as it is
  /// wide: integers for integer columns, floats or doubles for real ones. A 32-bit kerf::miss is
  /// written as -1.
  void append(const std::vector<View>& fields);

  /// Completes the table and commits the file.
  void finish();

  [[nodiscard]] std::uint64_t rows() const noexcept { return rows_; }

 private:
  void start();

  OutputFile* file_;
  TableFormat format_;
  std::vector<Column> columns_;
  std::uint64_t rows_ = 0;
  bool started_ = false;
};

}  // namespace kerf::io
