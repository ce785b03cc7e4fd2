// The ray kernels, for the surface whose header comes first. A program has those of one PURPOSE.
#pragma once

#include "query/hit_fields.h"
#include "query/hit_list.h"

#define RAYS SPAN(const float, rays), const uint width

#if TEAM
#define RAY_KERNEL(name) TILE_KERNEL void name##_in_teams
#define FOR_EACH_RAY(i)       \
  local Team shared;          \
  local Team* team = &shared; \
  const ulong i = TILE;
#define LEADER (get_local_id(0) == 0)
#else
#define RAY_KERNEL(name) kernel void name
#define FOR_EACH_RAY(i) FOR_EACH_ITEM (i)
#define LEADER true
#endif

#if PURPOSE == CLOSEST

RAY_KERNEL(closest_hits)(RANGE, SURFACE_PARAMETERS, RAYS, FIELD_PARAMETERS) {
  FOR_EACH_RAY(i) {
    Ray ray = {0};
    Found found = nothing_found(0, 0);
    const bool casting = load_ray(ITEM(rays, i), width, &ray) && !SURFACE_EMPTY;
    walk(SURFACE_ARGUMENTS, casting, &ray, &found TEAM_ARGUMENT);
    if (found.number == MISS ? LEADER : found.slot != MISS) {
      write_hit(SURFACE_ARGUMENTS, FIELD_ARGUMENTS, i, &ray.line, ray.t_max, found.slot);
    }
  }
}

#elif PURPOSE == ANY

RAY_KERNEL(any_hits)(RANGE, SURFACE_PARAMETERS, RAYS, SPAN(uchar, hit)) {
  FOR_EACH_RAY(i) {
    Ray ray = {0};
    Found found = nothing_found(0, 0);
    const bool casting = load_ray(ITEM(rays, i), width, &ray) && !SURFACE_EMPTY;
    walk(SURFACE_ARGUMENTS, casting, &ray, &found TEAM_ARGUMENT);
    if (LEADER) *ITEM(hit, i) = found.count != 0;
  }
}

#else

// The start of the block that the host reads: see lib/query/hit_lists.cpp.
typedef struct {
  ulong hits;
  uint spilled;
  uint overflowed;
} ListTotals;

// Ray i has `room` records of its own. A ray with more hits takes what it needs of the spill area
// that follows them all, and is cast again. If that is full, its count is still right for `touched`
// and the host repeats the launch with more.
RAY_KERNEL(list_hits)
(RANGE, SURFACE_PARAMETERS, RAYS, const uint merge, global Record* records, const uint room,
 const uint spill_start, const uint spill_room, global ListTotals* totals, global uint* starts,
 global uint* counts) {
  FOR_EACH_RAY(i) {
    Ray ray = {0};
    uint start = i * room;
    Found found = nothing_found(records + start, room);
    bool casting = load_ray(ITEM(rays, i), width, &ray) && !SURFACE_EMPTY;
    do {
      walk(SURFACE_ARGUMENTS, casting, &ray, &found TEAM_ARGUMENT);
      casting = found.count > found.room;
      uint place = casting && LEADER ? atomic_add(&totals->spilled, found.count) : 0;
#if TEAM
      if (LEADER) team->number = place;
      barrier(CLK_LOCAL_MEM_FENCE);
      place = team->number;
#endif
      casting &= place <= spill_room && found.count <= spill_room - place;
      if (casting) {
        start = spill_start + place;
        found = nothing_found(records + start, found.count);
      }
    } while (casting);
    TEAM_BARRIER;
    const bool recorded = found.count <= found.room;
    sort_records(SURFACE_ARGUMENTS, found.records, recorded ? found.count : 0);
    TEAM_BARRIER;
    if (LEADER) {
      if (!recorded) atomic_or(&totals->overflowed, 1);
      starts[i] = start;
      counts[i] = recorded && merge
                      ? merge_records(SURFACE_ARGUMENTS, &ray.line, found.records, found.count)
                      : found.count;
    }
  }
}

// Hit `first_hit + i` of all the lists. `ends` has where each ray's list ends, and `base` is where
// the first begins.
kernel void write_hits(RANGE, SURFACE_PARAMETERS, RAYS, const uint ray_count,
                       SPAN(const ulong, ends), const ulong base, const ulong first_hit,
                       global const uint* starts, global const Record* records, FIELD_PARAMETERS) {
  FOR_EACH_ITEM (i) {
    const ulong hit = first_hit + i;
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
    if (us || sides || points) load_ray(ITEM(rays, owner), width, &ray);
    write_hit(SURFACE_ARGUMENTS, FIELD_ARGUMENTS, i, &ray.line, record.t, SLOT_OF(record));
  }
}

#endif
