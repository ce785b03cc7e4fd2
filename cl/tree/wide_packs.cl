// Copies triangles into the packs of a wide tree.
#include "tree/wide_node.h"

// As in lib/tree/wide_builder.hpp. The last two say where a part's arrays start.
typedef struct {
  uint slots[LANES];
  uint triangles;
  uint vertices;
} PackPlan;

kernel void fill_packs(RANGE, global const PackPlan* restrict plans,
                       global const uint4* restrict triangles,
                       global const uint4* restrict vertices, global Row* restrict rows,
                       const uint first_row) {
  FOR_EACH_ITEM (i) {
    global const PackPlan* plan = plans + i;
    global uint* words = (global uint*)((global Pack*)(rows + first_row) + i);
    for (uint lane = 0; lane < LANES; ++lane) {
      const uint slot = plan->slots[lane];
      const uint4 triangle = triangles[plan->triangles + (slot != MISS ? slot : plan->slots[0])];
      global const uint4* own = vertices + plan->vertices;
      const uint4 a = own[triangle.x], b = own[triangle.y], c = own[triangle.z];
      const uint column[11] = {slot, a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z, triangle.w};
#pragma unroll
      for (uint k = 0; k < 11; ++k) words[k * LANES + lane] = column[k];
    }
  }
}
