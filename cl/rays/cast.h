// The ray kernels, for the surface whose header comes first. A program has those of one PURPOSE.
#pragma once

#include "rays/cooperative.h"
#include "rays/per_item.h"

#if PURPOSE == LIST && !FAST_PATH

#if !COOPERATIVE
// Sorts and merges what list_hits has recorded.
kernel void order_hits(RANGE, SURFACE_PARAMETERS, RAYS, const uint merge, global Record* records,
                       global const ListTotals* totals, global const uint* starts,
                       global uint* counts) {
  FOR_EACH_ITEM (i) {
    const uint count = counts[i];
    if (count < 2 || totals->overflowed) continue;
    global Record* own = records + starts[i];
    if (count <= FEW_RECORDS) {
      sort_few_records(SURFACE_ARGUMENTS, own, count);
    } else {
      sort_records(SURFACE_ARGUMENTS, own, count);
    }
    bool tied = false;
    for (uint k = 1; k < count; ++k) tied |= own[k - 1].t == own[k].t;
    Ray ray;
    if (merge && tied && load_ray(ITEM(rays, i), width, &ray)) {
      counts[i] = merge_records(SURFACE_ARGUMENTS, &ray.line, own, count);
    }
  }
}
#endif

// Hit `first_hit + i` of all the lists. `ends` has where each ray's list ends, and `base` is where
// the first begins. The host may launch this before it knows the `totals`.
kernel void write_hits(RANGE, SURFACE_PARAMETERS, RAYS, const uint ray_count,
                       SPAN(const ulong, ends), const ulong base, const ulong first_hit,
                       global const ListTotals* totals, global const uint* starts,
                       global const Record* records, FIELD_PARAMETERS) {
  FOR_EACH_ITEM (i) {
    const ulong hit = first_hit + i;
    if (totals->overflowed || hit - base >= totals->hits) return;
    uint owner = 0;
    for (uint last = ray_count - 1; owner < last;) {
      const uint middle = owner + (last - owner) / 2;
      if (*ITEM(ends, middle) <= hit) {
        owner = middle + 1;
      } else {
        last = middle;
      }
    }
    const Record record = records[starts[owner] + (hit - (owner ? *ITEM(ends, owner - 1) : base))];
    Ray ray = {0};
    if (RETESTS) load_ray(ITEM(rays, owner), width, &ray);
    write_hit(SURFACE_ARGUMENTS, FIELD_ARGUMENTS, i, &ray.line, record.t, SLOT_OF(record),
              triangle_number(SURFACE_ARGUMENTS, SLOT_OF(record)));
  }
}

#endif
