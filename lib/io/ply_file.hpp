#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "io/input_file.hpp"

// The container of the PLY format: elements, which are tables, whose properties are numbers or
// lists of numbers.
namespace kerf::detail {

struct PlyProperty {
  std::string name;  ///< In lower case.
  NumberType type = NumberType::float32;
  std::optional<NumberType> length_type;  ///< Set for a list.
};

struct PlyElement {
  std::string name;  ///< In lower case.
  std::uint64_t count = 0;
  std::vector<PlyProperty> properties;

  /// The first list, or the first number, with one of the names; null if there is none.
  [[nodiscard]] const PlyProperty* find(std::initializer_list<std::string_view> names,
                                        bool list = false) const;
};

/// Reads the header, and then the numbers in the file's order. The file is large enough for the
/// counts of its header, so they may be used to reserve memory.
class PlyFile {
 public:
  explicit PlyFile(InputFile file);

  [[nodiscard]] const std::vector<PlyElement>& elements() const { return elements_; }

  /// The one element named "vertex".
  [[nodiscard]] const PlyElement& vertices() const;

  [[nodiscard]] std::endian order() const { return order_; }

  /// Whether a property's numbers are all floats. Those in text are doubles.
  [[nodiscard]] bool has_floats(const PlyProperty& property) const {
    return !text_ && property.type == NumberType::float32;
  }

  /// Reads the next row. `take(property)` reads a property and returns true, or else leaves it to
  /// be skipped.
  template <class Take>
  void read_row(const PlyElement& element, const Take& take) {
    element_ = &element;
    if (text_) next_line();
    for (const PlyProperty& property : element.properties) {
      if (!take(property)) skip(property);
    }
    if (text_) end_line();
  }

  void skip_element(const PlyElement& element);

  double number(NumberType type) {
    return text_ ? text_number() : load_as<double>(take_bytes(size_of(type)), type, order_);
  }

  /// A number that must be whole.
  std::int64_t integer(NumberType type) {
    if (text_ || type >= NumberType::float32) return whole(number(type));
    return load_as<std::int64_t>(take_bytes(size_of(type)), type, order_);
  }

  std::uint64_t list_length(const PlyProperty& list) {
    const std::int64_t length = integer(*list.length_type);
    if (length < 0) fail("a list has a negative length");
    return length;
  }

  /// The binary data that is at hand, for a caller that decodes whole rows. Text has none.
  [[nodiscard]] std::string_view buffered() const { return {next_, end_}; }
  void consume(std::size_t bytes) { next_ += bytes; }

  /// Throws if anything but padding follows.
  void expect_end();

  /// Throws "FILE: line N: cause", or the same with an offset.
  [[noreturn]] void fail(const std::string& cause) const;

  [[nodiscard]] const InputFile& file() const { return lines_.file(); }

 private:
  const char* take_bytes(std::size_t count) {
    if (static_cast<std::size_t>(end_ - next_) < count && !refill(count)) fail_cut_short();
    return (next_ += count) - count;
  }

  void read_header();
  void read_declaration(std::string_view line, std::uint64_t number);
  void check_counts(std::uint64_t bytes) const;
  bool refill(std::size_t least);
  void next_line();
  void end_line() const;
  std::string_view word();
  double text_number();
  [[nodiscard]] std::int64_t whole(double value) const;
  void skip(const PlyProperty& property);
  [[noreturn]] void fail_cut_short() const;

  LineReader lines_;
  std::vector<PlyElement> elements_;
  const PlyElement* element_ = nullptr;  // That is being read.
  bool has_format_ = false;
  bool text_ = false;
  std::endian order_ = std::endian::little;

  std::string_view rest_;  // Of the line of text.

  std::vector<char> buffer_;  // Binary data, of which next_ to end_ is not read yet.
  const char* next_ = nullptr;
  const char* end_ = nullptr;
  std::uint64_t end_offset_ = 0;  // In the file, of end_.
};

}  // namespace kerf::detail
