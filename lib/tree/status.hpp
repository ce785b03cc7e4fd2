#pragma once

#include <array>
#include <cstdint>

#include "runtime/call.hpp"

namespace kerf::detail {

inline constexpr std::uint32_t most_levels = 32;

/// The mirror of Status in cl/tree/status.h.
struct BuildStatus {
  std::uint32_t non_finite;
  float decay;
  float overlap;
  std::uint32_t has_long_run;
  std::uint32_t may_have_long_run;
  std::uint32_t bad_index;
  std::uint32_t copies;
  std::uint32_t slivers;
  std::array<std::uint32_t, 6> bounds;
  std::array<float, 6> root;
  std::array<std::uint32_t, most_levels> level_size;
  std::array<std::uint32_t, most_levels> top_size;
};

/// A BuildStatus of zeros on the device.
inline Buffer new_status(Call& call) {
  Buffer status = call.allocate(sizeof(BuildStatus));
  call.fill(status, sizeof(BuildStatus) / 4, 0);
  return status;
}

}  // namespace kerf::detail
