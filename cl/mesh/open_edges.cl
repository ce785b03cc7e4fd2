// Narrows down the edges that have no partner. Each edge adds a hash, with a sign for its
// direction, to one of many buckets. Partners cancel, so only the buckets of open edges end up
// other than zero, and the host sorts out the few edges of those.
#include "geometry/vector.h"
#include "mesh/hashes.h"
#include "mesh/view.h"

#include "mesh/edge_set.h"

// The bucket, and what to add to it: odd, or zero for an edge of no length. The ends are mixed,
// since their plain sums would cancel around a hole.
INLINE uint2 tally_of(const Point from, const Point to, const uint bucket_count) {
  const ulong one = hash_point(from).x;
  const ulong other = hash_point(to).x;
  const ulong hash = edge_key(one, other);
  const uint odd = (uint)hash | 1;
  const uint tally = one == other ? 0 : one < other ? odd : -odd;
  return (uint2)(slot_for(hash, bucket_count), tally);
}

// About 16 times as long as wide, or more.
INLINE bool is_sliver(const Triangle t) {
  const real size = sum_of_sizes(minus(t.b, t.a)) + sum_of_sizes(minus(t.c, t.a));
  const real scale = inverse_power(power_below(size));
  const Point u = times(scale, minus(t.b, t.a));
  const Point v = times(scale, minus(t.c, t.a));
  return fmax(dot_product(u, u), dot_product(v, v)) > 16 * length_of(cross_product(u, v));
}

// The word after the buckets counts slivers.
kernel void tally_edges(RANGE, MESH_PARAMETERS, const uint bucket_count, global uint* buckets) {
  FOR_EACH_ITEM (slot) {
    const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
    if (!is_visible(MASK_ARGUMENTS, t)) continue;
    const uint2 ab = tally_of(t.a, t.b, bucket_count);
    const uint2 bc = tally_of(t.b, t.c, bucket_count);
    const uint2 ca = tally_of(t.c, t.a, bucket_count);
    atomic_add(buckets + ab.x, ab.y);
    atomic_add(buckets + bc.x, bc.y);
    atomic_add(buckets + ca.x, ca.y);
    if (is_sliver(t)) atomic_inc(buckets + bucket_count);
  }
}

// `count` starts as zero. Edges beyond `room` are counted, but not written.
#define LIST_PARAMETERS                                                                     \
  const uint bucket_count, global const uint *buckets, const uint room, global uint *count, \
      global Point *ends
#define LIST_ARGUMENTS bucket_count, buckets, room, count, ends

INLINE void list_if_suspect(LIST_PARAMETERS, const Point from, const Point to) {
  const uint2 tally = tally_of(from, to, bucket_count);
  if (tally.y == 0 || buckets[tally.x] == 0) return;
  const uint place = atomic_inc(count);
  if (place >= room) return;
  ends[2 * place] = from;
  ends[2 * place + 1] = to;
}

kernel void list_suspect_edges(RANGE, MESH_PARAMETERS, LIST_PARAMETERS) {
  FOR_EACH_ITEM (slot) {
    const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
    if (!is_visible(MASK_ARGUMENTS, t)) continue;
    list_if_suspect(LIST_ARGUMENTS, t.a, t.b);
    list_if_suspect(LIST_ARGUMENTS, t.b, t.c);
    list_if_suspect(LIST_ARGUMENTS, t.c, t.a);
  }
}
