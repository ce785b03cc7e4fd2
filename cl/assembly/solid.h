// What is known of a part as a solid. As in lib/assembly/part_solids.hpp.
#pragma once

#include "distances/skirt.h"
#include "distances/solid_angles.h"
#include "mesh/turns.h"

// Crossings are counted for solids, and for parts with few open edges. If there are others, a
// second launch with SOLID_ANGLES sums those.
#ifndef SOLID_ANGLES
#define SOLID_ANGLES 0
#endif

// The places are in `derived`, or MISS.
typedef struct {
  float low[3];
  float high[3];
  uint turns;
  uint moments;
  uint edges;
  uint edge_count;
} Solid;

INLINE bool is_for_this_launch(global const Solid* solid) {
  return (solid->moments != MISS) == SOLID_ANGLES;
}

INLINE bool box_holds(global const Solid* solid, const float3 p) {
  return all((p >= vload3(0, solid->low)) & (p <= vload3(0, solid->high)));
}

// A part's winding number round a point, as it is added up.
typedef struct {
  uint derived;  // The place of the part's moments, or else of its turns.
#if SOLID_ANGLES
  float sum;
#else
  int sum;
#endif
  bool on_surface;
} PartWinding;

INLINE PartWinding start_winding(global const Solid* solid) {
  const PartWinding winding = {SOLID_ANGLES ? solid->moments : solid->turns, 0, false};
  return winding;
}

// Returns the depths of the children that must be visited.
INLINE float4 wind_node(PartWinding* winding, global const uint4* restrict derived,
                        VERTEX_PARAMETERS, const MeshNode node, const Point p) {
  if (winding->on_surface) return INFINITY;
#if SOLID_ANGLES
  return add_far_children((global const Moments*)(derived + winding->derived), p, node.children,
                          &winding->sum);
#else
  return children_above(vertices, node, p);
#endif
}

INLINE void wind_triangle(PartWinding* winding, global const uint4* restrict derived,
                          const Triangle t, const Point p) {
  if (winding->on_surface || !is_visible(0, 1, t)) return;
#if SOLID_ANGLES
  winding->on_surface = add_triangle(p, t, &winding->sum);
#else
  const int crossing = crossing_above(p, t.a, t.b, t.c);
  if (crossing != 0) {
    global const uint4* turns = winding->derived != MISS ? derived + winding->derived : 0;
    winding->sum += crossing * weight_of((global const uchar*)turns, t.number);
  }
  winding->on_surface = crossing == ON_TRIANGLE;
#endif
}

// Whether the point is on the part, or its winding number exceeds `least` in size.
INLINE bool winds_round(const PartWinding* winding, global const Solid* solid,
                        global const uint4* restrict derived, const Point p, const float least) {
  float sum = winding->sum;
#if SOLID_ANGLES
  sum = winding_from((global const Moments*)(derived + solid->moments), sum);
#else
  if (solid->edge_count != 0 && !winding->on_surface) {
    sum = less_skirt(p, sum, (global const Point*)(derived + solid->edges), solid->edge_count);
  }
#endif
  return winding->on_surface || fabs(sum) > least;
}
