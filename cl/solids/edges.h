// Joins triangles into shells across their edges, and finds which of them are wound against each
// other. Each function is one item of a kernel of shells.cl. This file also compiles as C++, for a
// mesh whose tables do not fit on the device.
//
// A corner is known by its key, a hash of its position. Half-edge 3 t + k runs from corner k of
// triangle t to the next. A triangle with two equal keys takes no part.
#pragma once

#include "mesh/edge_set.h"

// What a triangle's edges show of its shell.
#define CONFLICTING 1u  // No winding suits all of its edges.
#define LOOSE 2u  // It ends on an edge where it lies on others: it may be a face that bodies share.
#define DOUBLED 4u     // It is written more than once.
#define UNRESOLVED 8u  // It has an edge across which no triangles were joined.
#define MIXED 16u      // It joins triangles that are written once to some that are written twice.
#define KNOTTED 32u    // It ends on an edge that is more than the rim of a face between two bodies.

// Above those bits, each triangle sums a hash of its half-edges that are joined to none.
#define FLAG_BITS 6

// More triangles than this at one edge are not joined.
#define MOST_AT_EDGE 16

// The cosines within which triangles at an edge are one sheet: 30 degrees, and about a tenth of
// one.
#define THICK_SHEET 0.866f
#define THIN_SHEET 0.999998f

INLINE bool takes_part(global const ulong* keys) {
  return keys[0] != keys[1] && keys[1] != keys[2] && keys[2] != keys[0];
}

INLINE uint following(const uint half_edge) {
  return half_edge % 3 == 2 ? half_edge - 2 : half_edge + 1;
}

INLINE bool runs_forward(global const ulong* keys, const uint half_edge) {
  return keys[half_edge] < keys[following(half_edge)];
}

// Puts a half-edge on the list of its edge. `table` starts as all MISS, has more slots than there
// are half-edges, and holds the lists' heads.
INLINE void list_half_edge(const uint own, global const ulong* keys, global uint* table,
                           const uint slots, global uint* next) {
  if (!takes_part(keys + (own - own % 3))) return;
  const ulong from = keys[own];
  const ulong to = keys[following(own)];
  for (uint slot = slot_for(edge_key(from, to), slots);; slot = slot_after(slot, slots)) {
    const uint met = atomic_cmpxchg(table + slot, MISS, own);
    if (met == MISS) {
      next[own] = MISS;
      return;
    }
    const ulong other = keys[following(met)];
    if ((keys[met] == from && other == to) || (keys[met] == to && other == from)) {
      next[own] = atomic_xchg(table + slot, own);
      return;
    }
  }
}

// The shells are a forest with parities, built without locks (after Anderson and Woll 1991). A
// parent is MISS for a root. Otherwise it is twice a lower triangle, plus 1 if the two are wound
// against each other. This returns the root in that form, and shortens the path to it.
INLINE uint root_of(global uint* parents, uint triangle) {
  uint parity = 0;
  for (uint up = atomic_or(parents + triangle, 0); up != MISS;) {
    const uint above = atomic_or(parents + up / 2, 0);
    if (above != MISS) atomic_min(parents + triangle, above ^ (up & 1));
    parity ^= up & 1;
    triangle = up / 2;
    up = above;
  }
  return 2 * triangle + parity;
}

// Joins the triangles of two half-edges, which must then run opposite ways.
INLINE void join_across(const uint one, const uint other, global const ulong* keys,
                        global uint* parents, global uint* flags) {
  const uint against = runs_forward(keys, one) == runs_forward(keys, other) ? 1 : 0;
  for (;;) {
    const uint a = root_of(parents, one / 3);
    const uint b = root_of(parents, other / 3);
    const uint parity = (a ^ b ^ against) & 1;
    if (a / 2 == b / 2) {
      if (parity != 0) atomic_or(flags + one / 3, CONFLICTING);
      return;
    }
    if (atomic_cmpxchg(parents + max(a, b) / 2, MISS, min(a, b) / 2 * 2 + parity) == MISS) return;
  }
}

// Whether two triangles leave their edge in one direction, to within the angle of `cosine`. Those
// with no area, whose unit normals are zero, count as doing so with each other.
INLINE bool coincide(const uint one, const uint other, global const ulong* keys,
                     global const float* normals, const float cosine) {
  global const float* m = normals + (one - one % 3);
  global const float* n = normals + (other - other % 3);
  const float product = fma(m[2], n[2], fma(m[1], n[1], m[0] * n[0]));
  const bool flat = m[0] == 0 && m[1] == 0 && m[2] == 0 && n[0] == 0 && n[1] == 0 && n[2] == 0;
  return flat ||
         (runs_forward(keys, one) == runs_forward(keys, other) ? product : -product) > cosine;
}

INLINE uint lowest_bit(const uint bits) { return bits & (0 - bits); }

// Groups the triangles at an edge into sheets that coincide, and looks for the two sheets between
// which the surface goes on. Two bodies that share a face have sheets of 1, 2 and 1 triangles, and
// faces written twice have 2 and 2, or 2, 4 and 2: the two have the same size, with fewer factors
// of 2 than any other. If only one of the bodies is written twice, the sheets have 1, 3 and 2.
//
// Returns a bit for each member of the one, and 16 places higher of the other; or 0. Sets `paired`
// if every sheet has an even size.
INLINE uint find_two_sheets(const uint* members, const uint count, global const ulong* keys,
                            global const float* normals, const float cosine, bool* paired) {
  uint sheets[MOST_AT_EDGE];
  for (uint i = 0; i < count; ++i) {
    uint sheet = 1u << i;
    for (uint j = 0; j < i; ++j) {
      if (coincide(members[i], members[j], keys, normals, cosine)) sheet |= sheets[j];
    }
    for (uint j = 0; j <= i; ++j) {
      if ((sheet >> j & 1) != 0) sheets[j] = sheet;
    }
  }
  uint of_size[4] = {0, 0, 0, 0};
  for (uint i = 0; i < count && count == 6; ++i) of_size[popcount(sheets[i]) % 4] = sheets[i];
  if ((of_size[1] ^ of_size[2] ^ of_size[3]) == 0x3F && of_size[1] != 0 && of_size[3] != 0) {
    return of_size[1] | of_size[2] << MOST_AT_EDGE;
  }
  uint fewest = MISS;
  for (uint i = 0; i < count; ++i) fewest = min(fewest, lowest_bit(popcount(sheets[i])));
  *paired = *paired || fewest > 1;
  uint one = 0;
  uint other = 0;
  for (uint i = 0; i < count; ++i) {
    if (lowest_bit(popcount(sheets[i])) != fewest || sheets[i] == one || sheets[i] == other)
      continue;
    if (other != 0) return 0;
    other = one;
    one = sheets[i];
  }
  return popcount(one) == popcount(other) ? one | other << MOST_AT_EDGE : 0;
}

INLINE void leave_unjoined(const uint half_edge, const uint flag, global const ulong* keys,
                           global uint* flags) {
  const uint hash = (uint)(edge_key(keys[half_edge], keys[following(half_edge)]) >> 32)
                    << FLAG_BITS;
  atomic_add(flags + half_edge / 3, runs_forward(keys, half_edge) ? hash : 0 - hash);
  atomic_or(flags + half_edge / 3, flag);
}

// Joins the triangles on one edge's list. `closed` says that the mesh is consistently wound.
INLINE void join_at_edge(const uint head, global const ulong* keys, global const float* normals,
                         global const uint* next, const bool closed, global uint* parents,
                         global uint* flags) {
  uint members[MOST_AT_EDGE];
  uint count = 0;
  for (uint at = head; at != MISS; at = next[at]) members[count++ % MOST_AT_EDGE] = at;
  if (count == 2) join_across(members[0], members[1], keys, parents, flags);
  if (count <= 2) return;

  // The two sides of a twisted quad may be split along different diagonals, so sheets are first
  // taken to be 30 degrees thick. A sharper edge needs the second try.
  uint found = 0;
  bool paired = false;
  for (uint fine = 0; fine < 2 && found == 0 && count <= MOST_AT_EDGE; ++fine) {
    found = find_two_sheets(members, count, keys, normals, fine != 0 ? THIN_SHEET : THICK_SHEET,
                            &paired);
  }
  const uint one = found & 0xFFFFu;
  const uint other = found >> MOST_AT_EDGE;
  const uint first = found != 0 ? members[popcount(lowest_bit(one) - 1)] : head;
  const uint second = found != 0 ? members[popcount(lowest_bit(other) - 1)] : head;
  const bool single = popcount(found) == 2;
  // In a closed mesh, two that run the same way belong to bodies that overlap.
  if (found == 0 || (closed && single && runs_forward(keys, first) == runs_forward(keys, second))) {
    const uint flag = KNOTTED | (found == 0 && paired ? LOOSE : UNRESOLVED);
    for (uint at = head; at != MISS; at = next[at]) leave_unjoined(at, flag, keys, flags);
    return;
  }
  for (uint i = 0; i < count; ++i) {
    if (((one | other) >> i & 1) == 0) {
      leave_unjoined(members[i], count == 4 ? LOOSE : LOOSE | KNOTTED, keys, flags);
      continue;
    }
    const bool in_one = (one >> i & 1) != 0;
    join_across(members[i], in_one ? second : first, keys, parents, flags);
    if (!single)
      atomic_or(flags + members[i] / 3, popcount(in_one ? one : other) > 1 ? DOUBLED : MIXED);
  }
}
