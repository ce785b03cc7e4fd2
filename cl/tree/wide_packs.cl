// Copies triangles into the packs of a wide tree.
#include "tree/corners.h"
#include "tree/wide_node.h"

// As in lib/tree/wide_builder.hpp. The last two say where a part's arrays start.
typedef struct {
  uint slots[LANES];
  uint triangles;
  uint vertices;
} PackPlan;

kernel void fill_packs(RANGE, global const PackPlan* restrict plans,
                       global const uint4* restrict triangles,
                       global const float4* restrict vertices, global Row* restrict rows,
                       const uint first_row) {
  FOR_EACH_ITEM (i) {
    global const PackPlan* plan = plans + i;
    global float* words = (global float*)((global Pack*)(rows + first_row) + i);
    for (uint lane = 0; lane < LANES; ++lane) {
      const uint slot = plan->slots[lane];
      const Corners t = corners_of(triangles + plan->triangles, vertices + plan->vertices,
                                   slot != MISS ? slot : plan->slots[0]);
      const float numbers[9] = {t.a.x, t.a.y, t.a.z, t.b.x, t.b.y, t.b.z, t.c.x, t.c.y, t.c.z};
      ((global uint*)words)[lane] = slot;
#pragma unroll
      for (uint k = 0; k < 9; ++k) words[(k + 1) * LANES + lane] = numbers[k];
    }
  }
}
