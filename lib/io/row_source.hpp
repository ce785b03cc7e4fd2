#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "kerf/io/rows.hpp"

namespace kerf::detail {

/// One format behind io::TableReader.
class RowSource {
 public:
  RowSource() = default;
  RowSource(const RowSource&) = delete;
  RowSource& operator=(const RowSource&) = delete;
  virtual ~RowSource() = default;

  /// Fewer than `most` rows come only at the end.
  virtual io::Rows read(std::size_t most) = 0;

  /// What the user should know about the reading, without the file's name.
  std::vector<std::string> remarks;
};

}  // namespace kerf::detail
