// Keys that put points of DIMENSIONS coordinates in Z-order.
//
// One round gives each point a 32-bit Morton code. Where that leaves a crowd (a long run of equal
// keys, as a bolt in a plant does), a further round codes each crowd within its own bounds. `keys`
// holds the sorted keys of each round so far, `count` to a round.
#include "primitives/group.h"
#include "primitives/ordered.h"
#include "tree/status.h"

#define CROWD 64  // A run of more than this is a crowd.
#define BOUND_ITEMS 16

INLINE float3 point_at(global const float* point) {
  return (float3)(point[0], point[1], DIMENSIONS == 3 ? point[2] : 0.0f);
}

INLINE bool is_finite(const float3 point) { return all(isfinite(point)); }

INLINE bool same_keys(global const uint* keys, const uint count, const uint rounds, const uint i,
                      const uint j) {
  for (ulong round = 0; round < rounds; ++round) {
    if (keys[round * count + i] != keys[round * count + j]) return false;
  }
  return true;
}

kernel void find_crowds(RANGE, SPAN(const float, points), global const uint* order,
                        global const uint* keys, const uint count, const uint rounds,
                        global Status* status) {
  FOR_EACH_ITEM (i) {
    const bool crowd = (i + CROWD < count && same_keys(keys, count, rounds, i, i + CROWD)) ||
                       (i + 1 >= CROWD && same_keys(keys, count, rounds, i + 1 - CROWD, i + 1));
    if (!crowd) continue;
    // No round can separate copies of one point.
    const float3 point = point_at(ITEM(points, order[i]));
    const float3 next = point_at(ITEM(points, order[i + 1]));
    if (any(point != next) && (is_finite(point) || is_finite(next))) atomic_or(&status->crowded, 1);
  }
}

// For each position, where its run starts; with the top bit set unless the run is a crowd.
kernel void find_runs(RANGE, global const uint* keys, const uint count, const uint rounds,
                      global uint* runs, global uint* in_crowd) {
  FOR_EACH_ITEM (i) {
    uint start = i;
    uint step = 1;
    for (; step <= start && same_keys(keys, count, rounds, start - step, i); step *= 2) {
      start -= step;
    }
    while (step /= 2) {
      if (step <= start && same_keys(keys, count, rounds, start - step, i)) start -= step;
    }
    const bool crowd =
        start + CROWD < count && same_keys(keys, count, rounds, start, start + CROWD);
    runs[i] = crowd ? start : start | 0x80000000u;
    in_crowd[i] = crowd;
  }
}

// `totals` are the running totals of `in_crowd`.
kernel void list_members(RANGE, global const uint* in_crowd, global const uint* totals,
                         global uint* members) {
  FOR_EACH_ITEM (i) {
    if (in_crowd[i]) members[totals[i] - 1] = i;
  }
}

// Bounds are six ordered integers, the lows complemented, so that zeros are the empty box. Crowds
// start more than CROWD apart, which gives each its own. In the first round there are no `runs` and
// no `order`: all points are one crowd.
#define CROWD_BOUNDS(run) (bounds + bounds_at + (run) / CROWD * 6)

INLINE void merge_bounds(global uint* box, const float3 low, const float3 high) {
  if (low.x > high.x) return;
  atomic_max(box + 0, ~ordered_bits(low.x));
  atomic_max(box + 1, ~ordered_bits(low.y));
  atomic_max(box + 2, ~ordered_bits(low.z));
  atomic_max(box + 3, ordered_bits(high.x));
  atomic_max(box + 4, ordered_bits(high.y));
  atomic_max(box + 5, ordered_bits(high.z));
}

TILE_KERNEL void bound_crowds(RANGE, SPAN(const float, points), global const uint* order,
                              global const uint* runs, const uint count, global uint* bounds,
                              const uint bounds_at) {
  local float4 lows[GROUP_SIZE];
  local float4 highs[GROUP_SIZE];
  const uint me = get_local_id(0);
  const uint first = TILE * GROUP_SIZE * BOUND_ITEMS;
  const uint end = min(first + GROUP_SIZE * BOUND_ITEMS, count);
  const bool one_run = !runs || runs[first] == runs[end - 1];

  uint run = runs ? runs[first] : 0;
  float3 low = INFINITY;
  float3 high = -INFINITY;
#pragma unroll 4
  for (uint k = 0; k < BOUND_ITEMS; ++k) {
    const uint i = min(first + (one_run ? k * GROUP_SIZE + me : me * BOUND_ITEMS + k), end - 1);
    if (!one_run && runs[i] != run) {
      merge_bounds(CROWD_BOUNDS(run), low, high);
      low = INFINITY;
      high = -INFINITY;
      run = runs[i];
    }
    if (run >> 31) continue;
    const float3 point = point_at(ITEM(points, order ? order[i] : i));
    if (is_finite(point)) {
      low = fmin(low, point);
      high = fmax(high, point);
    }
  }
  if (!one_run) merge_bounds(CROWD_BOUNDS(run), low, high);

  lows[me] = (float4)(low, 0);
  highs[me] = (float4)(high, 0);
  for (uint others = GROUP_SIZE / 2; others != 0; others /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < others) {
      lows[me] = fmin(lows[me], lows[me + others]);
      highs[me] = fmax(highs[me], highs[me + others]);
    }
  }
  if (one_run && me == 0) merge_bounds(CROWD_BOUNDS(run), lows[0].xyz, highs[0].xyz);
}

// The low 16 bits of `bits`, one to every second place.
INLINE uint spread_by_two(uint bits) {
  bits = (bits | bits << 8) & 0x00FF00FFu;
  bits = (bits | bits << 4) & 0x0F0F0F0Fu;
  bits = (bits | bits << 2) & 0x33333333u;
  return (bits | bits << 1) & 0x55555555u;
}

// The low 11 bits, one to every third place.
INLINE uint spread_by_three(uint bits) {
  bits = (bits | bits << 16) & 0x070000FFu;
  bits = (bits | bits << 8) & 0x0700F00Fu;
  bits = (bits | bits << 4) & 0x430C30C3u;
  return (bits | bits << 2) & 0x49249249u;
}

// The top `count` bits of `*bits`, which are shifted out.
INLINE uint take_bits(uint* bits, const uint count) {
  const ulong wide = (ulong)*bits << count;
  *bits = (uint)wide;
  return wide >> 32;
}

// Halves the longest side of the box first (as in Vinkler, Bittner and Havran 2017), so that a flat
// or thin box wastes no bits: one axis alone, then two in turn, then all three. Of sides within a
// factor of two, z comes before y before x.
INLINE uint morton_code(const float3 point, const float3 low, const float3 high) {
  const float3 size = 0.5f * high - 0.5f * low;
  const float3 share = (0.5f * point - 0.5f * low) / select(size, (float3)1, size == 0);
  const uint3 fixed = convert_uint3(clamp(share, 0.0f, 0x1.fffffep-1f) * 0x1p32f);
  const float longest = fmax(size.x, fmax(size.y, size.z));
  const float3 part = size / (longest == 0 ? 1 : longest);
  // Each axis as (halvings before it joins in, its fixed-point coordinate).
  const uint3 wait = min(as_uint3((float3)1) - as_uint3(part), (uint3)(32u << 23)) >> 23;
  uint2 a = (uint2)(wait.z, fixed.z);
  uint2 b = (uint2)(wait.y, fixed.y);
  uint2 c = (uint2)(wait.x, fixed.x);
#define ORDER_AXES(p, q) \
  if (q.x < p.x) {       \
    const uint2 was = p; \
    p = q;               \
    q = was;             \
  }
  ORDER_AXES(a, b)
  ORDER_AXES(b, c)
  ORDER_AXES(a, b)

  uint first = a.y;
  uint second = b.y;
  const uint alone = b.x;
  const uint paired = min(c.x - b.x, 16u);
  ulong code = take_bits(&first, alone);
  code = code << 2 * paired | spread_by_two(take_bits(&first, paired)) << 1 |
         spread_by_two(take_bits(&second, paired));
  const uint used = alone + 2 * paired;
  if (used >= 32) return code >> (used - 32);
  const uint rest = spread_by_three(first >> 21) << 1 | spread_by_three(second >> 21) |
                    spread_by_three(c.y >> 22) << 2;
  return (code << 32 | rest) >> used;
}

// Points that are not finite come last, and alone.
kernel void code_points(RANGE, SPAN(const float, points), global const uint* order,
                        global const uint* runs, global const uint* bounds, const uint bounds_at,
                        global uint* codes) {
  FOR_EACH_ITEM (i) {
    const uint run = runs ? runs[i] : 0;
    uint code = 0;
    if (run >> 31 == 0) {
      global const uint* box = CROWD_BOUNDS(run);
      const float3 low =
          (float3)(ordered_value(~box[0]), ordered_value(~box[1]), ordered_value(~box[2]));
      const float3 high =
          (float3)(ordered_value(box[3]), ordered_value(box[4]), ordered_value(box[5]));
      const float3 point = point_at(ITEM(points, order ? order[i] : i));
      code = is_finite(point) ? min(morton_code(point, low, high), 0xFFFFFFFEu) : 0xFFFFFFFFu;
    }
    codes[i] = code;
  }
}

kernel void gather_words(RANGE, global const uint* words, global const uint* positions,
                         global uint* gathered) {
  FOR_EACH_ITEM (i) gathered[i] = words[positions[i]];
}

kernel void scatter_words(RANGE, global const uint* words, global const uint* positions,
                          SPAN(uint, scattered)) {
  FOR_EACH_ITEM (i) *ITEM(scattered, positions[i]) = words[i];
}
