#include "io/input_file.hpp"

#include <cerrno>
#include <utility>

#include "io/text.hpp"
#include "kerf/error.hpp"

namespace kerf::detail {

InputFile::InputFile(const std::filesystem::path& path) : name_(path.string()) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) fail("cannot read: it is a folder");
  errno = 0;
  stream_.open(path, std::ios::binary);
  if (!stream_) fail("cannot read: " + system_reason("it did not open"));
}

void InputFile::fail(const std::string& cause) const {
  throw Error(ErrorCode::file, name_ + ": " + cause);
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

LineReader::LineReader(InputFile file) : file_(std::move(file)) {}

void LineReader::fail_at(std::uint64_t line, const std::string& cause) const {
  file_.fail("line " + std::to_string(line) + ": " + cause);
}

/// Drops the lines that were read and adds a block, in which a lone CR becomes LF.
bool LineReader::refill() {
  constexpr std::size_t block = 65536;
  buffer_.erase(0, std::exchange(position_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + block);
  buffer_.resize(kept + file_.read_some(&buffer_[kept], block));

  if (offset_ == 0 && (buffer_.starts_with("\xFF\xFE") || buffer_.starts_with("\xFE\xFF"))) {
    file_.fail("the text is UTF-16; save it as UTF-8");
  }
  if (const std::size_t zero = buffer_.find('\0', kept); zero != std::string::npos) {
    file_.fail("offset " + std::to_string(offset_ + zero - kept) +
               ": a zero byte, where text was expected");
  }
  for (auto i = buffer_.find('\r', kept); i != std::string::npos; i = buffer_.find('\r', i + 1)) {
    const bool paired = i + 1 < buffer_.size() ? buffer_[i + 1] == '\n' : file_.peek() == '\n';
    if (!paired) buffer_[i] = '\n';
  }
  offset_ += buffer_.size() - kept;
  return buffer_.size() > kept;
}

bool LineReader::next(std::string_view& line) {
  std::size_t end = buffer_.find('\n', position_);
  while (end == std::string::npos) {
    const std::size_t searched = buffer_.size() - position_;
    if (!refill()) {
      if (buffer_.empty()) return false;
      buffer_ += '\n';
    }
    end = buffer_.find('\n', searched);
  }
  line = {buffer_.data() + position_, end - position_};
  position_ = end + 1;
  ++number_;
  if (line.ends_with('\r')) line.remove_suffix(1);
  // On any line, since files get joined end to end.
  if (line.starts_with(utf8_mark)) line.remove_prefix(utf8_mark.size());
  return true;
}

}  // namespace kerf::detail
