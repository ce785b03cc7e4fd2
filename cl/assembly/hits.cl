// What follows the search for an assembly's hits: sorting lists, and the fields that come from
// testing a triangle again.
#include "assembly/part_ray.h"
#include "geometry/normal.h"
#include "primitives/lists.h"
#include "rays/ray.h"
#include "rays/shared_border.h"
#include "rays/spill.h"

#define SURFACE_PARAMETERS ASSEMBLY_PARAMETERS, RAY_PARAMETERS
#define SURFACE_ARGUMENTS ASSEMBLY_ARGUMENTS, RAY_ARGUMENTS

#define DETAIL_PARAMETERS \
  SPAN(float, us), SPAN(float, vs), SPAN(char, sides), SPAN(ulong, points), SPAN(float, normals)
#define DETAIL_ARGUMENTS \
  PASS_SPAN(us), PASS_SPAN(vs), PASS_SPAN(sides), PASS_SPAN(points), PASS_SPAN(normals)

// A normal is taken into the world by the inverse's transpose, which keeps a mirror's outside.
INLINE float3 world_normal(global const Instance* instance, const Triangle t) {
  const Point own = sure_normal(t.a, t.b, t.c);
  const Point normal = near_one(point_of(dot_product(as_point(instance->inverse[0].xyz), own),
                                         dot_product(as_point(instance->inverse[1].xyz), own),
                                         dot_product(as_point(instance->inverse[2].xyz), own)));
  return as_vector(normal) / sqrt(dot_product(normal, normal)) + 0.0f;
}

// Writes item `i` of the fields, for a hit of ray `ray`. The instance's `index` is MISS for a miss.
INLINE void describe_hit(SURFACE_PARAMETERS, DETAIL_PARAMETERS, const ulong i, const uint ray,
                         const uint index, const uint slot) {
  Crossing crossing = {0, 0, 0, 0, 0};
  float3 normal = 0;
  if (index != MISS) {
    global const Instance* instance = instances + index;
    const Triangle t = triangle_of_part(triangles, vertices, instance->place, slot);
    const Line line = line_in_part(RAY_ARGUMENTS, ray, instance);
    crossing = cross_triangle(&line, t.a, t.b, t.c);
    if (points) {
      store_in_world(instance, posed(instance, as_point(hit_point(t, crossing))), ITEM(points, i));
    }
    if (normals) normal = world_normal(instance, t);
  } else if (points) {
    store_no_point(ITEM(points, i));
  }
  if (us) {
    *ITEM(us, i) = crossing.u;
    *ITEM(vs, i) = crossing.v;
  }
  if (sides) *ITEM(sides, i) = (char)crossing.side;
  if (normals) vstore3(normal, 0, ITEM(normals, i));
}

kernel void describe_instance_hits(RANGE, SURFACE_PARAMETERS, global const uint2* restrict slots,
                                   DETAIL_PARAMETERS) {
  FOR_EACH_ITEM (i) describe_hit(SURFACE_ARGUMENTS, DETAIL_ARGUMENTS, i, i, slots[i].x, slots[i].y);
}

INLINE uint number_of_record(SURFACE_PARAMETERS, const Record record) {
  return triangles[instances[record.instance].place.triangles + SLOT_OF(record)].w;
}

INLINE bool comes_before(SURFACE_PARAMETERS, const Record a, const Record b) {
  if (a.t != b.t) return a.t < b.t;
  if (a.instance != b.instance) return a.instance < b.instance;
  return number_of_record(SURFACE_ARGUMENTS, a) < number_of_record(SURFACE_ARGUMENTS, b);
}

INLINE bool may_merge(const Record a, const Record b) {
  return a.t == b.t && a.instance == b.instance;
}

// The number of a ray.
typedef uint Caster;

INLINE Border border_of_record(SURFACE_PARAMETERS, const Caster* ray, const Record record) {
  global const Instance* instance = instances + record.instance;
  return border_of(line_in_part(RAY_ARGUMENTS, *ray, instance),
                   triangle_of_part(triangles, vertices, instance->place, SLOT_OF(record)));
}

#include "rays/records.h"

// These two are as order_hits and write_hits in rays/cast.h.
kernel void order_instance_hits(RANGE, SURFACE_PARAMETERS, const uint merge, global Record* records,
                                global const ListTotals* totals, global const uint* starts,
                                global uint* counts) {
  FOR_EACH_ITEM (place) {
    const Caster ray = shuffled(range_order, place);
    const uint count = counts[ray];
    if (count < 2 || totals->overflowed) continue;
    global Record* own = records + starts[ray];
    if (sort_own_records(SURFACE_ARGUMENTS, own, count) && merge) {
      counts[ray] = merge_records(SURFACE_ARGUMENTS, &ray, own, count);
    }
  }
}

kernel void write_instance_hits(RANGE, SURFACE_PARAMETERS, LISTS, const uint first,
                                global const ListTotals* totals, global const uint* starts,
                                global const Record* records, SPAN(uint, hit_instances),
                                SPAN(uint, numbers), SPAN(ulong, ts), DETAIL_PARAMETERS) {
  FOR_EACH_ITEM (i) {
    const uint hit = first + i;
    if (totals->overflowed || hit >= totals->hits) return;
    const uint owner = list_of(THE_LISTS, hit);
    const Record record = records[starts[owner] + (hit - list_start(THE_LISTS, owner))];
    *ITEM(hit_instances, i) = instances[record.instance].number;
    *ITEM(numbers, i) = number_of_record(SURFACE_ARGUMENTS, record);
    if (ts) *ITEM(ts, i) = bits_of_ordered(record.t);
    if (us || sides || points || normals) {
      describe_hit(SURFACE_ARGUMENTS, DETAIL_ARGUMENTS, i, owner, record.instance, SLOT_OF(record));
    }
  }
}
