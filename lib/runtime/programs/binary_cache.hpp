#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>

#include "runtime/log.hpp"

namespace kerf::detail {

/// Compiled programs on disk. Any number of processes may share the folder. A damaged or unwritable
/// cache costs only a warning and a compilation.
class BinaryCache {
 public:
  /// An empty `folder` turns the cache off.
  BinaryCache(std::filesystem::path folder, const Log& log)
      : folder_(std::move(folder)), log_(log) {}

  [[nodiscard]] bool enabled() const { return !folder_.empty(); }

  /// `key` holds all that the binary depends on.
  [[nodiscard]] std::optional<std::string> load(const std::string& key) const;
  void store(const std::string& key, const std::string& binary);

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& key) const;

  std::filesystem::path folder_;
  const Log& log_;
  std::atomic<bool> warned_ = false;
};

}  // namespace kerf::detail
