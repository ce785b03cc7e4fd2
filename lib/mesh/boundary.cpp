#include "mesh/boundary.hpp"

#include <algorithm>

#include "runtime/arithmetic.hpp"

namespace kerf::detail {

void Boundary::add(Call& call, const MeshView& view, bool whole) {
  const std::uint32_t count = view.triangle_count();
  if (count == 0) return;
  // Atomics are slow on a CPU, and a GPU needs many items to be busy.
  const std::uint32_t each =
      call.device().kind == DeviceKind::cpu ? 256 : std::clamp(count >> 16, 1U, 8U);
  const std::uint64_t items = divide_up(count, each);
  std::vector<std::array<Words, 3>> bins(std::min<std::uint64_t>(items, 512));
  const std::uint64_t bytes = bins.size() * sizeof(bins[0]);
  const Buffer on_device = call.allocate(bytes);
  call.fill(on_device, bytes / 4, 0);
  Buffer set;
  const std::uint64_t slots = std::uint64_t{2} * count;
  if (whole && 4 * slots <= std::min(call.available() / 4 * 3, call.device().largest_buffer)) {
    set = call.allocate(4 * slots);
    call.fill(set, slots, miss);
    repeats_edges_ = false;
  }
  view.launch(call, {"mesh/boundary.cl", "hash_boundary", Unit::item, {}, 64, Work::uneven}, items,
              {count, each, static_cast<std::uint32_t>(bins.size()), on_device, set});
  call.read(on_device, 0, bins.data(), bytes);
  for (const auto& [sum, parity, triangles] : bins) {
    for (std::size_t k = 0; k < sum.size(); ++k) {
      sum_[k] += sum[k];
      parity_[k] ^= parity[k];
    }
    triangles_ += triangles[0];
    if (triangles[1] != 0) repeats_edges_ = true;
  }
}

}  // namespace kerf::detail
