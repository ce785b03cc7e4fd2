#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/log.hpp"

namespace kerf::detail {

/// What the tuner chooses of a LaunchShape.
struct Setting {
  std::uint32_t group = 0;
  std::uint32_t items = 1;

  bool operator==(const Setting&) const = default;
};

/// By the name of an item kernel, or by the file of tile kernels, which share their GROUP_SIZE.
using Settings = std::map<std::string, Setting, std::less<>>;

/// Whom settings were measured on.
struct TuningKey {
  std::string device;
  std::string driver;
  std::string architecture;  ///< Empty where the driver does not say.
  std::string vendor;
  bool cpu = false;

  bool operator==(const TuningKey&) const = default;
};

struct Profile {
  TuningKey key;
  Settings settings{};
  std::optional<std::uint64_t> few_rays{};
};

/// The profiles of all devices, as JSON. Nothing that happens to it costs more than a warning.
class TuningFile {
 public:
  /// An empty `folder` has no file.
  TuningFile(const std::filesystem::path& folder, const Log& log)
      : path_(folder.empty() ? folder : folder / "tuning.json"), log_(log) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Those that were measured with this library's kernels.
  [[nodiscard]] std::vector<Profile> load() const;

  /// Lays `profile` over the one with its key, and keeps all others. False if that failed.
  [[nodiscard]] bool save(const Profile& profile) const;

 private:
  std::filesystem::path path_;
  const Log& log_;
};

}  // namespace kerf::detail
