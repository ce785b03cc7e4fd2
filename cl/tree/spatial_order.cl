// Keys that put points of DIMENSIONS coordinates in Z-order.
//
// The first round gives each point a 32-bit Morton code. A small, detailed part of a large scene,
// such as a bolt in a factory, may get one code throughout. More than LONG_RUN points with equal
// codes are a "long run", and a further round codes each long run within its own bounds. `keys`
// holds the sorted keys of each round so far, `count` to a round.
#include "primitives/group.h"
#include "tree/bounds.h"
#include "tree/status.h"

#define LONG_RUN 64  // An equal-code run of more points than this is sorted further.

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

// Sets `has_long_run` if a long run has distinct points. An item is LONG_RUN / 2 positions, and is
// skipped unless equal codes go on for LONG_RUN / 4 past one of its ends, as a long run's must.
kernel void find_long_runs(RANGE, SPAN(const float, points), global const uint* order,
                           global const uint* keys, const uint count, const uint rounds,
                           global Status* status) {
  FOR_EACH_ITEM (stretch) {
    const uint first = stretch * (LONG_RUN / 2);
    const uint end = min(first + LONG_RUN / 2, count - 1);
    if (!(first >= LONG_RUN / 4 && same_keys(keys, count, rounds, first - LONG_RUN / 4, first)) &&
        !(end + LONG_RUN / 4 <= count &&
          same_keys(keys, count, rounds, end - 1, end - 1 + LONG_RUN / 4))) {
      continue;
    }
    for (uint i = first; i < end; ++i) {
      const bool is_long =
          (i + LONG_RUN < count && same_keys(keys, count, rounds, i, i + LONG_RUN)) ||
          (i + 1 >= LONG_RUN && same_keys(keys, count, rounds, i + 1 - LONG_RUN, i + 1));
      if (!is_long) continue;
      // No round can separate copies of one point.
      const float3 point = point_at(ITEM(points, order[i]));
      const float3 next = point_at(ITEM(points, order[i + 1]));
      if (any(point != next) && (is_finite(point) || is_finite(next))) {
        atomic_or(&status->has_long_run, 1);
        break;
      }
    }
  }
}

// For each position, how many come before it in its equal-code run, and whether that is long.
kernel void find_runs(RANGE, global const uint* keys, const uint count, const uint rounds,
                      global uint* before, global uint* in_long_run) {
  FOR_EACH_ITEM (i) {
    uint start = i;
    uint step = 1;
    for (; step <= start && same_keys(keys, count, rounds, start - step, i); step *= 2) {
      start -= step;
    }
    while (step /= 2) {
      if (step <= start && same_keys(keys, count, rounds, start - step, i)) start -= step;
    }
    before[i] = i - start;
    in_long_run[i] =
        start + LONG_RUN < count && same_keys(keys, count, rounds, start, start + LONG_RUN);
  }
}

// Lists the members of long runs: their positions, their points and a rising number for their run.
// `totals` are the running totals of `in_long_run`. `positions` is null if item i is at position i.
kernel void list_members(RANGE, global const uint* before, global const uint* in_long_run,
                         global const uint* totals, global const uint* positions,
                         global const uint* order, global uint* member_positions,
                         global uint* member_order, global uint* runs) {
  FOR_EACH_ITEM (i) {
    if (!in_long_run[i]) continue;
    const uint member = totals[i] - 1;
    member_positions[member] = positions ? positions[i] : i;
    member_order[member] = order[i];
    // Long runs start more than LONG_RUN apart.
    runs[member] = (member - before[i]) / LONG_RUN;
  }
}

// In the first round `runs` and `order` are null, and all points count as one run.
#define RUN_BOUNDS(run) (bounds + bounds_at + 6 * (run))

TILE_KERNEL void bound_runs(RANGE, SPAN(const float, points), global const uint* order,
                            global const uint* runs, const uint count, const uint items,
                            global uint* bounds, const uint bounds_at) {
  local float4 corners[2 * GROUP_SIZE];
  const uint me = get_local_id(0);
  const uint first = TILE * GROUP_SIZE * items;
  const uint end = min(first + GROUP_SIZE * items, count);
  const bool one_run = !runs || runs[first] == runs[end - 1];

  uint run = runs ? runs[first] : 0;
  float3 low = INFINITY;
  float3 high = -INFINITY;
#pragma unroll 4
  for (uint k = 0; k < items; ++k) {
    const uint i = min(first + (one_run ? k * GROUP_SIZE + me : me * items + k), end - 1);
    if (!one_run && runs[i] != run) {
      merge_bounds(RUN_BOUNDS(run), low, high);
      low = INFINITY;
      high = -INFINITY;
      run = runs[i];
    }
    const float3 point = point_at(ITEM(points, order ? order[i] : i));
    if (is_finite(point)) {
      low = fmin(low, point);
      high = fmax(high, point);
    }
  }
  if (!one_run) merge_bounds(RUN_BOUNDS(run), low, high);

  join_bounds(corners, &low, &high);
  if (one_run && me == 0) merge_bounds(RUN_BOUNDS(run), low, high);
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

// How points in one box are coded. Sides are halved longest first (as in Vinkler, Bittner and
// Havran 2017), so that a flat or thin box wastes no bits: one axis alone, then two in turn, then
// all three. Of sides within a factor of two, z comes before y before x.
typedef struct {
  float3 half_low;
  float3 scale;
  uint3 axes;  // In the order that they start to be halved.
  uint alone;
  uint paired;
} Coder;

INLINE Coder coder_for(global const uint* box) {
  const float3 low =
      (float3)(ordered_value(~box[0]), ordered_value(~box[1]), ordered_value(~box[2]));
  const float3 high = (float3)(ordered_value(box[3]), ordered_value(box[4]), ordered_value(box[5]));
  const float3 size = 0.5f * high - 0.5f * low;
  const float longest = fmax(size.x, fmax(size.y, size.z));
  const float3 part = size / (longest == 0 ? 1 : longest);
  // A sort key per axis: four times the halvings before its first, plus its rank among equal sides.
  const uint3 wait =
      (min(as_uint3((float3)1) - as_uint3(part), (uint3)(32u << 23)) >> 23) * 4 + (uint3)(2, 1, 0);
  const uint a = min(min(wait.x, wait.y), wait.z);
  const uint c = max(max(wait.x, wait.y), wait.z);
  const uint b = wait.x + wait.y + wait.z - a - c;
  const Coder coder = {0.5f * low, 1 / fmax(size, (float3)FLT_MIN), 2 - (uint3)(a, b, c) % 4, b / 4,
                       min(c / 4 - b / 4, 16u)};
  return coder;
}

INLINE uint morton_code(const Coder coder, const float3 point) {
  const float3 share = fma(point, (float3)0.5f, -coder.half_low) * coder.scale;
  const uint3 fixed = convert_uint3(clamp(share, 0.0f, 0x1.fffffep-1f) * 0x1p32f);
#define ALONG(axis) (axis == 0 ? fixed.x : axis == 1 ? fixed.y : fixed.z)
  uint first = ALONG(coder.axes.x);
  uint second = ALONG(coder.axes.y);
  ulong code = take_bits(&first, coder.alone);
  if (coder.paired != 0) {
    code = code << 2 * coder.paired | spread_by_two(take_bits(&first, coder.paired)) << 1 |
           spread_by_two(take_bits(&second, coder.paired));
  }
  const uint used = coder.alone + 2 * coder.paired;
  if (used >= 32) return code >> (used - 32);
  const uint rest = spread_by_three(first >> 21) << 1 | spread_by_three(second >> 21) |
                    spread_by_three(ALONG(coder.axes.z) >> 22) << 2;
  return (code << 32 | rest) >> used;
}

// Writes the Morton codes. Points that are not finite get the highest code, which no other has.
// An item is `stretch` points: many on a CPU, since each work-item makes a Coder.
kernel void code_points(RANGE, SPAN(const float, points), global const uint* restrict order,
                        global const uint* restrict runs, global const uint* restrict bounds,
                        const uint bounds_at, const uint count, const uint stretch,
                        global uint* restrict codes) {
  uint coded_run = 0;
  Coder coder = coder_for(RUN_BOUNDS(0));
  FOR_EACH_ITEM (item) {
    ROLLED
    for (uint i = item * stretch; i < min((uint)(item + 1) * stretch, count); ++i) {
      const uint run = runs ? runs[i] : 0;
      const float3 point = point_at(ITEM(points, order ? order[i] : i));
      if (run != coded_run) coder = coder_for(RUN_BOUNDS(run));
      coded_run = run;
      codes[i] = is_finite(point) ? min(morton_code(coder, point), 0xFFFFFFFEu) : 0xFFFFFFFFu;
    }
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

// The last round of keys, from sorted `words`: each word with its lowest bit set if it repeats the
// one before. The first of equal points is then split from the rest.
kernel void mark_repeats(RANGE, global const uint* words, SPAN(uint, keys)) {
  FOR_EACH_ITEM (i) *ITEM(keys, i) = words[i] << 1 | (i != 0 && words[i] == words[i - 1]);
}
