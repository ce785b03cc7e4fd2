#include "io/npy_header.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "io/table_schema.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

constexpr std::size_t most_npy_fields = 65536;

/// Reads the header's text, which is a Python dictionary.
class NpyDictionary {
 public:
  NpyDictionary(std::string_view text, const InputFile& file, NpyHeader& header)
      : rest_(text), file_(file), header_(header) {}

  void read() {
    std::vector<std::string_view> missing = {"descr", "fortran_order", "shape"};
    expect("{");
    while (!take("}")) {
      const std::string_view key = quoted();
      if (std::erase(missing, key) == 0) file_.fail("the header has a stray key " + excerpt(key));
      expect(":");
      if (key == "descr") read_types();
      if (key == "fortran_order") read_order();
      if (key == "shape") header_.shape = sizes();
      take(",");
    }
    if (!missing.empty()) file_.fail("the header has no " + excerpt(missing[0]));
  }

 private:
  bool take(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) file_.fail("the header has " + excerpt(rest_) + " for " + excerpt(token));
  }

  /// A string, with its escapes as they are written.
  std::string_view quoted() {
    take("u");  // Python 2 wrote a u before some strings.
    const char quote = take("\"") ? '"' : '\'';
    if (quote == '\'') expect("'");
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != quote) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) file_.fail("a quote in the header is not closed");
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  std::vector<std::uint64_t> sizes() {
    if (!take("(")) file_.fail("the header's shape is no tuple");
    std::vector<std::uint64_t> sizes;
    while (!take(")")) {
      const auto [stop, error] =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), sizes.emplace_back());
      if (error != std::errc())
        file_.fail("the header's shape has " + excerpt(rest_) + " for a size");
      rest_.remove_prefix(stop - rest_.data());
      take("L");  // Python 2 wrote an L after a size.
      take(",");
    }
    return sizes;
  }

  void read_order() {
    header_.column_major = take("True");
    if (!header_.column_major && !take("False")) {
      file_.fail("the header's fortran_order is neither True nor False");
    }
  }

  void read_types() {
    header_.structured = take("[");
    if (!header_.structured) {
      const std::string_view type = quoted();
      if (!number_type(type)) refuse_type("the array's type", type);
      add_field("", type);
      return;
    }
    while (!take("]")) {
      read_field();
      take(",");
    }
    if (header_.item_size == 0) file_.fail("the array's fields are empty");
  }

  /// A field is (name, type) or (name, type, shape), and its name may be (title, name).
  void read_field() {
    expect("(");
    const bool titled = take("(");
    if (titled) {
      quoted();
      expect(",");
    }
    const std::string name = one_line(quoted(), 256);
    if (titled) expect(")");
    expect(",");
    if (take("[")) file_.fail("field " + excerpt(name) + " has fields of its own; save them flat");
    const std::string_view type = quoted();
    std::uint64_t count = 1;
    if (take(",")) {
      for (const std::uint64_t size : sizes()) {
        count = std::min<std::uint64_t>(count * std::min<std::uint64_t>(size, most_npy_fields + 1),
                                        most_npy_fields + 1);
      }
    }
    expect(")");
    for (std::size_t i = 0; i < count; ++i) {
      const std::string part = count <= 3 ? std::string(1, "xyz"[i]) : std::to_string(i);
      add_field(count == 1 ? name : std::string(name).append("_").append(part), type);
    }
  }

  static std::string_view without_order(std::string_view type) {
    return type.substr(std::min(type.find_first_not_of("<>|="), type.size()));
  }

  static std::optional<NumberType> number_type(std::string_view type) {
    // They are in the order of NumberType.
    constexpr std::array<std::string_view, 10> codes = {"i1", "u1", "i2", "u2", "i4",
                                                        "u4", "i8", "u8", "f4", "f8"};
    const auto found = std::find(codes.begin(), codes.end(), without_order(type));
    if (found == codes.end()) return std::nullopt;
    return static_cast<NumberType>(found - codes.begin());
  }

  [[noreturn]] void refuse_type(const std::string& what, std::string_view type) const {
    file_.fail(what + " is " + excerpt(type) + "; save it as float32, float64 or integers");
  }

  void add_field(const std::string& name, std::string_view type) {
    // A type is a letter and a size, which for a date is followed by a unit in brackets.
    const std::string_view code = without_order(type.substr(0, type.find('[')));
    const auto size = code.empty() ? std::nullopt : parse_whole(code.substr(1));
    if (!size || code[0] == 'O') refuse_type("the type of field " + excerpt(name), type);
    const std::size_t offset = header_.item_size;
    header_.item_size +=
        std::min<std::uint64_t>(*size, longest_table_row + 1) * (code[0] == 'U' ? 4 : 1);
    if (header_.item_size > longest_table_row || ++values_ > most_npy_fields) {
      file_.fail("a row is past the limit of " + std::to_string(most_npy_fields) + " values or " +
                 std::to_string(longest_table_row) + " bytes");
    }
    const bool is_padding = name.empty() && code[0] == 'V';
    const std::endian order = type.starts_with('>') ? std::endian::big : std::endian::little;
    if (!is_padding) header_.fields.push_back({name, number_type(type), order, offset});
  }

  std::string_view rest_;
  const InputFile& file_;
  NpyHeader& header_;
  std::size_t values_ = 0;
};

}  // namespace

NpyHeader::NpyHeader(InputFile& file) {
  const std::uint64_t size = file.size();
  std::string start(npy_magic.size() + 2, '\0');
  file.read(start.data(), start.size());
  if (!start.starts_with(npy_magic)) file.fail("offset 0: this is no NumPy .npy file");
  const int version = static_cast<unsigned char>(start[npy_magic.size()]);
  if (version < 1 || version > 3) {
    file.fail("offset 6: unknown version " + std::to_string(version) + " of the .npy format");
  }
  std::string field(4, '\0');
  const std::size_t field_size = version == 1 ? 2 : 4;
  file.read(field.data(), field_size);
  const auto length = load_number<std::uint32_t>(field.data());
  data_offset = start.size() + field_size + length;
  if (data_offset > size) {
    file.fail("the file is cut short at offset " + std::to_string(size) + ", in its header");
  }
  if (length > longest_table_row) {
    file.fail("the header is longer than the limit of " + std::to_string(longest_table_row) +
              " bytes");
  }
  std::string text(length, '\0');
  file.read(text.data(), text.size());
  NpyDictionary(text, file, *this).read();
}

void NpyHeader::check_size(InputFile& file) const {
  const std::uint64_t size = file.size();
  const std::uint64_t columns = structured ? 1 : shape[1];
  const std::string claim = "the header announces " + std::to_string(shape[0]) +
                            (structured ? " rows" : " by " + std::to_string(columns) + " numbers");
  if (shape[0] > (size - data_offset) / item_size / columns) {
    file.fail(claim + ", but the file is cut short at offset " + std::to_string(size));
  }
  // Saving twice to one open file appends a second array, which must not go unnoticed.
  const std::uint64_t end = data_offset + shape[0] * columns * item_size;
  if (end != size) file.fail(claim + ", but more follows at offset " + std::to_string(end));
}

void NpyHeader::refuse_shape(const InputFile& file, const std::string& wanted) const {
  std::string sizes;
  for (const std::uint64_t size : shape)
    sizes += (sizes.empty() ? "" : ", ") + std::to_string(size);
  file.fail("the array's shape is (" + one_line(sizes, 200) + "); " + wanted);
}

}  // namespace kerf::detail
