#pragma once

#include <cstdint>

#include "kerf/context.hpp"
#include "runtime/call.hpp"
#include "runtime/device_traits.hpp"
#include "runtime/tuning/chunk_sizer.hpp"
#include "runtime/tuning/tuning_file.hpp"

namespace kerf::detail {

/// How a kernel is launched. None of it changes an answer.
struct LaunchShape {
  std::uint32_t group = 0;      ///< Work-items in a group.
  std::uint32_t items = 1;      ///< Most items per work-item on a full device. 0: no limit.
  std::uint64_t chunk = 0;      ///< The most items or tiles in one enqueue.
  std::uint32_t registers = 0;  ///< A register cap per work-item, if the compiler supports one.
};

/// The launch shapes for one device. Each is the user's choice, or else that of the most similar
/// device that has been tuned, or else follows from the device's limits.
class Tuning {
 public:
  Tuning(const DeviceTraits& device, const ContextOptions& options, std::vector<Profile> stored);

  [[nodiscard]] const TuningKey& key() const { return key_; }
  [[nodiscard]] std::uint32_t wave() const { return device_.wave; }
  [[nodiscard]] std::size_t chosen_group() const { return group_; }  ///< By the user, or 0.
  void set(const std::string& name, const Setting& setting) { settings_[name] = setting; }

  [[nodiscard]] DeviceChoices& choices() { return choices_; }

  /// A tile kernel's group is a power of two that the device allows.
  [[nodiscard]] LaunchShape shape(const Kernel& kernel) const;

  /// The GROUP_SIZE to try first for the kernel's program.
  [[nodiscard]] std::uint32_t tile_group(const Kernel& kernel) const;

  /// Seconds for one launch. 0: no limit.
  [[nodiscard]] double budget() const { return budget_; }
  [[nodiscard]] ChunkLimits chunk_limits(const Kernel& kernel, std::uint32_t group) const;

  /// `count`, rounded up to the chunk that the user has chosen, if any.
  [[nodiscard]] std::uint64_t whole_chunks(std::uint64_t count) const;

 private:
  DeviceTraits device_;
  TuningKey key_;
  bool shipped_ = false;  // Whether the shipped shapes apply.
  Settings settings_;
  std::size_t group_;
  std::uint64_t chunk_;
  double budget_;
  DeviceChoices choices_;
};

}  // namespace kerf::detail
