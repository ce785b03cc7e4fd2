// The frame of one triangle, and the fields that frames are written to.
//
// Each number that a frame needs is twice the signed area of the triangle in the plane of two of
// x, y, z, u and v. The areas are summed with their rounding errors, and taken exactly where even
// that leaves too few bits, so they are accurate on any sliver and zero only if they truly are.
//
// A vector is a float4 whose w is zero.
#pragma once

#include "common.h"
#include "geometry/exact.h"

// The bits of kerf::Frames::degenerate.
#define NO_AREA 1u
#define NO_UV_AREA 2u

// A smaller area is recomputed exactly. Edges are scaled to below 2, so a rounded area is wrong by
// at most 2^-44 plus 3 roundings.
#define LEAST_SURE_AREA 0x1p-17f

#define UP ((float4)(0, 0, 1, 0))

typedef struct {
  float4 normal;
  float4 tangent;
  float sign;
  uint flags;
  float area;  // Twice the area is area * 2^area_exponent.
  int area_exponent;
} Frame;

INLINE float4 load_vector(global const float* xyz) { return (float4)(xyz[0], xyz[1], xyz[2], 0); }

INLINE float dot_of(const float4 a, const float4 b) {
  return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
}

// a b - c d with a small relative error (Kahan; analysed by Jeannerod, Louvet and Muller 2013).
INLINE float4 product_difference(const float4 a, const float4 b, const float4 c, const float4 d) {
  const float4 cd = c * d;
  return fma(a, b, -cd) + fma(-c, d, cd);
}

INLINE float4 cross_of(const float4 a, const float4 b) {
  return product_difference(a.yzxw, b.zxyw, a.zxyw, b.yzxw);
}

INLINE float larger(const float a, const float b) { return a > b ? a : b; }

INLINE float largest_of(const float4 v) { return larger(larger(fabs(v.x), fabs(v.y)), fabs(v.z)); }

INLINE float size_of(const float4 v) { return fabs(v.x) + fabs(v.y) + fabs(v.z); }

INLINE int exponent_of(const float size) {
  return clamp((int)(as_uint(size) >> 23) - 127, -126, 126);
}

// 2^exponent, for exponents up to 127. Zero below -126.
INLINE float power_of_two(const int exponent) { return as_float(max(exponent + 127, 0) << 23); }

// v / length. The second step makes an axis come out as exactly 1.
INLINE float4 divided(const float4 v, const float length) {
  const float4 inverse = 1 / length;
  const float4 rough = v * inverse;
  return fma(fma(rough, (float4)(-length), v), inverse, rough) + 0.0f;
}

// Normalises `v`, whose squared length must neither underflow nor overflow.
INLINE float4 unit(const float4 v) { return divided(v, sqrt(dot_of(v, v))); }

// Normalises a vector of any size. Returns zero if it is zero or not finite.
INLINE float4 direction_of(const float4 v) {
  const float4 scaled = v * power_of_two(-exponent_of(largest_of(v)));
  const float size = size_of(scaled);
  return size > 0 && size < 16 ? unit(scaled) : (float4)(0);
}

// The x axis, or the y axis for a normal near that, brought into the normal's plane.
INLINE float4 any_tangent(const float4 normal) {
  const float4 axis = fabs(normal.x) < 0.75f ? (float4)(1, 0, 0, 0) : (float4)(0, 1, 0, 0);
  return unit(cross_of(cross_of(normal, axis), normal));
}

// b - a and c - a, each as a rounded difference and its exact rounding error (Knuth's two-sum).
typedef struct {
  float4 b, c, b_rest, c_rest;
} Edges;

INLINE float4 rest_of(const float4 to, const float4 from, const float4 difference) {
  const float4 taken = difference - to;
  return (to - (difference - taken)) - (from + taken);
}

INLINE Edges edges_of(const float4 a, const float4 b, const float4 c) {
  const Edges edges = {b - a, c - a, rest_of(b, a, b - a), rest_of(c, a, c - a)};
  return edges;
}

#define EDGES(edges, part) \
  ((Edges){edges.b part, edges.c part, edges.b_rest part, edges.c_rest part})

INLINE float4 areas_of(const Edges p, const Edges q) {
  const float4 rests = fma(p.b_rest, q.c, p.b * q.c_rest) - fma(p.c_rest, q.b, p.c * q.b_rest);
  return product_difference(p.b, q.c, p.c, q.b) + rests;
}

// Twice the signed area of the triangle (p.x, q.x), (p.y, q.y), (p.z, q.z), as
// mantissa * 2^(exponent - EXACT_AREA_BIAS). All six numbers are finite.
#define EXACT_AREA_BIAS 321
OUT_OF_LINE Wide exact_area(const Point p, const Point q) {
  const Wide none = {0, 0};
  if ((p.x == p.y && p.x == p.z) || (q.x == q.y && q.x == q.z)) return none;
  const uint bits[6] = {as_uint(p.x), as_uint(p.y), as_uint(p.z),
                        as_uint(q.x), as_uint(q.y), as_uint(q.z)};
  Limb limbs[LIMBS];
  for (int k = 0; k < LIMBS; ++k) limbs[k] = 0;
  int first = LIMBS;
  int last = 0;
  ROLLED
  for (int term = 0; term < 6; ++term) {
    const int odd = term % 2;
    // The third factor is the integer 1 or -1.
    const int at =
        add_product(limbs, bits[term / 2], bits[3 + (term / 2 + 1 + odd) % 3], 1 | (uint)odd << 31);
    first = min(first, at);
    if (at != LIMBS) last = max(last, at + 4);
  }
  return round_limbs(limbs, first, last);
}

// Three exact areas as a vector times 2^exponent. Its largest number is about 1, or zero.
INLINE float4 common_scale(const Wide x, const Wide y, const Wide z, int* exponent) {
  const int top = larger_exponent(larger_exponent(larger_exponent(0, x), y), z);
  *exponent = top + 23 - EXACT_AREA_BIAS;
  return (float4)(narrow(x, top), narrow(y, top), narrow(z, top), 0) * 0x1p-23f;
}

// Whether a rounded area is large enough to trust. False also after an overflow or for NaN.
INLINE bool is_sure(const float size) { return size >= LEAST_SURE_AREA && size < 256; }

#define ACROSS(a, b, c, axis) ((Point){a.axis, b.axis, c.axis})

// Without `textured`, only the normal, the area and NO_AREA are of use.
INLINE void find_frame(Frame* frame, const float4 a, const float4 b, const float4 c,
                       const bool textured, const float2 a_uv, const float2 b_uv,
                       const float2 c_uv) {
  *frame = (Frame){UP, (float4)(0), 1, 0, 0, 0};

  // Scaling u or v alone changes neither the tangent's direction nor the sign.
  Edges p = edges_of((float4)(a.xyz, a_uv.x), (float4)(b.xyz, b_uv.x), (float4)(c.xyz, c_uv.x));
  const int exponent = exponent_of(larger(largest_of(p.b), largest_of(p.c)));
  const float scale = power_of_two(-exponent);
  const float u_scale = power_of_two(-exponent_of(larger(fabs(p.b.w), fabs(p.c.w))));
  p = EDGES(p, *(float4)(scale, scale, scale, u_scale));

  float4 normal = areas_of(EDGES(p, .yzxx), EDGES(p, .zxyx));
  normal.w = 0;
  frame->area_exponent = 2 * exponent;
  if (!is_sure(size_of(normal))) {
    normal = 0;
    if (all(isfinite(a) & isfinite(b) & isfinite(c))) {
      const Point x = ACROSS(a, b, c, x), y = ACROSS(a, b, c, y), z = ACROSS(a, b, c, z);
      normal =
          common_scale(exact_area(y, z), exact_area(z, x), exact_area(x, y), &frame->area_exponent);
    }
    if (size_of(normal) == 0) frame->flags = NO_AREA;
  }
  if (frame->flags == 0) {
    frame->area = sqrt(dot_of(normal, normal));
    frame->normal = divided(normal, frame->area);
  }
  if (!textured) return;

  Edges v = edges_of((float4)(a_uv.y), (float4)(b_uv.y), (float4)(c_uv.y));
  const float v_scale = power_of_two(-exponent_of(larger(fabs(v.b.x), fabs(v.c.x))));
  v = EDGES(v, *v_scale);

  // dP/du is the areas in the xv, yv and zv planes, divided by the area in the uv plane.
  float4 tangent = areas_of(p, v);
  float uv_area = tangent.w;
  tangent.w = 0;
  if (!is_sure(fabs(uv_area))) {
    uv_area = 0;
    if (all(isfinite(a_uv) & isfinite(b_uv) & isfinite(c_uv))) {
      uv_area = exact_area(ACROSS(a_uv, b_uv, c_uv, x), ACROSS(a_uv, b_uv, c_uv, y)).mantissa;
    }
    if (uv_area == 0) frame->flags |= NO_UV_AREA;
  }
  if (frame->flags != 0) {
    frame->tangent = any_tangent(frame->normal);
    return;
  }
  if (!is_sure(size_of(tangent))) {
    const Point along = ACROSS(a_uv, b_uv, c_uv, y);
    int unused;
    tangent =
        common_scale(exact_area(ACROSS(a, b, c, x), along), exact_area(ACROSS(a, b, c, y), along),
                     exact_area(ACROSS(a, b, c, z), along), &unused);
  }
  frame->sign = uv_area > 0 ? 1.0f : -1.0f;
  frame->tangent = unit(tangent * frame->sign);
}

INLINE float4 bitangent_of(const float4 normal, const float4 tangent, const float sign) {
  return cross_of(normal, tangent) * sign + 0.0f;
}

// The fields of kerf::Frames, each null if it was not asked for.
#define FRAME_FIELDS                                                                        \
  SPAN(float, normals), SPAN(float, tangents), SPAN(float, bitangents), SPAN(float, signs), \
      SPAN(uchar, degenerate)

INLINE void store_vector(global float* xyz, const float4 v) {
  xyz[0] = v.x;
  xyz[1] = v.y;
  xyz[2] = v.z;
}

#define STORE_FRAME(i, normal, tangent, sign, flags)                                        \
  do {                                                                                      \
    if (normals) store_vector(ITEM(normals, i), normal);                                    \
    if (tangents) store_vector(ITEM(tangents, i), tangent);                                 \
    if (bitangents) store_vector(ITEM(bitangents, i), bitangent_of(normal, tangent, sign)); \
    if (signs) *ITEM(signs, i) = sign;                                                      \
    if (degenerate) *ITEM(degenerate, i) = flags;                                           \
  } while (0)
