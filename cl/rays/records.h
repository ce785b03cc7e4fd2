// Sorts the recorded hits of one ray, and merges those at a shared edge or vertex. The including
// file defines SURFACE_PARAMETERS, a Record with a marked `slot`, and:
//
//   comes_before()      the order of two records
//   may_merge()         whether two have one t, and are of one surface
//   border_of_record()  the Border of one, from the Caster that stands for its ray
#pragma once

#include "rays/shared_border.h"

INLINE void order_records(SURFACE_PARAMETERS, global Record* records, const uint i, const uint j) {
  const Record first = records[i];
  const Record second = records[j];
  if (comes_before(SURFACE_ARGUMENTS, second, first)) {
    records[i] = second;
    records[j] = first;
  }
}

// Batcher's bitonic network with every comparison ascending, so that it takes any count. It needs
// no memory, and `lanes` can share each stage. A whole group takes the stages of its `longest`
// list.
INLINE void sort_records(SURFACE_PARAMETERS, global Record* records, const uint count,
                         const uint lane, const uint lanes, const uint longest) {
  uint block = 1;
  uint gap = 1;
  do {
#if COOPERATIVE
    GROUP_BARRIER;
#endif
    for (uint i = lane; i < count; i += lanes) {
      const uint j = i ^ (gap == block ? 2 * gap - 1 : gap);
      if (i < j && j < count) order_records(SURFACE_ARGUMENTS, records, i, j);
    }
    if (gap == 1) block *= 2;
    gap = gap == 1 ? block : gap / 2;
  } while (block < longest);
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

// Merges sorted hits on the same edge or vertex from the same side, and returns how many are left.
// Such hits have equal t, but so may two thin walls far away, so positions are compared too.
INLINE uint merge_records(SURFACE_PARAMETERS, const Caster* caster, global Record* records,
                          const uint count) {
  uint kept = 0;
  uint run = 0;  // The first kept record with the current t.
  for (uint i = 0; i < count; ++i) {
    const Record record = records[i];
    if (kept != 0 && !may_merge(records[kept - 1], record)) run = kept;
    bool merged = false;
    if ((record.slot & ON_BORDER) && run < kept) {
      const Border border = border_of_record(SURFACE_ARGUMENTS, caster, record);
      for (uint k = run; k < kept && !merged; ++k) {
        if (!(records[k].slot & ON_BORDER)) continue;
        const Border other = border_of_record(SURFACE_ARGUMENTS, caster, records[k]);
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

// Sorts the records of one work-item's ray, and returns whether any may merge.
INLINE bool sort_own_records(SURFACE_PARAMETERS, global Record* records, const uint count) {
  if (count <= FEW_RECORDS) {
    sort_few_records(SURFACE_ARGUMENTS, records, count);
  } else {
    sort_records(SURFACE_ARGUMENTS, records, count, 0, 1, count);
  }
  bool tied = false;
  for (uint k = 1; k < count; ++k) tied |= may_merge(records[k - 1], records[k]);
  return tied;
}
