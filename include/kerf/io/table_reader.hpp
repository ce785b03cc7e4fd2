#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "kerf/detail/later_fields.hpp"
#include "kerf/io/export.hpp"
#include "kerf/io/rows.hpp"

namespace kerf::detail {
class RowSource;
}

namespace kerf::io {

enum class TableKind {
  rays,    ///< ox, oy, oz, dx, dy, dz, and optionally t_min, t_max: rows of 6 or 8.
  points,  ///< x, y, and optionally z: rows of 2 or 3.
};

struct TableOptions {
  /// The columns to read, in the order of TableKind: by their names in the file, or by their
  /// numbers from 1. It may instead give the file's columns new names, as in {"id", "y", "x", "z"}.
  /// If it is empty, the file must leave no doubt.
  std::vector<std::string> columns{};
  detail::LaterFields later{};
};

/// Reads a table from text, a .npy or .las file or the vertices of a .ply file, as many rows at a
/// time as the caller has room for.
class KERF_IO_API TableReader {
 public:
  TableReader(const std::filesystem::path& path, TableKind kind);
  TableReader(const std::filesystem::path& path, TableKind kind, const TableOptions& options);
  TableReader(TableReader&& other) noexcept;
  TableReader& operator=(TableReader&& other) noexcept;
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;
  ~TableReader();

  /// The next rows. Fewer than `most` come only at the end of the file.
  Rows read(std::size_t most = std::numeric_limits<std::size_t>::max());

  /// Sentences for the user on what the file holds and the rows do not, such as further columns.
  /// Reading the last row may append to them.
  [[nodiscard]] std::vector<std::string> remarks() const;

 private:
  std::unique_ptr<detail::RowSource> source_;
};

inline Rows read_rays(const std::filesystem::path& path) {
  return TableReader(path, TableKind::rays).read();
}

inline Rows read_points(const std::filesystem::path& path) {
  return TableReader(path, TableKind::points).read();
}

}  // namespace kerf::io
