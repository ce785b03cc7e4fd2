#include "runtime/binary_cache.hpp"

#include <fmt/core.h>

#include <fstream>
#include <random>
#include <sstream>
#include <utility>

#include "runtime/device.hpp"

namespace kerf::detail {
namespace {

// An entry is this line, the whole key and the binary. Drivers crash on damaged binaries, so none
// reaches them unchecked.
std::string entry_header(std::string_view key, std::string_view binary) {
  return fmt::format("kerf-program 1 {} {} {:016x}\n{}", key.size(), binary.size(),
                     std::hash<std::string_view>{}(binary), key);
}

}  // namespace

std::filesystem::path cache_folder(const ContextOptions& options) {
  if (options.cache_directory) return *options.cache_directory;
  for (const auto& [variable, below] : {std::pair("KERF_CACHE_DIR", ""),
                                        {"XDG_CACHE_HOME", "kerf"},
                                        {"LOCALAPPDATA", "kerf"},
                                        {"HOME", ".cache/kerf"}}) {
    const std::filesystem::path base = environment(variable);
    if (!base.empty()) return base / below;
  }
  return {};
}

std::filesystem::path BinaryCache::path_of(const std::string& key) const {
  return folder_ / "programs" / fmt::format("{:016x}.bin", std::hash<std::string>{}(key));
}

std::optional<std::string> BinaryCache::load(const std::string& key) const {
  if (!enabled()) return std::nullopt;
  const std::filesystem::path path = path_of(key);
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream contents;
  contents << file.rdbuf();
  const std::string entry = contents.str();
  const std::size_t start = entry.find('\n') + 1 + key.size();
  if (start < entry.size()) {
    std::string binary = entry.substr(start);
    if (entry.compare(0, start, entry_header(key, binary)) == 0) return binary;
  }
  log_.write(LogLevel::warning,
             fmt::format("the cached program {} is damaged; compiling it again", path.string()));
  return std::nullopt;
}

void BinaryCache::store(const std::string& key, const std::string& binary) {
  // Renaming is atomic, so another process sees the whole entry or none.
  const std::filesystem::path path = path_of(key);
  std::filesystem::path draft = path;
  draft += fmt::format(".{:08x}.tmp", std::random_device{}());
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  std::ofstream file(draft, std::ios::binary);
  file << entry_header(key, binary) << binary;
  file.close();
  if (file) std::filesystem::rename(draft, path, error);
  if (file && !error) return;
  std::filesystem::remove(draft, error);
  if (!std::exchange(warned_, true)) {
    log_.write(LogLevel::warning,
               fmt::format("cannot write to the cache {}; kernels will be compiled on every run",
                           folder_.string()));
  }
}

}  // namespace kerf::detail
