#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace kerf::detail {

/// The cell separators, the least ambiguous first. A space stands for any run of blanks.
inline constexpr std::string_view separators = ";\t|, ";

/// Splits a row into cells, without their quotes and the blanks around them. From cell
/// `comment_from` on, a # outside quotes ends the row. Returns false if a quote is left open.
bool split_cells(std::string_view line, char separator, std::size_t comment_from,
                 std::vector<std::string_view>& cells);

/// Reads numbers with a decimal point or comma, and perhaps thousands separators. Until the file
/// shows which mark separates thousands, "1,234" and "1.234" are read as decimals, and the rest of
/// the file must confirm that.
class CellNumbers {
 public:
  static bool is_number(std::string_view cell) { return CellNumbers().parse(cell, 0).has_value(); }

  std::optional<double> parse(std::string_view cell, std::uint64_t line);

  /// Throws if a number that was read may be meant as thousands. The test is stricter `at_end` of
  /// the file.
  void check(const LineReader& lines, char separator, bool at_end) const;

 private:
  /// What the file shows about one mark.
  struct Evidence {
    bool is_decimal = false;
    std::string doubtful;  // The first number in which it could separate thousands.
    std::uint64_t line = 0;

    void note(std::string_view number, char mark, std::uint64_t at);
  };

  Evidence point_;
  Evidence comma_;
  char group_mark_ = '\0';  // Once a number such as 1,234.5 has shown it.
};

}  // namespace kerf::detail
