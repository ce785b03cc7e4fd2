#pragma once

#include <cstddef>
#include <limits>
#include <string>

#include "command.hpp"
#include "kerf/io/table_reader.hpp"

namespace kerf::cli {

/// A file of rays or points, and the choice of its columns.
struct TableFlags {
  std::string path{};
  io::TableOptions options{};
  std::string columns_flag = "--columns";
};

/// The flag that chooses the columns. `what` names them and their file, for the help.
Option columns_option(TableFlags& flags, const std::string& what);

/// Throws a UsageError if columns were chosen, but `file_flag` gave no file.
void check_columns_have_file(const TableFlags& flags, const std::string& file_flag);

/// Reads a table, and reports what it leaves out. Its errors name the flag that chooses columns.
class TableInput {
 public:
  TableInput(const TableFlags& flags, io::TableKind kind);

  /// As io::TableReader.
  io::Rows read(std::size_t most = std::numeric_limits<std::size_t>::max());

 private:
  const TableFlags& flags_;
  io::TableReader reader_;
  std::size_t reported_ = 0;
};

}  // namespace kerf::cli
