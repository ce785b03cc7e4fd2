#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "io/input_file.hpp"
#include "io/table_schema.hpp"

// Which of a file's columns are read, where it has others too or the caller has chosen.
namespace kerf::detail {

/// Beyond this many unnamed columns, a table is more likely a grid than a scan.
inline constexpr std::size_t most_scan_columns = 16;

/// Ends a message that refuses columns. The command puts its flag in the place of the option.
inline constexpr const char* choose_columns_hint = "choose the columns with TableOptions::columns";

/// Throws if no file could have the chosen columns.
void check_choice(const TableSchema& schema);

/// Takes `names` as a header if the chosen columns are names, and all among them.
TableHeader match_chosen_names(Names names, const TableSchema& schema);

/// The cells that the choice gives by number or by new names, whatever the file. Empty if it only
/// picks from the file's names.
std::vector<std::size_t> chosen_cells(const TableSchema& schema);

/// The chosen columns of a table of `width` columns, with these `names` or with none.
TableHeader find_chosen_columns(Names names, std::size_t width, const TableSchema& schema,
                                const InputFile& file);

/// The columns of a binary table with these names: the chosen ones, or else those of the schema,
/// with a remark on the others.
TableHeader find_named_columns(Names names, const TableSchema& schema, const InputFile& file,
                               std::vector<std::string>& remarks);

/// Adds a remark on the columns from `first` on that are not read, if there are any.
void remark_on_ignored(const TableHeader& header, std::size_t first,
                       std::vector<std::string>& remarks);

/// Gathers the signs that the first of several unnamed columns holds point numbers, and not x.
class Numbering {
 public:
  enum class Doubt {
    /// The format says that x comes first, so only what looks like counting is refused.
    on_signs,
    /// Different whole numbers are refused too, if the next columns are not whole.
    on_fractions,
    /// Different whole numbers are always refused.
    on_whole_numbers,
  };

  /// The doubt about `width` numbers in a row of a format that says nothing about them.
  static Doubt doubt_for(std::size_t width) {
    return width == 4 ? Doubt::on_whole_numbers : Doubt::on_fractions;
  }

  explicit Numbering(Doubt doubt) : doubt_(doubt) {}

  /// Whether further rows can change the verdict.
  [[nodiscard]] bool is_open() const { return whole_; }

  /// Takes the first four numbers of a row.
  void note(std::span<const double, 4> row);

  /// Throws if the rows may be numbered in `cell`. `remedy` is the format's way to name columns.
  void check(const InputFile& file, std::size_t cell, const std::string& remedy) const;

 private:
  [[nodiscard]] bool seems_numbered() const;

  Doubt doubt_;
  std::uint64_t rows_ = 0;
  std::uint64_t steps_of_one_ = 0;
  double previous_ = 0;
  bool whole_ = true;
  bool rises_ = true;
  bool second_has_fractions_ = false;
  bool has_fractions_ = false;       // In the three columns after the first.
  std::unordered_set<double> seen_;  // In the first rows.
};

}  // namespace kerf::detail
