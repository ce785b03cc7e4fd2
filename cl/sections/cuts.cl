// Finds the triangles that planes cut, and links them across their edges.
#include "geometry/plane_side.h"
#include "mesh/hashes.h"
#include "mesh/view.h"
#include "sections/cut.h"
#include "sections/steps.h"

// The items are the triangles of `placement_count` placements, from `first_placement` on. `faces`
// are as outward_faces() gives them.
#define PIECE_PARAMETERS                                                       \
  global const uint4 *restrict triangles, VERTEX_PARAMETERS, MASK_PARAMETERS,  \
      global const uchar *restrict faces, const uint first_triangle,           \
      global const Placement *restrict placements, const uint first_placement, \
      const uint placement_count, global const Plane *restrict planes, const uint plane_count
#define PIECE_ARGUMENTS                                                                            \
  triangles, VERTEX_ARGUMENTS, MASK_ARGUMENTS, faces, first_triangle, placements, first_placement, \
      placement_count, planes, plane_count

typedef struct {
  global const Placement* placement;
  uint4 slot;
  uint place;  // Its place among the items, if they were in the caller's order.
} Item;

INLINE Item item_of(PIECE_PARAMETERS, const uint i) {
  global const Placement* placement = placements + first_placement;
  const ulong base = placement->first_item;
  for (uint left = placement_count; left > 1; left -= left / 2) {
    if (placement[left / 2].first_item - base <= i) placement += left / 2;
  }
  const uint first = placement->first_item - base;
  const uint4 slot = triangles[(ulong)placement->triangles + (i - first)];
  const Item item = {placement, slot, first + slot.w};
  return item;
}

INLINE Triangle triangle_of_item(VERTEX_PARAMETERS, const Item item) {
  vertices += item.placement->vertices;
  return triangle_of(VERTEX_ARGUMENTS, item.slot);
}

// 1, 0, or 255 for -1.
INLINE uint facing_of_item(global const uchar* faces, const Item item) {
  return item.placement->faces != MISS ? faces[(ulong)item.placement->faces + item.slot.w] : 1;
}

// A coordinate as a double. If it is `lowered`, it is the end of the doubles that round to it at
// which its product with `factor` is least.
INLINE ulong exact_coordinate(const real number, const ulong factor, const bool lowered) {
  const ulong bits = double_bits(number);
  const ulong half_step = lowered && number != 0 ? 1ul << 28 : 0;
  return (bits ^ factor) >> 63 ? bits + half_step : bits - half_step;
}

// The number of planes that a vertex is above, or with `or_on`, above or on. A rounded vertex is
// above only if it was before rounding, so that a plane at a face's own height is in that face.
// Each side is taken from reals, from fine numbers or from integers: the first that is sure.
INLINE uint level_of(global const Placement* placement, const Point p, global const Plane* planes,
                     const uint count, const bool or_on) {
  global const Fine* row = placement->height;
  global const ulong* exact = placement->exact_height;
  const bool lowered = !or_on && (placement->flags & WAS_ROUNDED) != 0;
  const Point terms = point_of(coarse(row[0]) * p.x, coarse(row[1]) * p.y, coarse(row[2]) * p.z);
  const real height = terms.x + terms.y + terms.z + coarse(row[3]);
  const real size = sum_of_sizes(terms) + fabs(coarse(row[3]));
  const real slack =
      16 * REAL_MIN * (1 + sum_of_sizes(p)) + (lowered ? 2 * ROUNDOFF * sum_of_sizes(terms) : 0);
  uint level = 0;
  for (uint end = count; level < end;) {
    const uint middle = (level + end) / 2;
    real above = height - coarse(planes[middle].offset);
    if (!(fabs(above) > 8 * ROUNDOFF * size + slack)) {
      above = coarse(fine_minus(along_row(row, p), planes[middle].offset));
      if (!(fabs(above) > 2 * FINE_ERROR * size + slack)) {
        above =
            exact_plane_side(exact, exact_coordinate(p.x, exact[0], lowered),
                             exact_coordinate(p.y, exact[1], lowered),
                             exact_coordinate(p.z, exact[2], lowered), planes[middle].exact_offset);
      }
    }
    const bool passed = above > 0 || (or_on && above == 0);
    level = passed ? middle + 1 : level;
    end = passed ? end : middle;
  }
  return level;
}

INLINE uint3 levels_of(global const Placement* placement, const Triangle t,
                       global const Plane* planes, const uint count) {
  return (uint3)(level_of(placement, t.a, planes, count, false),
                 level_of(placement, t.b, planes, count, false),
                 level_of(placement, t.c, planes, count, false));
}

// A triangle with two equal corners closes no gap, and is left out.
kernel void find_cuts(RANGE, PIECE_PARAMETERS, global uint* restrict is_cut) {
  FOR_EACH_ITEM (i) {
    const Item item = item_of(PIECE_ARGUMENTS, i);
    const Triangle t = triangle_of_item(VERTEX_ARGUMENTS, item);
    const uint3 levels = is_visible(MASK_ARGUMENTS, t)
                             ? levels_of(item.placement, t, planes, plane_count)
                             : (uint3)0;
    is_cut[item.place] = (levels.x != levels.y || levels.y != levels.z) &&
                         facing_of_item(faces, item) != 0 && !same_point(t.a, t.b) &&
                         !same_point(t.b, t.c) && !same_point(t.c, t.a);
  }
}

kernel void gather_cuts(RANGE, PIECE_PARAMETERS, global const uint* restrict is_cut,
                        global const uint* restrict totals, global Cut* restrict cuts) {
  FOR_EACH_ITEM (i) {
    const Item item = item_of(PIECE_ARGUMENTS, i);
    if (!is_cut[item.place]) continue;
    const Triangle t = triangle_of_item(VERTEX_ARGUMENTS, item);
    const uint3 levels = levels_of(item.placement, t, planes, plane_count);
    const uint a = (levels.y < levels.x) + (levels.z < levels.x);
    const uint b = (levels.x <= levels.y) + (levels.z < levels.y);
    const uint c = 3 - a - b;
    global Cut* cut = cuts + (totals[item.place] - 1);
    cut->corners[a] = t.a;
    cut->corners[b] = t.b;
    cut->corners[c] = t.c;
    cut->levels[a] = levels.x;
    cut->levels[b] = levels.y;
    cut->levels[c] = levels.z;
    const Point lowest = either(a == 0, t.a, either(b == 0, t.b, t.c));
    cut->tip_end = level_of(item.placement, lowest, planes, cut->levels[1], true);
    cut->number = first_triangle + t.number;
    cut->placement = item.placement - placements;
    // A segment leaves by the edge that runs upwards.
    const bool mirrored = (item.placement->flags & MIRRORED) != 0;
    cut->leaves_short = (b == (a + 1) % 3) != ((facing_of_item(faces, item) > 1) != mirrored);
  }
}

// Half-edge 3 c + e is edge e of cut c. Those that a plane cuts are on the lists of a hash table.
// The x of an entry is the next on its list. Its y is more of the hash, and 1 where segments leave.
#define EDGE_PARAMETERS                                                                 \
  global const Cut *restrict cuts, global const uint *restrict heads, const uint slots, \
      global const uint2 *restrict entries
#define EDGE_ARGUMENTS cuts, heads, slots, entries

INLINE bool is_crossed(global const Cut* cut, const uint edge) {
  return cut->levels[lower_end(edge)] != cut->levels[upper_end(edge)];
}

kernel void list_cut_edges(RANGE, global const Cut* restrict cuts, global uint* heads,
                           const uint slots, global uint2* restrict entries,
                           global uint* restrict segments) {
  FOR_EACH_ITEM (i) {
    global const Cut* cut = cuts + (uint)i / 3;
    const uint edge = (uint)i % 3;
    if (edge == 2) segments[(uint)i / 3] = cut->levels[2] - cut->levels[0];
    if (!is_crossed(cut, edge)) continue;
    const ulong2 ends =
        hash_point(cut->corners[lower_end(edge)]) + hash_point(cut->corners[upper_end(edge)]).yx;
    const uint tag = (uint)mix_bits(ends + cut->placement).x & ~1u;
    const uint leaves = (edge < 2) == cut->leaves_short;
    entries[i] = (uint2)(atomic_xchg(heads + mul_hi(tag, slots), (uint)i), tag | leaves);
  }
}

// The next half-edge on the edge of `own`, from `at` on along its list; or MISS.
INLINE uint next_on_edge(EDGE_PARAMETERS, const uint own, uint at) {
  global const Cut* cut = cuts + own / 3;
  for (; at != MISS; at = entries[at].x) {
    if (at == own || (entries[at].y ^ entries[own].y) > 1) continue;
    global const Cut* other = cuts + at / 3;
    if (other->placement == cut->placement &&
        same_point(other->corners[lower_end(at % 3)], cut->corners[lower_end(own % 3)]) &&
        same_point(other->corners[upper_end(at % 3)], cut->corners[upper_end(own % 3)])) {
      break;
    }
  }
  return at;
}

#define FOR_EACH_ON_EDGE(other, own)                                                               \
  for (uint other = next_on_edge(EDGE_ARGUMENTS, own, heads[mul_hi(entries[own].y & ~1u, slots)]); \
       other != MISS; other = next_on_edge(EDGE_ARGUMENTS, own, entries[other].x))

// At an edge of many triangles, the nth that leaves is followed by the nth that enters, so bodies
// that touch keep their own loops. `ranks` get n, and the lowest half-edge of the other kind.
kernel void rank_cut_edges(RANGE, EDGE_PARAMETERS, global uint2* restrict ranks) {
  FOR_EACH_ITEM (i) {
    const uint own = i;
    if (!is_crossed(cuts + own / 3, own % 3)) continue;
    uint2 rank = (uint2)(0, MISS);
    FOR_EACH_ON_EDGE(other, own) {
      if (entries[other].y == entries[own].y) {
        rank.x += other < own;
      } else {
        rank.y = min(rank.y, other);
      }
    }
    ranks[own] = rank;
  }
}

// The cut across a half-edge, or MISS.
INLINE uint cut_across(EDGE_PARAMETERS, global const uint2* ranks, const uint own) {
  const uint2 rank = ranks[own];
  if (rank.x == 0) return rank.y != MISS ? rank.y / 3 : MISS;
  FOR_EACH_ON_EDGE(other, own) {
    if (entries[other].y != entries[own].y && ranks[other].x == rank.x) return other / 3;
  }
  return MISS;
}

// One cut in so many starts runs, and so does each that may start an open chain.
#define CUTS_TO_A_RUN 16

kernel void link_cuts(RANGE, EDGE_PARAMETERS, global const uint2* restrict ranks,
                      global const uint* restrict ends, global Step* restrict steps,
                      global uint* restrict runs) {
  FOR_EACH_ITEM (i) {
    global const Cut* cut = cuts + i;
    Step step = {cut->levels[1], MISS, MISS, ends[i] - cut->levels[2]};
    bool starts_run = mix_bits((ulong2)(i + 1)).x % CUTS_TO_A_RUN == 0;
    ROLLED
    for (uint edge = 0; edge < 3; ++edge) {
      if (!is_crossed(cut, edge)) continue;
      const uint across = cut_across(EDGE_ARGUMENTS, ranks, 3 * i + edge);
      if ((edge < 2) != cut->leaves_short) {
        starts_run = starts_run || across == MISS;
      } else {
        if (edge != 1) step.below = across;
        if (edge != 0) step.above = across;
      }
    }
    step.middle |= (starts_run ? STARTS_RUN : 0) | (cut->tip_end > cut->levels[0] ? HAS_TIP : 0);
    steps[i] = step;
    runs[i] = starts_run ? cut->levels[2] - cut->levels[0] : 0;
  }
}
