#pragma once

#include <string>

#include "io/input_file.hpp"
#include "io/npy_header.hpp"
#include "io/row_source.hpp"

namespace kerf::detail {

/// A two-dimensional array of numbers in NumPy's format, with all its columns.
class NpyReader : public RowSource {
 public:
  /// `wanted` ends the message that refuses a shape.
  NpyReader(InputFile file, std::string wanted);

  [[nodiscard]] std::size_t rows() const { return header_.shape[0]; }
  [[nodiscard]] std::size_t columns() const { return header_.shape[1]; }
  [[noreturn]] void refuse_shape() const { header_.refuse_shape(file_, wanted_); }

  io::Rows read(std::size_t most) override;

 private:
  template <class Real>
  io::Rows read_as(std::size_t count);

  InputFile file_;
  std::string wanted_;
  NpyHeader header_;
  std::size_t next_row_ = 0;
};

}  // namespace kerf::detail
