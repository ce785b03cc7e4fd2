#include "io/npy.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "io/bytes.hpp"
#include "io/text.hpp"

namespace kerf::detail {

NpyReader::NpyReader(InputFile file, std::string wanted)
    : file_(std::move(file)), wanted_(std::move(wanted)) {
  std::string header = read_header();
  std::replace(header.begin(), header.end(), '"', '\'');
  parse_type(value_of(header, "descr"));
  const std::string_view order = value_of(header, "fortran_order");
  column_major_ = order.starts_with("True");
  if (!column_major_ && !order.starts_with("False")) {
    file_.fail("the header's fortran_order is neither True nor False");
  }
  parse_shape(value_of(header, "shape"));
  if (shape_.size() != 2 || columns() == 0) refuse_shape();
  check_size();
}

std::string NpyReader::read_header() {
  const std::uint64_t size = file_.size();
  std::string start(npy_magic.size() + 2, '\0');
  file_.read(start.data(), start.size());
  if (!start.starts_with(npy_magic)) file_.fail("offset 0: this is no NumPy .npy file");
  const int version = static_cast<unsigned char>(start[npy_magic.size()]);
  if (version < 1 || version > 3) {
    file_.fail("offset 6: unknown version " + std::to_string(version) + " of the .npy format");
  }
  std::string field(4, '\0');
  const std::size_t field_size = version == 1 ? 2 : 4;
  file_.read(field.data(), field_size);
  const auto length = load_number<std::uint32_t>(field.data());
  data_offset_ = start.size() + field_size + length;
  if (data_offset_ > size) {
    file_.fail("the file is cut short at offset " + std::to_string(size) + ", in its header");
  }
  std::string header(length, '\0');
  file_.read(header.data(), header.size());
  return header;
}

/// The header is a Python dictionary. Returns the text from a key's value on.
std::string_view NpyReader::value_of(std::string_view header, const std::string& key) const {
  const std::size_t colon = header.find(':', header.find("'" + key + "'"));
  if (colon == std::string_view::npos) file_.fail("the header has no '" + key + "'");
  return trim(header.substr(colon + 1));
}

void NpyReader::parse_type(std::string_view text) {
  if (!text.starts_with('\'')) file_.fail("the array has named fields; " + wanted_);
  text = text.substr(1, text.find('\'', 1) - 1);
  if (text.starts_with('>')) order_ = std::endian::big;
  type_ = text.substr(std::min(text.find_first_not_of("<>|="), text.size()));
  constexpr std::array<std::string_view, 10> known = {"f4", "f8", "i1", "i2", "i4",
                                                      "i8", "u1", "u2", "u4", "u8"};
  if (std::find(known.begin(), known.end(), type_) == known.end()) {
    file_.fail("the array's type is " + excerpt(text) +
               "; save it as float32, float64 or integers");
  }
  item_size_ = type_[1] - '0';
}

void NpyReader::parse_shape(std::string_view text) {
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos) {
    file_.fail("the header's shape is no tuple");
  }
  for (text = trim(text.substr(1, close - 1)); !text.empty(); text = trim(text)) {
    const auto [stop, error] =
        std::from_chars(text.data(), text.data() + text.size(), shape_.emplace_back());
    if (error != std::errc()) file_.fail("the header's shape has " + excerpt(text) + " for a size");
    // Python 2 wrote an L after a size.
    text.remove_prefix(std::min(text.find_first_not_of("L, ", stop - text.data()), text.size()));
  }
}

void NpyReader::check_size() {
  const std::uint64_t size = file_.size();
  const std::uint64_t bytes = size - data_offset_;
  const std::string claim =
      "the header announces " + std::to_string(rows()) + " by " + std::to_string(columns());
  if (rows() > bytes / item_size_ / columns()) {
    file_.fail(claim + " numbers, but the file is cut short at offset " + std::to_string(size));
  }
  // Saving twice to one open file appends a second array, which must not go unnoticed.
  const std::uint64_t end = data_offset_ + rows() * columns() * item_size_;
  if (end != size)
    file_.fail(claim + " numbers, but more follows at offset " + std::to_string(end));
}

void NpyReader::refuse_shape() const {
  std::string shape;
  for (const std::uint64_t size : shape_)
    shape += (shape.empty() ? "" : ", ") + std::to_string(size);
  file_.fail("the array's shape is (" + shape + "); " + wanted_);
}

template <class Stored, class Real>
io::Rows NpyReader::read_as(std::size_t count) {
  constexpr std::size_t block = 16384;
  std::vector<Real> numbers(count * columns());
  std::vector<char> bytes(block * sizeof(Stored));
  // `length` numbers that follow each other in the file go to every `step`th place.
  const auto read_run = [&](std::uint64_t first, std::size_t length, Real* out, std::size_t step) {
    file_.seek(data_offset_ + first * sizeof(Stored));
    for (std::size_t done = 0; done < length; done += block) {
      const std::size_t batch = std::min(block, length - done);
      file_.read(bytes.data(), batch * sizeof(Stored));
      for (std::size_t i = 0; i < batch; ++i) {
        const auto number = load_number<Stored>(&bytes[i * sizeof(Stored)], order_);
        out[(done + i) * step] = static_cast<Real>(number);
      }
    }
  };
  if (!column_major_) read_run(next_row_ * columns(), numbers.size(), numbers.data(), 1);
  for (std::size_t column = 0; column_major_ && count != 0 && column < columns(); ++column) {
    read_run(column * rows() + next_row_, count, &numbers[column], columns());
  }
  next_row_ += count;
  return {std::move(numbers), columns()};
}

io::Rows NpyReader::read(std::size_t most) {
  const std::size_t count = std::min(most, rows() - next_row_);
  if (type_ == "f4") return read_as<float, float>(count);
  if (type_ == "f8") return read_as<double>(count);
  if (type_ == "i1") return read_as<std::int8_t>(count);
  if (type_ == "i2") return read_as<std::int16_t>(count);
  if (type_ == "i4") return read_as<std::int32_t>(count);
  if (type_ == "i8") return read_as<std::int64_t>(count);
  if (type_ == "u1") return read_as<std::uint8_t>(count);
  if (type_ == "u2") return read_as<std::uint16_t>(count);
  if (type_ == "u4") return read_as<std::uint32_t>(count);
  return read_as<std::uint64_t>(count);
}

}  // namespace kerf::detail
