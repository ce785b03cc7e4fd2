#include "runtime/programs/binary_cache.hpp"

#include <fmt/format.h>

#include "runtime/cache_files.hpp"
#include "runtime/digest.hpp"
#include "runtime/path_text.hpp"

namespace kerf::detail {
namespace {

// An entry is this line, the whole key and the binary. Drivers crash on damaged binaries, so none
// reaches them unchecked.
std::string entry_header(std::string_view key, std::string_view binary) {
  return fmt::format("kerf-program 1 {} {} {:016x}\n{}", key.size(), binary.size(),
                     digest_bytes(binary), key);
}

}  // namespace

std::filesystem::path BinaryCache::path_of(const std::string& key) const {
  return folder_ / "programs" / path_from_text(fmt::format("{:016x}.bin", digest_bytes(key)));
}

std::optional<std::string> BinaryCache::load(const std::string& key) const {
  if (!enabled()) return std::nullopt;
  const std::filesystem::path path = path_of(key);
  const std::optional<std::string> stored = read_cached(path);
  if (!stored) return std::nullopt;
  const std::string& entry = *stored;
  const std::size_t start = entry.find('\n') + 1 + key.size();
  if (start < entry.size()) {
    std::string binary = entry.substr(start);
    if (entry.compare(0, start, entry_header(key, binary)) == 0) return binary;
  }
  log_.write(LogLevel::warning,
             fmt::format("the cached program {} is damaged; compiling it again", path_text(path)));
  return std::nullopt;
}

void BinaryCache::store(const std::string& key, const std::string& binary) {
  if (write_cached(path_of(key), entry_header(key, binary) + binary)) return;
  if (!warned_.exchange(true)) {
    log_.write(LogLevel::warning,
               fmt::format("cannot write to the cache {}; kernels will be compiled on every run",
                           path_text(folder_)));
  }
}

}  // namespace kerf::detail
