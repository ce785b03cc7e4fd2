// Running totals of 32-bit counts, as reduce then scan: each tile is one stretch of the counts.
// The results have 64 bits with WIDE_TOTALS, and otherwise 32.
#include "primitives/group.h"

#if WIDE_TOTALS
typedef ulong Total;
#else
typedef uint Total;
#endif

#define SCAN_ITEMS 8

TILE_KERNEL void scan_stretch_sums(RANGE, global const uint* counts, const ulong count,
                                   const ulong stretch, global ulong* sums) {
  local ulong scratch[GROUP_SIZE];
  const ulong end = min((TILE + 1) * stretch, count);
  ulong sum = 0;
  for (ulong i = TILE * stretch + get_local_id(0); i < end; i += GROUP_SIZE) sum += counts[i];
  group_scan(sum, scratch, &sum);
  if (get_local_id(0) == 0) sums[TILE] = sum;
}

TILE_KERNEL void scan_stretches(RANGE, global const uint* counts, const ulong count,
                                const ulong stretch, global const ulong* sums, const ulong base,
                                SPAN(Total, totals), global ulong* grand_total,
                                const uint from_base) {
  local ulong scratch[GROUP_SIZE];
  if (from_base && TILE == 0 && get_local_id(0) == 0) totals[totals_at - totals_step] = (Total)base;
  ulong carry = 0;
  for (uint tile = get_local_id(0); tile < TILE; tile += GROUP_SIZE) carry += sums[tile];
  group_scan(carry, scratch, &carry);

  const ulong end = min((TILE + 1) * stretch, count);
  for (ulong row = TILE * stretch; row < end; row += GROUP_SIZE * SCAN_ITEMS) {
    const ulong first = row + get_local_id(0) * SCAN_ITEMS;
    uint mine[SCAN_ITEMS];
    ulong sum = 0;
#pragma unroll
    for (uint k = 0; k < SCAN_ITEMS; ++k) {
      mine[k] = first + k < end ? counts[first + k] : 0;
      sum += mine[k];
    }
    ulong row_sum;
    ulong running = base + carry + group_scan(sum, scratch, &row_sum);
#pragma unroll
    for (uint k = 0; k < SCAN_ITEMS; ++k) {
      running += mine[k];
      if (first + k < end) *ITEM(totals, first + k) = (Total)running;
    }
    carry += row_sum;
  }
  if (end == count && get_local_id(0) == 0 && grand_total) *grand_total = carry;
}
