// The steps before and after the cast that measures walls. See lib/query/thickness.cpp.
#include "query/contact.h"
#include "query/frame.h"

// For each of the caller's triangles, its place in the tree's order.
kernel void find_triangle_slots(RANGE, global const uint4* restrict triangles,
                                global uint* restrict slots) {
  FOR_EACH_ITEM (i) slots[triangles[i].w] = i;
}

// The rays of triangle i, which is in `soup` or else in the tree. `cone` has their directions
// along the tangent, the bitangent and into the wall.
//
// They all meet their own triangle and its copies from the front, which does not count. A triangle
// that is hidden or has no area gets rays with no direction, which miss.
kernel void aim_into_walls(RANGE, SPAN(const float, soup), SPAN(const uint, slots),
                           global const uint4* restrict triangles,
                           global const float4* restrict vertices, SPAN(const uint, masks),
                           const uint mask, global const float* restrict cone, const uint cone_rays,
                           SPAN(float, rays)) {
  FOR_EACH_ITEM (i) {
    float4 a, b, c;
    if (soup) {
      a = load_vector(ITEM(soup, i));
      b = load_vector(ITEM(soup, i) + 3);
      c = load_vector(ITEM(soup, i) + 6);
    } else {
      const uint4 numbers = triangles[*ITEM(slots, i)];
      a = vertices[numbers.x];
      b = vertices[numbers.y];
      c = vertices[numbers.z];
    }
    Frame frame;
    find_frame(&frame, a, b, c, false, (float2)0, (float2)0, (float2)0);
    const bool measured = frame.flags == 0 && ((masks ? *ITEM(masks, i) : ~0u) & mask) != 0;
    const float4 tangent = any_tangent(frame.normal);
    const float4 bitangent = cross_of(frame.normal, tangent);
    // Measured from a, so that a face at one height has exactly that height.
    const float4 centre = fma((b - a) + (c - a), (float4)(1.0f / 3), a);
    // What is nearer than this touches the triangle. The cast allows for the other's rounding.
    const float doubt = plane_doubt(frame.normal.xyz, a.xyz, b.xyz, c.xyz);
    for (uint k = 0; k < cone_rays; ++k) {
      const float3 parts = vload3(k, cone);
      const float4 direction =
          fma((float4)parts.x, tangent, fma((float4)parts.y, bitangent, -parts.z * frame.normal));
      const float8 ray = (float8)(centre.xyz, direction.xyz, doubt / parts.z, INFINITY);
      vstore8(measured ? ray : (float8)0, k, ITEM(rays, i));
    }
  }
}

// The nearest hit of each triangle's rays. Ties go to the lowest number.
kernel void pick_thinnest(RANGE, SPAN(const float, ts), SPAN(const uint, numbers),
                          const uint cone_rays, SPAN(float, thickness), SPAN(uint, opposite)) {
  FOR_EACH_ITEM (i) {
    float least = INFINITY;
    uint met = MISS;
    for (uint k = 0; k < cone_rays; ++k) {
      const float t = ITEM(ts, i)[k];
      const uint number = ITEM(numbers, i)[k];
      if (t < least || (t == least && number < met)) {
        least = t;
        met = number;
      }
    }
    *ITEM(thickness, i) = least;
    *ITEM(opposite, i) = met;
  }
}
