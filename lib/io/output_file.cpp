#include "kerf/io/output_file.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "io/text.hpp"
#include "kerf/error.hpp"
#include "runtime/path_text.hpp"

namespace kerf::io {

namespace fs = std::filesystem;

struct OutputFile::State {
  std::string name;
  fs::path target;
  fs::path temporary;
  std::ofstream file;
  std::ostream* stream = &file;

  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(ErrorCode::file, name + ": cannot write: " + cause);
  }

  /// The system's own message would be in the code page on Windows.
  [[noreturn]] void fail(const std::error_code& error) const {
    fail(error.default_error_condition().message());
  }

  /// A stream that has failed stays so, which keeps commit() from renaming a partial file.
  template <class Action>
  void checked(Action action) {
    errno = 0;
    action(*stream);
    if (!*stream) fail(detail::system_reason("the output failed or was closed"));
  }
};

OutputFile::OutputFile(const fs::path& path) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.name = detail::path_text(path);
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::status_known(status)) state.fail(error);
  if (fs::is_directory(status) || !path.has_filename()) state.fail("it is a folder");

  state.target = path;
  if (!fs::is_other(status)) {
    if ((status.permissions() & fs::perms::owner_write) == fs::perms::none) {
      state.fail("it is read-only");
    }
    // status() has refused a cycle of links.
    while (fs::is_symlink(state.target, error)) {
      state.target = state.target.parent_path() / fs::read_symlink(state.target, error);
    }
    std::random_device random;
    const std::string unique = std::to_string(random()) + "-" + std::to_string(random());
    state.temporary =
        state.target.parent_path() / detail::path_from_text(".kerf-" + unique + ".tmp");
  }
  state.checked([&](std::ostream&) {
    state.file.open(state.temporary.empty() ? path : state.temporary, std::ios::binary);
  });
  // Some file systems have no permissions to carry over, which is no reason to fail.
  if (fs::is_regular_file(status)) fs::permissions(state.temporary, status.permissions(), error);
}

OutputFile::OutputFile(std::ostream& stream, const std::string& name)
    : state_(std::make_unique<State>()) {
  state_->name = name;
  state_->stream = &stream;
}

OutputFile::~OutputFile() {
  if (state_->temporary.empty()) return;
  state_->file.close();
  std::error_code ignored;
  fs::remove(state_->temporary, ignored);
}

void OutputFile::write(std::string_view bytes) {
  state_->checked([&](std::ostream& stream) {
    stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  });
}

void OutputFile::rewrite_start(std::string_view bytes) {
  state_->checked([](std::ostream& stream) { stream.seekp(0); });
  write(bytes);
  state_->checked([](std::ostream& stream) { stream.seekp(0, std::ios::end); });
}

void OutputFile::commit() {
  State& state = *state_;
  state.checked([](std::ostream& stream) { stream.flush(); });
  if (state.file.is_open()) state.checked([&](std::ostream&) { state.file.close(); });
  if (state.temporary.empty()) return;
  std::error_code error;
  fs::rename(state.temporary, state.target, error);
  if (error) state.fail(error);
  state.temporary.clear();
}

const fs::path& OutputFile::temporary_path() const noexcept { return state_->temporary; }

}  // namespace kerf::io
