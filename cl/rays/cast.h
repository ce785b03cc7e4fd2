// The ray kernels, for the surface whose header comes first. A program has those of one PURPOSE.
#pragma once

#include "primitives/lists.h"
#include "rays/cooperative.h"
#include "rays/per_item.h"

#if PURPOSE == LIST && !FAST_PATH

#if !COOPERATIVE
// Sorts and merges what list_hits has recorded.
kernel void order_hits(RANGE, SURFACE_PARAMETERS, RAYS, const uint merge, global Record* records,
                       global const ListTotals* totals, global const uint* starts,
                       global uint* counts) {
  FOR_EACH_ITEM (place) {
    const uint i = shuffled(range_order, place);
    const uint count = counts[i];
    if (count < 2 || totals->overflowed) continue;
    global Record* own = records + starts[i];
    const bool tied = sort_own_records(SURFACE_ARGUMENTS, own, count);
    Ray ray;
    if (merge && tied && load_ray(ITEM(rays, i), width, &ray)) {
      counts[i] = merge_records(SURFACE_ARGUMENTS, &ray.line, own, count);
    }
  }
}
#endif

// On a CPU one work-item writes a run of hits, and searches only for the ray of the first.
#define HITS_TO_A_SEARCH (DEVICE_CPU ? 32 : 1)

// Item i writes hit `first + i`, counted through all lists. The host may launch this before it has
// read `totals`, so items beyond the last hit do nothing.
kernel void write_hits(RANGE, SURFACE_PARAMETERS, RAYS, LISTS, const uint first,
                       global const ListTotals* totals, global const uint* starts,
                       global const Record* records, FIELD_PARAMETERS) {
  FOR_EACH_ITEM (item) {
    if ((item - range_first) % HITS_TO_A_SEARCH != 0) continue;
    uint owner = 0;
    for (uint k = 0; k < HITS_TO_A_SEARCH && item + k < range_end; ++k) {
      const uint hit = first + item + k;
      if (totals->overflowed || hit >= totals->hits) return;
      if (k == 0) owner = list_of(THE_LISTS, hit);
      while (k != 0 && list_start(THE_LISTS, owner + 1) <= hit) ++owner;
      const Record record = records[starts[owner] + (hit - list_start(THE_LISTS, owner))];
      Ray ray = {0};
      if (RETESTS) load_ray(ITEM(rays, owner), width, &ray);
      write_hit(SURFACE_ARGUMENTS, FIELD_ARGUMENTS, item + k, &ray.line, record.t, SLOT_OF(record),
                triangle_number(SURFACE_ARGUMENTS, SLOT_OF(record)));
    }
  }
}

#endif
