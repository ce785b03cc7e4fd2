#include "io/npy.hpp"

#include <algorithm>
#include <utility>

#include "io/records.hpp"

namespace kerf::detail {

NpyReader::NpyReader(InputFile file, std::string wanted)
    : file_(std::move(file)), wanted_(std::move(wanted)), header_(file_) {
  if (header_.structured) file_.fail("the array has named fields; " + wanted_);
  if (header_.shape.size() != 2 || columns() == 0) refuse_shape();
  header_.check_size(file_);
}

template <class Real>
io::Rows NpyReader::read_as(std::size_t count) {
  const NumberType type = *header_.fields[0].type;
  const std::endian order = header_.fields[0].order;
  const std::size_t size = header_.item_size;
  std::vector<Real> numbers(count * columns());
  // `length` numbers that follow each other in the file go to every `step`th place.
  const auto read_run = [&](std::uint64_t first, std::size_t length, Real* out, std::size_t step) {
    for_each_record(file_, header_.data_offset + first * size, size, length,
                    [=](std::size_t i, const char* bytes) {
                      out[i * step] = load_as<Real>(bytes, type, order);
                    });
  };
  const bool by_column = header_.column_major;
  if (!by_column) read_run(next_row_ * columns(), numbers.size(), numbers.data(), 1);
  for (std::size_t column = 0; by_column && count != 0 && column < columns(); ++column) {
    read_run(column * rows() + next_row_, count, &numbers[column], columns());
  }
  next_row_ += count;
  return {std::move(numbers), columns()};
}

io::Rows NpyReader::read(std::size_t most) {
  const std::size_t count = std::min(most, rows() - next_row_);
  const bool floats = header_.fields[0].type == NumberType::float32;
  return floats ? read_as<float>(count) : read_as<double>(count);
}

}  // namespace kerf::detail
