// Sorts the recorded hits of one ray, and merges those at a shared edge or vertex.
#pragma once

#include "rays/visit.h"

#define SLOT_OF(record) ((record).slot & ~ON_BORDER)

INLINE bool comes_before(SURFACE_PARAMETERS, const Record a, const Record b) {
  return a.t < b.t || (a.t == b.t && triangle_number(SURFACE_ARGUMENTS, SLOT_OF(a)) <
                                         triangle_number(SURFACE_ARGUMENTS, SLOT_OF(b)));
}

INLINE void order_records(SURFACE_PARAMETERS, global Record* records, const uint i, const uint j) {
  const Record first = records[i];
  const Record second = records[j];
  if (comes_before(SURFACE_ARGUMENTS, second, first)) {
    records[i] = second;
    records[j] = first;
  }
}

// Batcher's bitonic network with every comparison ascending, so that it takes any count. It needs
// no memory, and a group can share each stage.
INLINE void sort_records(SURFACE_PARAMETERS, global Record* records, const uint count) {
  uint block = 1;
  uint gap = 1;
  do {
    GROUP_BARRIER;
    for (uint i = COOPERATIVE ? get_local_id(0) : 0; i < count; i += COOPERATIVE ? GROUP_SIZE : 1) {
      const uint j = i ^ (gap == block ? 2 * gap - 1 : gap);
      if (i < j && j < count) order_records(SURFACE_ARGUMENTS, records, i, j);
    }
    if (gap == 1) block *= 2;
    gap = gap == 1 ? block : gap / 2;
  } while (block < count);
}

// For up to this many records, one work-item's insertion sort is faster than the network.
#define FEW_RECORDS 32

INLINE void sort_few_records(SURFACE_PARAMETERS, global Record* records, const uint count) {
  for (uint i = 1; i < count; ++i) {
    const Record record = records[i];
    uint place = i;
    for (; place != 0 && comes_before(SURFACE_ARGUMENTS, record, records[place - 1]); --place) {
      records[place] = records[place - 1];
    }
    if (place != i) records[place] = record;
  }
}

// The edge that a line passes through, with its ends in a fixed order; for a vertex they are equal.
typedef struct {
  Point first;
  Point last;
  int side;
} Border;

OUT_OF_LINE Border border_of(const Line line, const Triangle triangle) {
  const Crossing crossing =
      cross_exactly(line.origin, line.direction, rotate_axes(triangle.a, line.axis),
                    rotate_axes(triangle.b, line.axis), rotate_axes(triangle.c, line.axis));
  const Point p = crossing.barycentric_mask & 1   ? triangle.a
                  : crossing.barycentric_mask & 2 ? triangle.b
                                                  : triangle.c;
  const Point q = crossing.barycentric_mask & 4   ? triangle.c
                  : crossing.barycentric_mask & 2 ? triangle.b
                                                  : triangle.a;
  const bool in_order = point_before(p, q);
  const Border border = {in_order ? p : q, in_order ? q : p, crossing.side};
  return border;
}

// Merges sorted hits on the same edge or vertex from the same side, and returns how many are left.
// Such hits have equal t, but so may two thin walls far away, so positions are compared too.
INLINE uint merge_records(SURFACE_PARAMETERS, const Line* line, global Record* records,
                          const uint count) {
  uint kept = 0;
  uint run = 0;  // The first kept record with the current t.
  for (uint i = 0; i < count; ++i) {
    const Record record = records[i];
    if (kept != 0 && records[kept - 1].t != record.t) run = kept;
    bool merged = false;
    if ((record.slot & ON_BORDER) && run < kept) {
      const Border border = border_of(*line, load_triangle(SURFACE_ARGUMENTS, SLOT_OF(record)));
      for (uint k = run; k < kept && !merged; ++k) {
        if (!(records[k].slot & ON_BORDER)) continue;
        const Border other =
            border_of(*line, load_triangle(SURFACE_ARGUMENTS, SLOT_OF(records[k])));
        merged = other.side == border.side && same_point(other.first, border.first) &&
                 same_point(other.last, border.last);
      }
    }
    if (merged) continue;
    if (kept != i) records[kept] = record;
    ++kept;
  }
  return kept;
}
