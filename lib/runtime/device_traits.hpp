#pragma once

#include <cstdint>
#include <string>

#include "kerf/context.hpp"

namespace kerf::detail {

/// What kerf's choices go by.
struct DeviceTraits {
  DeviceInfo info;
  std::string architecture{};  ///< Such as "sm_90" or "gfx1030". Empty if the driver does not say.
  std::uint32_t wave = 32;     ///< Work-items that run in lockstep.

  /// Its size, in a unit that all drivers share: a CPU's threads, or 128 of a GPU's float lanes, as
  /// in one of NVIDIA's multiprocessors.
  std::uint32_t cores = 1;

  std::uint32_t vector_floats = 1;  ///< In one of a work-item's registers.

  bool nvidia = false;           ///< NVIDIA's own driver, which takes inline PTX.
  bool may_vote = false;         ///< The lanes of a wave may vote after a divergent branch.
  bool rounds_division = false;  ///< It can round division and square root correctly.
  bool fast_fma = true;          ///< If not, fma() is a routine in software.
  bool shares_memory = false;    ///< With the host, as a CPU or an integrated GPU does.
};

}  // namespace kerf::detail
