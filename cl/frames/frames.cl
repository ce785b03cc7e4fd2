// A frame for each triangle.
#include "frames/frame.h"
#include "frames/indices.h"

INLINE float2 load_uv(global const float* uv) { return (float2)(uv[0], uv[1]); }

// Corner k of triangle i is item `triangles[i][k]` of the span for that corner, or item i if there
// are no `triangles`; and likewise its UV. Item 0 is triangle number `first`.
kernel void triangle_frames(RANGE, SPAN(const float, a), SPAN(const float, b), SPAN(const float, c),
                            SPAN(const uint, triangles), const uint vertex_count,
                            SPAN(const float, a_uv), SPAN(const float, b_uv),
                            SPAN(const float, c_uv), SPAN(const uint, uv_triangles),
                            const uint uv_count, const uint textured, const ulong first,
                            global BadIndices* bad, FRAME_FIELDS) {
  FOR_EACH_ITEM (i) {
    ulong at[3] = {i, i, i};
    if (triangles) {
      for (int k = 0; k < 3; ++k) {
        at[k] = checked_vertex(ITEM(triangles, i)[k], vertex_count, first + i, bad);
      }
    }
    const float4 pa = load_vector(ITEM(a, at[0]));
    const float4 pb = load_vector(ITEM(b, at[1]));
    const float4 pc = load_vector(ITEM(c, at[2]));

    bool mapped = a_uv != 0;
    if (uv_triangles) {
      for (int k = 0; k < 3; ++k) {
        at[k] = ITEM(uv_triangles, i)[k];
        mapped &= has_uv(at[k], uv_count, first + i, bad);
      }
    }
    float2 ta = NAN, tb = NAN, tc = NAN;
    if (mapped) {
      ta = load_uv(ITEM(a_uv, at[0]));
      tb = load_uv(ITEM(b_uv, at[1]));
      tc = load_uv(ITEM(c_uv, at[2]));
    }
    Frame frame;
    find_frame(&frame, pa, pb, pc, textured, ta, tb, tc);
    STORE_FRAME(i, frame.normal, frame.tangent, frame.sign, frame.flags);
  }
}
