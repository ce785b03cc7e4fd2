#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"
#include "io/row_source.hpp"

namespace kerf::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// A two-dimensional array of numbers in NumPy's format, versions 1 to 3.
class NpyReader : public RowSource {
 public:
  /// `wanted` ends the message that refuses a shape.
  NpyReader(InputFile file, std::string wanted);

  [[nodiscard]] std::size_t rows() const { return shape_[0]; }
  [[nodiscard]] std::size_t columns() const { return shape_[1]; }
  [[noreturn]] void refuse_shape() const;

  io::Rows read(std::size_t most) override;

 private:
  std::string read_header();
  [[nodiscard]] std::string_view value_of(std::string_view header, const std::string& key) const;
  void parse_type(std::string_view text);
  void parse_shape(std::string_view text);
  void check_size();

  template <class Stored, class Real = double>
  io::Rows read_as(std::size_t count);

  InputFile file_;
  std::string wanted_;
  std::string type_;  // Such as "f4".
  std::size_t item_size_ = 1;
  std::endian order_ = std::endian::little;
  bool column_major_ = false;
  std::vector<std::uint64_t> shape_;
  std::uint64_t data_offset_ = 0;
  std::size_t next_row_ = 0;
};

}  // namespace kerf::detail
