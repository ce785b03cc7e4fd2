#include "primitives/scan.hpp"

#include <algorithm>

#include "runtime/arithmetic.hpp"

namespace kerf::detail {

void scan(Call& call, const Buffer& counts, std::uint64_t count, const ScanTarget& target) {
  // Each tile adds up the sums of the tiles before it, so there must be few. A single tile needs
  // only one launch.
  constexpr std::uint64_t most_stretches = 1024;
  constexpr std::uint64_t shortest_stretch = 8192;
  const std::uint64_t stretch = round_up(divide_up(count, most_stretches), shortest_stretch);
  const std::uint64_t stretches = divide_up(count, std::max(stretch, shortest_stretch));
  constexpr Switch<bool> wide_totals{"WIDE_TOTALS"};
  const Variant variant = Variant().with(wide_totals, target.scalar == Scalar::uint64);

  const Buffer none;
  const Buffer sums = call.allocate(stretches * sizeof(std::uint64_t));
  if (stretches > 1) {
    call.launch({"primitives/scan.cl", "scan_stretch_sums", Unit::tile, variant}, stretches - 1,
                {counts, count, stretch, sums});
  }
  call.launch({"primitives/scan.cl", "scan_stretches", Unit::tile, variant}, stretches,
              {counts, count, stretch, sums, target.base, target.totals,
               target.sum != nullptr ? *target.sum : none, target.from_base ? 1U : 0U});
}

}  // namespace kerf::detail
