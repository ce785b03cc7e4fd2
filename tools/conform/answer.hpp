#pragma once

// One form for the answers of all operations, in which they are compared and digested.

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace kerf::conform {

/// A double holds every float and every 32-bit number exactly.
using Row = std::vector<double>;

/// What one operation says: for each ray, point or triangle, any number of records of `fields`.
struct Table {
  std::string name;  ///< "all_hits"
  std::string item;  ///< "ray"
  std::vector<std::string> fields;
  std::vector<Row> rows{};

  /// In a reference, how far off each number of `rows` may be. Empty: not by one bit.
  std::vector<Row> slack{};

  /// In a reference, rows whose right answer is not known.
  std::set<std::size_t> unclear{};
};

using Answer = std::vector<Table>;

/// A table of one number for each item.
template <class Numbers>
Table column_table(std::string name, std::string item, const Numbers& numbers) {
  Table table{std::move(name), std::move(item), {"value"}};
  for (const auto number : numbers) table.rows.push_back({static_cast<double>(number)});
  return table;
}

/// Cuts one record after another into lists. Throws unless `offsets` divide them up.
std::vector<Row> cut_into_lists(const std::vector<Row>& records,
                                const std::vector<std::uint64_t>& offsets);

/// Names the first item that differs, with both values. Empty if there is none. All NaNs are equal,
/// but -0 differs from 0. `source` says where `wanted` is from.
std::string first_difference(const Answer& found, const Answer& wanted, const std::string& source);

/// Continues `digest` with every number of `answer`.
std::uint64_t digest_of(const Answer& answer, std::uint64_t digest);

}  // namespace kerf::conform
