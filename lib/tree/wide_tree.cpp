#include "tree/wide_tree.hpp"

#include <algorithm>

#include "kerf/error.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/knob.hpp"
#include "runtime/retry.hpp"

namespace kerf::detail {

// One thread makes it, and all of them gain by it. A paused call may be making it already.
const Buffer& WideTree::for_rays(Call& call, std::uint64_t rays, std::uint64_t size,
                                 const std::function<Buffer()>& make) {
  const DeviceChoices& choices = call.choices();
  if (*rows_ || choices.wide_lanes == 0 || call.cuts_in()) return *rows_;
  rays_ += rays;
  constexpr std::uint64_t bytes_to_a_triangle = 200;
  if (rays_ < choices.wide_rays || (choices.wide_rays != 0 && rays_ < size * call.cores() / 32) ||
      call.available() < size * bytes_to_a_triangle) {
    return *rows_;
  }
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
      tile_size(std::clamp(count / (4 * call.cores()), 16U, static_cast<std::uint32_t>(knob("TILE_RAYS", 256)))),
      tiles(divide_up(rays, tile_size)) {}

Kernel WideLaunch::kernel(std::string_view file, std::string_view name,
                          const Variant& variant) const {
  return {file, name, Unit::tile, variant.with(lanes_switch, lanes), 1, Work::uneven};
}

}  // namespace kerf::detail
