#pragma once

#include <cstdint>

#include "kerf/context.hpp"
#include "runtime/call.hpp"
#include "runtime/pace.hpp"

namespace kerf::detail {

/// How a kernel is launched. None of it changes an answer.
struct LaunchShape {
  std::uint32_t group = 0;  ///< Work-items in a group.
  std::uint32_t items =
      1;  ///< Items for each work-item, where there are enough to fill the device.
  std::uint64_t chunk = 0;      ///< Items or tiles in one enqueue.
  std::uint32_t registers = 0;  ///< A cap for each work-item, where the compiler takes one.
};

/// The table of launch shapes for one device, with the user's choices laid over it.
class Tuning {
 public:
  Tuning(const DeviceInfo& device, const ContextOptions& options);

  [[nodiscard]] Variants& variants() { return variants_; }

  /// A tile kernel's group is a power of two that the device allows.
  [[nodiscard]] LaunchShape shape(const Kernel& kernel) const;

  /// GROUP_SIZE of the kernel's program.
  [[nodiscard]] std::uint32_t tile_group(const Kernel& kernel) const;

  /// Seconds for one launch. 0: no limit.
  [[nodiscard]] double budget() const { return budget_; }
  [[nodiscard]] PaceLimits pace_limits(const Kernel& kernel, std::uint32_t group) const;

  /// `count`, rounded up to the chunk that the user has chosen, if any.
  [[nodiscard]] std::uint64_t whole_chunks(std::uint64_t count) const;

 private:
  const DeviceInfo& device_;
  std::size_t group_;
  std::uint64_t chunk_;
  double budget_;
  Variants variants_;
};

}  // namespace kerf::detail
