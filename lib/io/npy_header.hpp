#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "io/input_file.hpp"

namespace kerf::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// One value in an item of an array.
struct NpyField {
  std::string name;
  std::optional<NumberType> type;  ///< None for text, dates and whatever else kerf does not read.
  std::endian order = std::endian::little;
  std::size_t offset = 0;  ///< In the item.
};

/// The header of a file in NumPy's format, versions 1 to 3.
struct NpyHeader {
  explicit NpyHeader(InputFile& file);

  /// Throws unless the file holds exactly the items of the shape, which must be (rows) for a
  /// structured array and otherwise (rows, columns), with a column at least.
  void check_size(InputFile& file) const;

  /// Throws, with the shape and then `wanted`.
  [[noreturn]] void refuse_shape(const InputFile& file, const std::string& wanted) const;

  /// A plain array has one field, a number without a name. In a structured array, a field that is
  /// an array itself is spread out: a `normal` of three becomes `normal_x`, `normal_y`, `normal_z`.
  std::vector<NpyField> fields;
  bool structured = false;
  std::size_t item_size = 0;
  bool column_major = false;
  std::vector<std::uint64_t> shape;
  std::uint64_t data_offset = 0;
};

}  // namespace kerf::detail
