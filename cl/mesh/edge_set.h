// A hash set of edges, which shows whether a closed mesh may hold a body whose faces are written in
// both windings. A corner is known by its key, a hash of its position. This file also compiles as
// C++, for a mesh whose tables do not fit on the device.
#pragma once

// The same for both directions.
INLINE ulong edge_key(const ulong from, const ulong to) {
  const ulong bits = (min(from, to) ^ max(from, to) >> 32) * 0xBF58476D1CE4E5B9ul + max(from, to);
  return (bits ^ bits >> 29) * 0x94D049BB133111EBul;
}

INLINE uint slot_for(const ulong key, const uint slots) {
  return (uint)((key >> 32) * slots >> 32);
}

INLINE uint slot_after(const uint slot, const uint slots) {
  return slot + 1 == slots ? 0 : slot + 1;
}

// The edge that leaves a triangle's corner of least key, or 0 if two keys are equal. At the least
// corner of a two-sided body, two triangles have the same one, however its faces were split.
INLINE ulong first_edge(const ulong a, const ulong b, const ulong c) {
  if (a == b || b == c || c == a) return 0;
  const ulong least = min(min(a, b), c);
  return edge_key(least, least == a ? b : least == b ? c : a);
}

// Adds a first_edge() to a set that starts as all MISS and has 2 slots for each triangle. Returns
// whether it may have been there.
INLINE bool repeats_an_edge(const ulong edge, global uint* set, const uint slots) {
  if (edge == 0) return false;
  const uint mark = (uint)edge & 0xFFFFFFFEu;
  for (uint slot = slot_for(edge, slots);; slot = slot_after(slot, slots)) {
    const uint met = atomic_cmpxchg(set + slot, MISS, mark);
    if (met == MISS || met == mark) return met == mark;
  }
}
