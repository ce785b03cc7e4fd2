#include "tree/wide_tree.hpp"

#include <algorithm>

#include "kerf/error.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/retry.hpp"

namespace kerf::detail {

std::uint64_t room_for_wide_tree(const Call& call) {
  return std::min(call.available() / 2, call.device().largest_buffer);
}

// Making it for eight triangles takes less time than it saves one ray. But one thread makes it, and
// all share the rays. A paused call may be making it already.
const Buffer& WideTree::for_rays(Call& call, std::uint64_t rays, std::uint64_t size,
                                 const std::function<Buffer()>& make) {
  constexpr std::uint64_t usual_wide_bytes = 128;  // For a triangle, at most.
  const DeviceChoices& choices = call.choices();
  if (*rows_ || choices.wide_lanes == 0 || call.cuts_in()) return *rows_;
  rays_ += rays;
  const bool pays =
      choices.wide_rays == 0 || rays_ >= std::max(choices.wide_rays, size * call.cores() / 8);
  if (!pays || size * usual_wide_bytes > room_for_wide_tree(call)) return *rows_;
  rays_ = 0;
  try {
    rows_ = keep_as_spare(call, make());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
  }
  return *rows_;
}

// A long tile keeps its flights full, and each core needs several to finish with the others.
WideLaunch::WideLaunch(const Call& call, std::uint64_t rays)
    : lanes(call.choices().wide_lanes),
      count(static_cast<std::uint32_t>(rays)),
      tile_size(std::clamp(count / (4 * call.cores()), 16U, 256U)),
      tiles(divide_up(rays, tile_size)) {}

Kernel WideLaunch::kernel(std::string_view file, std::string_view name,
                          const Variant& variant) const {
  return {file, name, Unit::tile, variant.with(lanes_switch, lanes), 1, Work::uneven};
}

}  // namespace kerf::detail
