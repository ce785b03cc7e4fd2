#include "io/ply_file.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/text.hpp"

namespace kerf::detail {
namespace {

constexpr std::size_t longest_ply_header = 1 << 20;

std::optional<NumberType> ply_type(std::string_view name) {
  // In the order of NumberType.
  constexpr std::array<std::array<std::string_view, 2>, 10> names = {{{"char", "int8"},
                                                                      {"uchar", "uint8"},
                                                                      {"short", "int16"},
                                                                      {"ushort", "uint16"},
                                                                      {"int", "int32"},
                                                                      {"uint", "uint32"},
                                                                      {"int64", "int64"},
                                                                      {"uint64", "uint64"},
                                                                      {"float", "float32"},
                                                                      {"double", "float64"}}};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i][0] || name == names[i][1]) return static_cast<NumberType>(i);
  }
  return std::nullopt;
}

}  // namespace

const PlyProperty* PlyElement::find(std::initializer_list<std::string_view> names,
                                    bool list) const {
  for (const std::string_view wanted : names) {
    for (const PlyProperty& property : properties) {
      if (property.name == wanted && property.length_type.has_value() == list) return &property;
    }
  }
  return nullptr;
}

PlyFile::PlyFile(InputFile file) : lines_(std::move(file)) {
  read_header();
  const auto is_vertex = [](const PlyElement& element) { return element.name == "vertex"; };
  if (std::count_if(elements_.begin(), elements_.end(), is_vertex) != 1) {
    lines_.file().fail("the header must have one 'element vertex'");
  }
}

const PlyElement& PlyFile::vertices() const {
  return *std::find_if(elements_.begin(), elements_.end(),
                       [](const PlyElement& element) { return element.name == "vertex"; });
}

/// A LineReader would refuse the binary data after the header, so it is used only for text.
void PlyFile::read_header() {
  InputFile& input = lines_.file();
  const std::uint64_t size = input.size();
  std::uint64_t number = 0;
  bool lone_returns = false;  // Then a line feed after the header is data.
  for (std::string line;;) {
    char c = 0;
    if (input.read_some(&c, 1) == 0) input.fail("the file is cut short: there is no 'end_header'");
    if (++end_offset_ > longest_ply_header) input.fail("the header is longer than 1 MiB");
    if (end_offset_ == 2 && (line == "\xFF" || line == "\xFE")) {
      input.fail("the text is UTF-16; save it as UTF-8");
    }
    if (c != '\n' && c != '\r') {
      line += lower(c);
      continue;
    }
    if (c == '\r' && number == 0) lone_returns = input.peek() != '\n';
    if (c == '\r' && !lone_returns && input.peek() == '\n') end_offset_ += input.read_some(&c, 1);
    if (++number == 1) {
      if (line.starts_with(utf8_mark)) line.erase(0, utf8_mark.size());
      if (trim(line) != "ply") input.fail("this is no PLY file: its first line is not 'ply'");
    }
    if (trim(line) == "end_header") break;
    read_declaration(line, number);
    line.clear();
  }
  if (!has_format_) input.fail("the header has no 'format'");
  check_counts(size - end_offset_);
  if (!text_) return;
  input.seek(0);
  while (lines_.number() < number && lines_.next(rest_)) rest_ = {};
}

/// Every other line is a comment, since some exporters leave that word out.
void PlyFile::read_declaration(std::string_view line, std::uint64_t number) {
  const auto take_type = [&](std::string_view name) {
    const auto type = ply_type(name);
    if (!type) lines_.fail_at(number, "unknown type " + excerpt(name));
    return *type;
  };
  const std::string_view keyword = take_word(line);
  const std::string_view first = take_word(line);
  if (keyword == "format") {
    has_format_ = true;
    text_ = first == "ascii";
    order_ = first == "binary_big_endian" ? std::endian::big : std::endian::little;
    if (!text_ && first != "binary_big_endian" && first != "binary_little_endian") {
      lines_.fail_at(number, "unknown format " + excerpt(first));
    }
  } else if (keyword == "element") {
    const auto count = parse_whole(take_word(line));
    if (!count) lines_.fail_at(number, "element " + excerpt(first) + " has no valid count");
    elements_.push_back({std::string(first), *count, {}});
  } else if (keyword == "property") {
    if (elements_.empty()) lines_.fail_at(number, "a property comes before any element");
    PlyProperty property;
    if (first == "list") property.length_type = take_type(take_word(line));
    property.type = take_type(first == "list" ? take_word(line) : first);
    property.name = trim(line);
    elements_.back().properties.push_back(std::move(property));
  } else if (keyword.find("element") != std::string_view::npos ||
             keyword.find("property") != std::string_view::npos) {
    lines_.fail_at(number, "there are stray characters in " + excerpt(keyword));
  }
}

void PlyFile::check_counts(std::uint64_t bytes) const {
  if (text_) ++bytes;  // The last line needs no end.
  for (const PlyElement& element : elements_) {
    std::uint64_t least = 0;
    for (const PlyProperty& property : element.properties) {
      const std::size_t as_text = property.length_type ? 1 : 2;
      least += text_ ? as_text : size_of(property.length_type.value_or(property.type));
    }
    if (least != 0 && element.count > bytes / least) {
      file().fail("the header announces " + std::to_string(element.count) + " of element " +
                  excerpt(element.name) + ", but the file is cut short");
    }
    bytes -= element.count * least;
  }
}

void PlyFile::fail(const std::string& cause) const {
  if (text_) lines_.fail(cause);
  file().fail("offset " + std::to_string(end_offset_ - (end_ - next_)) + ": " + cause);
}

void PlyFile::fail_cut_short() const {
  fail("the file is cut short in the " + std::to_string(element_->count) + " of element " +
       excerpt(element_->name));
}

bool PlyFile::refill(std::size_t least) {
  buffer_.resize(65536);
  const std::size_t kept = end_ - next_;
  std::copy(next_, end_, buffer_.data());
  const std::size_t added = lines_.file().read_some(&buffer_[kept], buffer_.size() - kept);
  end_offset_ += added;
  next_ = buffer_.data();
  end_ = next_ + kept + added;
  return kept + added >= least;
}

void PlyFile::next_line() {
  do {
    if (!lines_.next(rest_)) fail_cut_short();
  } while (trim(rest_).empty());
}

/// A row may span several lines, but must end at the end of one. So a missing number is noticed.
void PlyFile::end_line() const {
  if (trim(rest_).empty()) return;
  fail("found " + excerpt(trim(rest_)) + " after the properties of element " +
       excerpt(element_->name) + "; this line has too many numbers, or the one before too few");
}

std::string_view PlyFile::word() {
  const std::string_view found = take_word(rest_);
  if (!found.empty()) return found;
  next_line();
  return take_word(rest_);
}

double PlyFile::text_number() { return lines_.coordinate(word()); }

std::int64_t PlyFile::whole(double value) const {
  if (!(std::abs(value) < 0x1p62) || value != std::floor(value)) fail("expected a whole number");
  return static_cast<std::int64_t>(value);
}

void PlyFile::skip(const PlyProperty& property) {
  // Some exporters declare a list that their rows leave out.
  if (text_ && property.length_type && trim(rest_).empty()) return;
  for (std::uint64_t left = property.length_type ? list_length(property) : 1; left > 0; --left) {
    if (text_) {
      word();
    } else {
      take_bytes(size_of(property.type));
    }
  }
}

void PlyFile::skip_element(const PlyElement& element) {
  for (std::uint64_t row = 0; row < element.count && !element.properties.empty(); ++row) {
    read_row(element, [](const PlyProperty& /*property*/) { return false; });
  }
}

void PlyFile::expect_end() {
  const std::string cause = "there is more data than the header announces";
  while (text_ && lines_.next(rest_)) {
    if (!trim(rest_).empty()) fail(cause);
  }
  for (; !text_ && (next_ != end_ || refill(1)); ++next_) {
    if (*next_ != '\0' && *next_ != '\n' && *next_ != '\r' && *next_ != ' ') fail(cause);
  }
}

}  // namespace kerf::detail
