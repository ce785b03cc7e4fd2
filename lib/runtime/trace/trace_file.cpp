#include "runtime/trace/trace_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#endif

#include "runtime/path_text.hpp"
#include "runtime/trace/trace.hpp"

namespace kerf::detail {
namespace {

std::string trace_text(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool name_is_taken(const std::filesystem::path& path) {
  std::error_code error;
  return exists(symlink_status(path, error));
}

// Creates the file exclusively, so that only one of several contexts or processes gets a name. C++
// streams cannot do that.
TraceFile::Handle create_new_file(const std::filesystem::path& path) {
  if (name_is_taken(path)) return {};
#ifdef _WIN32
  // MinGW's C library does not know the mode "x".
  int file = -1;
  _wsopen_s(&file, path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
            _SH_DENYNO, _S_IREAD | _S_IWRITE);
  return TraceFile::Handle(file < 0 ? nullptr : _fdopen(file, "wb"));
#else
  return TraceFile::Handle(std::fopen(path.c_str(), "wbx"));
#endif
}

// Creates the first of NAME.1.EXT, NAME.2.EXT and so on that is free, and sets `numbered` to it.
TraceFile::Handle create_numbered_file(const std::filesystem::path& path,
                                       std::filesystem::path& numbered) {
  for (std::uint64_t number = 1;; ++number) {
    numbered = path;
    numbered.replace_extension(path_from_text(fmt::format(".{}", number)) += path.extension());
    if (auto file = create_new_file(numbered); file || !name_is_taken(numbered)) return file;
  }
}

TraceFile::Handle claim_trace_file(const std::filesystem::path& path) {
  if (auto file = create_new_file(path)) return file;
  std::error_code error;
  if (const auto found = status(path, error); exists(found) && !is_regular_file(found)) return {};
  std::filesystem::path numbered;
  if (!create_numbered_file(path, numbered)) return {};
  // The rename fails on Windows while another context has the file open.
  rename(path, numbered, error);
  if (error) remove(numbered, error);
  if (auto file = create_new_file(path)) return file;
  return create_numbered_file(path, numbered);
}

}  // namespace

std::string TraceFormat::opening(const std::string& device) {
  return fmt::format(R"({{"version":1,"device":{},"traceEvents":[)", trace_text(device));
}

std::string TraceFormat::events(std::span<const TraceEntry> entries) {
  using Json = nlohmann::ordered_json;
  std::string text;
  const auto add = [&](int track, std::string_view phase, std::string_view name, Json event) {
    event.update({{"name", name}, {"ph", phase}, {"pid", 1}, {"tid", track + 1}});
    text.append(named_ == 0 ? "\n" : ",\n").append(trace_text(event));
  };
  for (const TraceEntry& entry : entries) {
    if (const std::uint32_t bit = 1U << entry.track; (named_ & bit) == 0) {
      add(entry.track, "M", "thread_name", {{"args", {{"name", track_names.at(entry.track)}}}});
      named_ |= bit;
    }
    const bool launch = entry.group != 0;
    Json details = {{"operation", entry.operation},
                    {"chunk", entry.chunk},
                    {"group", entry.group},
                    {"bytes", entry.bytes}};
    if (launch) details.update({{"first", entry.first}, {"count", entry.count}});
    add(entry.track, "X", entry.name,
        {{"cat", launch ? "launch" : "copy"},
         {"ts", static_cast<double>(entry.start) / 1000},
         {"dur", static_cast<double>(entry.end - entry.start) / 1000},
         {"args", std::move(details)}});
  }
  return text;
}

TraceFile::TraceFile(const std::filesystem::path& path, const Log& log) : path_(path), log_(log) {
  if (path.empty()) return;
  file_ = claim_trace_file(path);
  if (!file_) give_up();
}

void TraceFile::append(std::string text, std::string_view closing) {
  text += closing;
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
      std::fflush(file_.get()) != 0 ||
      std::fseek(file_.get(), -static_cast<long>(closing.size()), SEEK_CUR) != 0) {
    give_up();
  }
}

void TraceFile::give_up() {
  file_.reset();
  log_.write(LogLevel::warning, fmt::format("cannot write the trace to {}", path_text(path_)));
}

}  // namespace kerf::detail
