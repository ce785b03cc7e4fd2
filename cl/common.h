// What every kernel file includes first: the arithmetic rules and the launcher's conventions.
//
// The runtime defines, for every program:
//   GROUP_SIZE         the work-items of a TILE_KERNEL's group: a power of two, at most 256
//   DEVICE_CPU         1 on a CPU, else 0
//   DEVICE_NVIDIA      1 where inline PTX works, else 0
//   DEVICE_MAY_VOTE    1 where a wave's lanes may vote, if the compiler knows how, else 0
//   DEVICE_FAST_FMA    0 where fma is a routine in software, else 1
//   CORRECTLY_ROUNDED  1 where division and square root are, else 0
#pragma once

// Every device must round alike, so a product is fused only where the source says fma.
#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__((always_inline))

// Keeps a rarely run function from being inlined, where it would take registers from its caller.
#define OUT_OF_LINE static __attribute__((noinline))
#define ROLLED _Pragma("unroll 1")

// For the planes of a node's children, which may be rounded twice. PLANE_SLACK then doubles their
// padding, which also makes that overflow before a product does.
#if DEVICE_FAST_FMA
#define plane_fma fma
#define PLANE_SLACK 1
#else
#define plane_fma(a, b, c) ((a) * (b) + (c))
#define PLANE_SLACK 2
#endif

// The number that stands for no triangle or point.
#define MISS 0xFFFFFFFFu

// The first parameters of every kernel: the part of the range that this launch covers, and the
// order of its items for shuffled().
#define RANGE const ulong range_first, const ulong range_end, const uint4 range_order
#define PASS_RANGE range_first, range_end, range_order

// A kernel over items. It may be started with more or fewer work-items than it has items.
#define FOR_EACH_ITEM(i) \
  for (ulong i = range_first + get_global_id(0); i < range_end; i += get_global_size(0))

// The item at a place in the range, for a kernel whose items differ much in their work. Each launch
// then has a fair sample of them, and its time foretells the next one's. See
// lib/runtime/tuning/shuffle.hpp.
INLINE uint shuffled(const uint4 order, const uint place) {
  const uint strips = 128;
  const uint columns = order.x, first = order.y, width = order.z;
  uint strip = place % strips;
  uint column = place / strips;
  if (column >= columns) return place;
  if (column - first < width) {
    const uint turn = place - first * strips;
    strip = mul_hi(turn, order.w);
    strip += turn - strip * width >= width;
    column = first + turn - strip * width;
  }
  // Strips start at multiples of the golden ratio, lest all samples be at a picture's edge.
  column += mul_hi(strip * 0x9E3779B9u, columns);
  return strip * columns + min(column, column - columns);
}

// A kernel over tiles: one whole group works on tile number TILE, and may use barriers.
#define TILE_KERNEL __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) kernel
#define TILE (range_first + get_group_id(0))

// SPAN declares the kernel parameters for one host Span (buffer, offset, stride), PASS_SPAN passes
// them on, and ITEM is the address of item i. The buffer is null if the span was not given.
#define SPAN(type, name) global type *restrict name, const ulong name##_at, const uint name##_step
#define PASS_SPAN(name) name, name##_at, name##_step
#define ITEM(name, i) (name + name##_at + (ulong)(i)*name##_step)
