#include "sections/batch.hpp"

#include "primitives/scan.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {

void PlaneBatch::require(bool fits) const {
  if (fits) return;
  if (planes.offsets().size() > 1) throw TooManyPlanes{};
  fail(ErrorCode::out_of_memory, "the plane at {} cuts more triangles than the device has room for",
       planes.offsets().front() / normal.length);
}

Buffer PlaneBatch::allocate(std::uint64_t bytes) const {
  if (bytes == 0) return {};
  require(bytes + spare <= call.available() && bytes <= call.device().largest_buffer);
  return call.allocate(bytes);
}

Buffer PlaneBatch::running_totals(const Buffer& counts, std::uint64_t count,
                                  const Buffer& sum) const {
  Buffer totals = allocate(count * 4);
  scan(call, counts, count, {.totals = {&totals, 0, 1}, .scalar = Scalar::uint32, .sum = &sum});
  return totals;
}

}  // namespace kerf::detail
