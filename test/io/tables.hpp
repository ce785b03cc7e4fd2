#pragma once

#include "files.hpp"

// Helpers for the tests of tables.
namespace kerf::test {

using Choice = std::vector<std::string>;
using Values = std::vector<double>;

/// What reading a whole table gave.
struct TableOutcome {
  Values numbers;
  std::size_t width = 0;
  std::string remarks;  ///< Each ends a line.
  std::string error;
};

/// Reads a table two rows at a time.
inline TableOutcome table_in(const std::string& name, const std::string& bytes,
                             const Choice& columns = {},
                             io::TableKind kind = io::TableKind::points) {
  const Folder folder;
  TableOutcome outcome;
  outcome.error = refusal([&] {
    io::TableReader reader(folder.write(name, bytes), kind, {columns});
    Values all;
    for (io::Rows rows = reader.read(2); !rows.empty(); rows = reader.read(2)) {
      const Values numbers = numbers_of(rows);
      all.insert(all.end(), numbers.begin(), numbers.end());
      outcome.width = rows.width();
    }
    outcome.numbers = all;
    for (const std::string& remark : reader.remarks()) outcome.remarks += remark + '\n';
  });
  return outcome;
}

}  // namespace kerf::test
