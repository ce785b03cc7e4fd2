#include "mesh/boundary.hpp"

#include <algorithm>
#include <array>

#include "runtime/arithmetic.hpp"

namespace kerf::detail {

void Boundary::add(Call& call, const MeshView& view) {
  const std::uint32_t count = view.triangle_count();
  if (count == 0) return;
  // The host adds up the work-items' sums, so there are few of them.
  const auto each =
      static_cast<std::uint32_t>(std::max<std::uint64_t>(divide_up(count, 16384), 32));
  std::vector<std::array<std::uint64_t, 3>> sums(divide_up(count, each));
  const std::uint64_t bytes = sums.size() * sizeof(sums[0]);
  const Buffer on_device = call.allocate(bytes);
  view.launch(call, {"mesh/boundary.cl", "hash_boundary", Unit::item, {}, 64, Work::uneven},
              sums.size(), {count, each, on_device});
  call.read(on_device, 0, sums.data(), bytes);
  for (const auto& [low, high, triangles] : sums) {
    low_ += low;
    high_ += high;
    triangles_ += triangles;
  }
}

}  // namespace kerf::detail
