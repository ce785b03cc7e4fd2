// The steps before and after the cast that measures walls. See lib/thickness/thickness.cpp.
#include "geometry/contact.h"
#include "mesh/turns.h"
#include "mesh/view.h"

// For each of the caller's triangles, its place in the tree's order.
kernel void find_triangle_slots(RANGE, MESH_PARAMETERS, global uint* restrict slots) {
  FOR_EACH_ITEM (i) slots[triangles[i].w] = i;
}

// Normalises `p`. The zero vector gives NaN.
INLINE Point unit_vector(const Point p) {
  const real size = length_of(p);
  return point_of(p.x / size, p.y / size, p.z / size);
}

// The rays of the triangle in each of `slots`. `cone` has their directions, along two tangents and
// into the wall.
//
// They all meet their own triangle and its copies from the front, which does not count. A triangle
// that is hidden or has no area gets rays with a NaN, which miss.
kernel void aim_into_walls(RANGE, MESH_PARAMETERS, SPAN(const uint, slots), SPAN(const float, cone),
                           const uint cone_rays, TURN_PARAMETER, const Earlier earlier,
                           const real3 origin, SPAN(real, rays)) {
  FOR_EACH_ITEM (i) {
    const Triangle t = triangle_at(MESH_ARGUMENTS, *ITEM(slots, i));
    const bool reversed = turns && (turns[t.number] & REVERSED) != 0;
    const Point a = t.a, b = either(reversed, t.c, t.b), c = either(reversed, t.b, t.c);
    Point normal = point_of(0, 0, 0);
    if (is_visible(MASK_ARGUMENTS, t)) {
      normal = rough_normal(a, b, c);
      if (!(sum_of_sizes(normal) > 0x1p-6f)) normal = exact_normal(a, b, c);
    }
    normal = unit_vector(normal);
    const Point axis = fabs(normal.x) < 0.75f ? point_of(1, 0, 0) : point_of(0, 1, 0);
    const Point across = unit_vector(cross_product(normal, axis));
    const Point along = cross_product(across, normal);
    // Measured from a, so that a face at one height has exactly that height.
    const Point centre =
        plus_times(a, BY_PRECISION(1.0f, 1.0) / 3, minus(minus(b, a), minus(a, c)));
    // Rays start this far in, since a nearer surface is touching the triangle and is no wall. The
    // cast allows for the rounding of the triangle that is hit.
    const real doubt =
        fmax(plane_doubt(normal, a, b, c),
             earlier_doubt(earlier, normal, a, b, c, point_of(origin.x, origin.y, origin.z)));
    for (uint k = 0; k < cone_rays; ++k) {
      const float3 parts = vload3(0, ITEM(cone, k));
      const Point d =
          plus_times(plus_times(times(-parts.z, normal), parts.y, across), parts.x, along);
      vstore8((BY_PRECISION(float8, double8))(centre.x, centre.y, centre.z, d.x, d.y, d.z,
                                              doubt / parts.z, (real)INFINITY),
              k, ITEM(rays, i));
    }
  }
}

// The nearest hit of each triangle's rays. Ties go to the lowest number. If `rays` is given,
// `strayed` is set once a ray of a triangle with an area is BLOCKED or has met nothing.
kernel void pick_thinnest(RANGE, SPAN(const float, ts), SPAN(const uint, numbers),
                          const uint cone_rays, SPAN(float, thickness), SPAN(uint, opposite),
                          SPAN(const real, rays), global uint* strayed) {
  FOR_EACH_ITEM (i) {
    float least = INFINITY;
    uint met = MISS;
    uint highest = 0;
    for (uint k = 0; k < cone_rays; ++k) {
      const float t = ITEM(ts, i)[k];
      const uint number = ITEM(numbers, i)[k];
      highest = max(highest, number);
      if (t < least || (t == least && number < met)) {
        least = t;
        met = number;
      }
    }
    *ITEM(thickness, i) = least;
    *ITEM(opposite, i) = met;
    if (rays && highest >= BLOCKED && !isnan(ITEM(rays, i)[3])) atomic_or(strayed, 1);
  }
}
