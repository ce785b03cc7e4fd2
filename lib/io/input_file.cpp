#include "io/input_file.hpp"

#include <cerrno>
#include <utility>

#include "io/bytes.hpp"
#include "io/text.hpp"
#include "kerf/error.hpp"
#include "runtime/path_text.hpp"

namespace kerf::detail {

InputFile::InputFile(const std::filesystem::path& path) : name_(path_text(path)) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) fail("cannot read: it is a folder");
  errno = 0;
  stream_.open(path, std::ios::binary);
  if (!stream_) fail("cannot read: " + system_reason("it did not open"));
}

void InputFile::fail(const std::string& cause) const {
  throw Error(ErrorCode::file, name_ + ": " + cause);
}

void InputFile::fail_left_out(const std::string& format, const std::string& library) const {
  fail("this build of kerf cannot read " + format + "; install " + library + " and build it again");
}

std::uint64_t InputFile::size() {
  stream_.clear();
  const std::streampos here = stream_.tellg();
  const std::streamoff end = stream_.seekg(0, std::ios::end).tellg();
  if (end < 0 || !stream_.seekg(here)) fail("this format cannot be read from a pipe");
  return end;
}

void InputFile::seek(std::uint64_t offset) {
  stream_.clear();
  if (!stream_.seekg(static_cast<std::streamoff>(offset))) {
    fail("cannot move to offset " + std::to_string(offset));
  }
}

std::size_t InputFile::read_some(char* bytes, std::size_t count) {
  errno = 0;
  stream_.read(bytes, static_cast<std::streamsize>(count));
  if (stream_.bad()) fail("cannot read: " + system_reason("the input failed"));
  return stream_.gcount();
}

void InputFile::read(char* bytes, std::size_t count) {
  if (read_some(bytes, count) != count) {
    fail("the file is cut short at offset " + std::to_string(size()));
  }
}

std::string InputFile::read_all() {
  std::string bytes(size(), '\0');
  seek(0);
  read(bytes.data(), bytes.size());
  return bytes;
}

LineReader::LineReader(InputFile file, std::size_t longest)
    : file_(std::move(file)), longest_(longest) {}

void LineReader::fail_at(std::uint64_t line, const std::string& cause) const {
  file_.fail("line " + std::to_string(line) + ": " + cause);
}

double LineReader::coordinate(std::string_view word) const {
  const auto value = parse_coordinate(word);
  if (!value) {
    fail("expected a number, but " + (word.empty() ? "the line ends" : "found " + excerpt(word)));
  }
  return *value;
}

/// Converts the buffer from `first` on.
void LineReader::decode_utf16(std::size_t first) {
  if ((buffer_.size() - first) % 2 != 0) file_.fail("the file is cut short in a character");
  std::u16string units;
  for (std::size_t i = first; i < buffer_.size(); i += 2) {
    const auto unit = load_number<char16_t>(&buffer_[i], *utf16_);
    // A block may end in the middle of a surrogate pair, so surrogates are replaced. They are never
    // part of a number or a keyword.
    units += unit >= 0xD800 && unit < 0xE000 ? u'?' : unit;
  }
  // A path is the standard library's one converter that is not deprecated.
  const std::u8string text = std::filesystem::path(units).u8string();
  buffer_.resize(first);
  buffer_.append(text.begin(), text.end());
}

/// Drops the lines that were read and adds a block, in which a lone CR becomes LF.
bool LineReader::refill() {
  constexpr std::size_t block = 65536;
  buffer_.erase(0, std::exchange(position_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + block);
  const std::size_t added = file_.read_some(&buffer_[kept], block);
  buffer_.resize(kept + added);

  if (offset_ == 0 && buffer_.starts_with("\xFF\xFE")) utf16_ = std::endian::little;
  if (offset_ == 0 && buffer_.starts_with("\xFE\xFF")) utf16_ = std::endian::big;
  if (utf16_) decode_utf16(kept);
  if (const std::size_t zero = buffer_.find('\0', kept); zero != std::string::npos) {
    const std::string place =
        utf16_ ? "" : "offset " + std::to_string(offset_ + zero - kept) + ": ";
    file_.fail(place + "a zero byte, where text was expected");
  }
  // A CR at the end of a block ends its line at once, and the LF that may follow is dropped.
  if (after_return_ && buffer_[kept] == '\n') buffer_.erase(kept, 1);
  after_return_ = buffer_.ends_with('\r');
  for (auto i = buffer_.find('\r', kept); i != std::string::npos; i = buffer_.find('\r', i + 1)) {
    if (buffer_[i + 1] != '\n') buffer_[i] = '\n';
  }
  offset_ += added;
  return added != 0;
}

void LineReader::check_length(std::size_t length) const {
  if (length <= longest_) return;
  fail_at(number_ + 1,
          "the line is longer than the limit of " + std::to_string(longest_) + " bytes");
}

bool LineReader::next(std::string_view& line) {
  std::size_t end = buffer_.find('\n', position_);
  while (end == std::string::npos) {
    const std::size_t searched = buffer_.size() - position_;
    check_length(searched);
    if (!refill()) {
      if (buffer_.empty()) return false;
      buffer_ += '\n';
    }
    end = buffer_.find('\n', searched);
  }
  check_length(end - position_);
  line = {buffer_.data() + position_, end - position_};
  position_ = end + 1;
  ++number_;
  if (line.ends_with('\r')) line.remove_suffix(1);
  // A byte-order mark may start any line, since files get concatenated.
  if (line.starts_with(utf8_mark)) line.remove_prefix(utf8_mark.size());
  return true;
}

}  // namespace kerf::detail
