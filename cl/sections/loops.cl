// Writes the points of a section's loops, and measures the closed ones.
#include "sections/cut.h"
#include "sections/steps.h"

// `axis` is that of the planes' normal, or 3.
#define POINT_PARAMETERS                                                         \
  global const Cut *restrict cuts, global const Placement *restrict placements,  \
      global const Plane *restrict planes, const uint axis, SPAN(ulong, points), \
      SPAN(uint, numbers)
#define POINT_ARGUMENTS cuts, placements, planes, axis, PASS_SPAN(points), PASS_SPAN(numbers)

INLINE Fine between(const real a, const real b, const Fine share) {
  return fine_plus(fine(a), fine_times(share, fine_minus(fine(b), fine(a))));
}

// Writes where a segment starts or, for the end of an open chain, where it `leaves` its triangle.
INLINE void write_point(POINT_PARAMETERS, const uint at, const uint own, const uint plane,
                        const bool leaves) {
  global const Cut* cut = cuts + own;
  global const Placement* placement = placements + cut->placement;
  const uint edge = leaves != cut->leaves_short ? 2 : plane < cut->levels[1] ? 0 : 1;
  const Point a = cut->corners[lower_end(edge)];
  const Point b = cut->corners[upper_end(edge)];
  const Fine start = along_row(placement->height, a);
  const Fine rise = fine_minus(planes[plane].offset, start);
  const Fine whole = fine_minus(along_row(placement->height, b), start);
  const Fine share = !(coarse(rise) > 0)                   ? fine(0)
                     : coarse(fine_minus(whole, rise)) > 0 ? fine_over(rise, whole)
                                                           : fine(1);
  const Fine p[3] = {between(a.x, b.x, share), between(a.y, b.y, share), between(a.z, b.z, share)};
#pragma unroll
  for (uint k = 0; k < 3; ++k) {
    global const Fine* row = placement->pose[k];
    Fine turned = p[k];
    if ((placement->flags & ONLY_SHIFTED) == 0) {
      turned = fine_plus(fine_plus(fine_times(row[0], p[0]), fine_times(row[1], p[1])),
                         fine_times(row[2], p[2]));
    }
    ITEM(points, at)
    [k] = k == axis ? planes[plane].coordinate : bits_of_fine(fine_plus(turned, row[3]));
  }
  *ITEM(numbers, at) = leaves ? MISS : cut->number;
}

// The items are the runs, and then the chains, for those that have none. `firsts` has the first
// point of each chain.
kernel void write_loops(RANGE, POINT_PARAMETERS, global const Step* restrict steps,
                        global const Run* restrict runs, const uint run_count,
                        global const Window* restrict windows, global const Chain* restrict chains,
                        global const uint* restrict firsts) {
  FOR_EACH_ITEM (i) {
    const uint loop = i < run_count ? runs[windows[i].run].loop : i - run_count;
    const Chain chain = chains[loop];
    uint cut = chain.cut;
    uint count = chain.kind == CLOSED_WITHOUT_RUN ? chain.length : 0;
    int place = 0;
    if (i < run_count) {
      cut = runs[i].cut;
      count = runs[i].length;
      place = windows[i].since - count;
    }
    place -= chain.kind != OPEN;
    const uint first = firsts[loop];
    const bool has_end = i < run_count && runs[i].next == MISS;
    for (uint k = 0; k < count + has_end; ++k, ++place) {
      const uint at = first + place + (place < 0 ? chain.length : 0);
      write_point(POINT_ARGUMENTS, at, cut, chain.plane, k == count);
      if (k + 1 < count) cut = next_cut(steps[cut], chain.plane);
    }
  }
}

// Loops are measured in their projection on the axes `x` and `y`, from their first points. Each
// is cut into blocks of segments, so that sums are taken in a fixed order.
#define BLOCK 32

// As in lib/sections/records.hpp.
typedef struct {
  uint first;
  uint length;  // 0 for an open chain.
  float scale;  // A power of two that keeps products in range.
} Loop;

typedef struct {
  float4 box;  // Low x and y, and high x and y.
  Fine area;   // Twice that.
} Block;

typedef struct {
  float4 box;
  ulong area;
  ulong x, y;  // Of the first point.
} __attribute__((aligned(16))) Measure;

#define LOOP_PARAMETERS                                                                     \
  SPAN(const ulong, points), const uint x, const uint y, global const Loop *restrict loops, \
      global const uint *restrict block_ends
#define LOOP_ARGUMENTS PASS_SPAN(points), x, y, loops, block_ends

typedef struct {
  Fine x, y;
} Flat;

INLINE Flat flat_point(LOOP_PARAMETERS, const uint at) {
  const Flat p = {fine_of_bits(ITEM(points, at)[x]), fine_of_bits(ITEM(points, at)[y])};
  return p;
}

INLINE Flat seen_from(const Flat origin, const float scale, const Flat p) {
  const Flat seen = {fine_minus(p.x, origin.x) * scale, fine_minus(p.y, origin.y) * scale};
  return seen;
}

// Point `k` of a loop, which may be its length.
INLINE Flat loop_point(LOOP_PARAMETERS, const Loop loop, const Flat origin, const uint k) {
  const uint at = loop.first + (k < loop.length ? k : 0);
  return seen_from(origin, loop.scale, flat_point(LOOP_ARGUMENTS, at));
}

INLINE float2 in_floats(const Flat p) { return (float2)((float)coarse(p.x), (float)coarse(p.y)); }

INLINE float4 joined_box(const float4 a, const float4 b) {
  return (float4)(fmin(a.xy, b.xy), fmax(a.zw, b.zw));
}

INLINE uint first_block(LOOP_PARAMETERS, const uint loop) {
  return loop == 0 ? 0 : block_ends[loop - 1];
}

kernel void measure_blocks(RANGE, LOOP_PARAMETERS, const uint loop_count,
                           global Block* restrict blocks) {
  FOR_EACH_ITEM (i) {
    const uint number = holder_of(block_ends, loop_count, i);
    const Loop loop = loops[number];
    const Flat origin = flat_point(LOOP_ARGUMENTS, loop.first);
    const uint first = (i - first_block(LOOP_ARGUMENTS, number)) * BLOCK;
    Flat a = loop_point(LOOP_ARGUMENTS, loop, origin, first);
    Block block = {in_floats(a).xyxy, fine(0)};
    for (uint k = first; k < min(first + BLOCK, loop.length); ++k) {
      const Flat b = loop_point(LOOP_ARGUMENTS, loop, origin, k + 1);
      block.area = fine_plus(block.area, fine_minus(fine_times(a.x, b.y), fine_times(a.y, b.x)));
      block.box = joined_box(block.box, in_floats(b).xyxy);
      a = b;
    }
    blocks[i] = block;
  }
}

kernel void measure_loops(RANGE, LOOP_PARAMETERS, global const Block* restrict blocks,
                          global Measure* restrict measures) {
  FOR_EACH_ITEM (i) {
    Block sum = {(float4)0, fine(0)};
    for (uint k = first_block(LOOP_ARGUMENTS, i); k < block_ends[i]; ++k) {
      sum.area = fine_plus(sum.area, blocks[k].area);
      sum.box = joined_box(sum.box, blocks[k].box);
    }
    global const ulong* first = ITEM(points, loops[i].first);
    const Measure measure = {sum.box, bits_of_fine(sum.area), first[x], first[y]};
    measures[i] = measure;
  }
}

// For pairs of a hole and an outline: whether the outline winds round the middle of the hole's last
// segment. That one has a length, and so touches no other loop.
kernel void test_holes(RANGE, LOOP_PARAMETERS, global const Block* restrict blocks,
                       SPAN(const uint, pairs), SPAN(uchar, holds)) {
  FOR_EACH_ITEM (i) {
    const Loop hole = loops[ITEM(pairs, i)[0]];
    const uint number = ITEM(pairs, i)[1];
    const Loop loop = loops[number];
    const Flat origin = flat_point(LOOP_ARGUMENTS, loop.first);
    const Flat from = flat_point(LOOP_ARGUMENTS, hole.first + hole.length - 1);
    const Flat to = flat_point(LOOP_ARGUMENTS, hole.first);
    const float2 p = 0.5f * (in_floats(seen_from(origin, loop.scale, from)) +
                             in_floats(seen_from(origin, loop.scale, to)));
    int winding = 0;
    global const Block* block = blocks + first_block(LOOP_ARGUMENTS, number);
    for (uint first = 0; first < loop.length; first += BLOCK, ++block) {
      if (p.y < block->box.y || p.y >= block->box.w || p.x > block->box.z) continue;
      float2 a = in_floats(loop_point(LOOP_ARGUMENTS, loop, origin, first)) - p;
      for (uint k = first; k < min(first + BLOCK, loop.length); ++k) {
        const float2 b = in_floats(loop_point(LOOP_ARGUMENTS, loop, origin, k + 1)) - p;
        const int rises = (b.y > 0) - (a.y > 0);
        if ((a.x * b.y > a.y * b.x) == (rises > 0)) winding += rises;
        a = b;
      }
    }
    *ITEM(holds, i) = winding != 0;
  }
}
