#include "runtime/cache_files.hpp"

#include <fmt/format.h>

#include <fstream>
#include <random>
#include <sstream>
#include <utility>

#include "runtime/environment.hpp"
#include "runtime/path_text.hpp"

namespace kerf::detail {

std::filesystem::path cache_folder(const ContextOptions& options) {
  if (options.cache_directory) return path_from_text(*options.cache_directory);
  for (const auto& [variable, below] : {std::pair("KERF_CACHE_DIR", ""),
                                        {"XDG_CACHE_HOME", "kerf"},
                                        {"LOCALAPPDATA", "kerf"},
                                        {"HOME", ".cache/kerf"}}) {
    const std::filesystem::path base = path_from_text(environment(variable));
    if (!base.empty()) return base / path_from_text(below);
  }
  return {};
}

std::optional<std::string> read_cached(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

bool write_cached(const std::filesystem::path& path, const std::string& bytes) {
  std::filesystem::path draft = path;
  draft += path_from_text(fmt::format(".{:08x}.tmp", std::random_device{}()));
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  std::ofstream file(draft, std::ios::binary);
  file << bytes;
  file.close();
  if (file) std::filesystem::rename(draft, path, error);
  if (file && !error) return true;
  std::filesystem::remove(draft, error);
  return false;
}

}  // namespace kerf::detail
