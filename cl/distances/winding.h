// The kernel that adds up a mesh's winding number around each point. The including file defines
// WINDING_KERNEL, its MORE_PARAMETERS and MORE_ARGUMENTS with a leading comma, the type Turns, and
//   int4 open_winding(MESH_PARAMETERS MORE_PARAMETERS, Point p, uint node, Turns* turns)
//   bool add_triangle(Point p, Triangle t, Turns* turns)
// The first says which children to visit, and the second whether the point is on the triangle.
// The order of visits depends on the tree and the point alone.
#pragma once

#include "primitives/wave.h"

#define KEEPS_DEPTHS 0
#include "tree/stack.h"

// A mesh in pieces asks for `windings`, which are infinite on a triangle, and adds them up.
kernel void WINDING_KERNEL(RANGE, MESH_PARAMETERS, POINT_PARAMETERS, SPAN(uchar, inside),
                           SPAN(float, windings) MORE_PARAMETERS) {
  DECLARE_STACK(stack);
  // A wave's lanes have neighbouring points, and the votes keep them in step.
  for (ulong turn = range_first + get_global_id(0); turn - my_lane() < range_end;
       turn += get_global_size(0)) {
    const uint i = turn >= range_end ? MISS : schedule ? schedule[turn] : turn;
    const Point p = i != MISS ? load_point(ITEM(points, i)) : point_of(NAN, NAN, NAN);
    clear_stack(&stack);
    Turns turns = 0;
    bool on_surface = false;
    uint link = nodes && is_finite_point(p) ? 0 : NO_LINK;
    while (wave_vote(link != NO_LINK) != 0) {
      if (is_node(link)) {
        // Repeated triangles count like any other.
        const uint4 links = nodes[LINK_TARGET(link)].children;
        const int4 visit =
            open_winding(MESH_ARGUMENTS MORE_ARGUMENTS, p, LINK_TARGET(link), &turns) &
            (links != NO_CHILD);
        link = descend(&stack, links, visit ? (float4)0 : (float4)INFINITY, 0);
      }
      if (is_leaf(link)) {
        const Triangle t = triangle_of(VERTEX_ARGUMENTS, triangles[LINK_TARGET(link)]);
        on_surface = counts(MASK_ARGUMENTS, t) && add_triangle(p, t, &turns);
        if (on_surface) clear_stack(&stack);
        if (on_surface || !advance_in_leaf(&link)) link = pop(&stack, 0);
      }
    }
    if (i == MISS) continue;
    const float winding = on_surface ? INFINITY : (float)turns;
    if (inside) *ITEM(inside, i) = fabs(winding) > 0.5f;
    if (windings) *ITEM(windings, i) = winding;
  }
}
