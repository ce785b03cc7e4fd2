// Tells the faces that soundly wound bodies share from those of a body that is written in both
// windings. Either are pairs of opposite triangles. The first have material on both sides, and the
// second show air at an edge: behind the turn of a convex one, or before a single triangle's front.
#pragma once

#include "solids/edges.h"

// The normal on the side to which a triangle moves as it turns about its edge.
INLINE float3 onward_of(const uint half_edge, global const ulong* keys,
                        global const float* normals) {
  return vload3(half_edge / 3, normals) * (runs_forward(keys, half_edge) ? 1.0f : -1.0f);
}

INLINE float cosine_of(const float3 u, const float3 v) { return u.x * v.x + u.y * v.y + u.z * v.z; }

// Whether each triangle on an edge's list is single, or one of a pair in the material. `along` is
// the edge's unit vector, the way that runs forward.
INLINE bool is_plain_edge(const uint head, const float3 along, global const ulong* keys,
                          global const float* normals, global const uint* next) {
  uint members[MOST_AT_EDGE];
  uint count = 0;
  for (uint at = head; at != MISS; at = next[at]) members[count++ % MOST_AT_EDGE] = at;
  if (count > MOST_AT_EDGE) return false;
  if (count == 2) return !coincide(members[0], members[1], keys, normals, THIN_SHEET);

  uint paired = 0;
  for (uint i = 0; i < count; ++i) {
    if (all(onward_of(members[i], keys, normals) == 0)) return false;
    for (uint j = 0; j < i; ++j) {
      if (!coincide(members[i], members[j], keys, normals, THICK_SHEET)) continue;
      if ((paired & (1u << i | 1u << j)) != 0 ||
          runs_forward(keys, members[i]) == runs_forward(keys, members[j]) ||
          !coincide(members[i], members[j], keys, normals, THIN_SHEET)) {
        return false;
      }
      paired |= 1u << i | 1u << j;
    }
  }
  for (uint i = 0; i < count; ++i) {
    if ((paired >> i & 1) == 0) continue;
    const float3 own = onward_of(members[i], keys, normals);
    const float3 turned = along.yzx * own.zxy - along.zxy * own.yzx;
    float least = INFINITY;  // It rises with the angle to the next single triangle.
    bool in_material = false;
    for (uint j = 0; j < count; ++j) {
      const float3 other = onward_of(members[j], keys, normals);
      const float x = cosine_of(other, own);
      const float y = cosine_of(other, turned);
      const float angle = y < 0 ? 3 + x : 1 - x;
      if (popcount(paired) == count) {
        in_material = in_material || (x <= THICK_SHEET && y > -0x1p-13f);
      } else if ((paired >> j & 1) == 0 && angle < least) {
        least = angle;
        in_material = runs_forward(keys, members[j]);
      }
    }
    if (!in_material) return false;
  }
  return true;
}
