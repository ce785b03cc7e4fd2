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

/// By Kernel::tuning_key().
using Settings = std::map<std::string, Setting, std::less<>>;

/// The device on which settings were measured.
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

/// The tuning profiles of all devices, as JSON. A damaged or unwritable file costs only a warning.
class TuningFile {
 public:
  /// With an empty `folder`, nothing is loaded or saved.
  TuningFile(const std::filesystem::path& folder, const Log& log)
      : path_(folder.empty() ? folder : folder / "tuning.json"), log_(log) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Every profile, whichever version of kerf measured it, with its kernels under their present
  /// names. A later one overrides an earlier one; those of this library's own kernels come last.
  [[nodiscard]] std::vector<Profile> load() const;

  /// Adds the settings of `profile` to the entry of its device and this library's kernels. Other
  /// entries stay, for the versions that wrote them. Returns false if writing failed.
  [[nodiscard]] bool save(const Profile& profile) const;

 private:
  std::filesystem::path path_;
  const Log& log_;
};

}  // namespace kerf::detail
