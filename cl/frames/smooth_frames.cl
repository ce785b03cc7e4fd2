// Smooth normals, and tangents by the method of Mikkelsen (2008, "Simulation of wrinkled surfaces
// revisited"), for each corner.
//
// One work-item sums all that meets at a vertex, in an order that the mesh fixes, and visits each
// corner a fixed number of times. A corner's result is a float4: the vector, and in w its flags.
#include "frames/corner.h"
#include "frames/frame.h"

// A flag for a negative bitangent sign, stored with NO_AREA and NO_UV_AREA.
#define MIRRORED 4u

// kerf::Weighting.
#define BY_ANGLE 0
#define BY_AREA 1

// A degenerate triangle's corner searches this many corners at its vertex for a tangent to copy.
#define MOST_LENDERS 64

INLINE float4 with_flags(const float4 v, const uint flags) { return (float4)(v.xyz, (float)flags); }
INLINE float4 vector_in(const float4 v) { return (float4)(v.xyz, 0); }
INLINE uint flags_in(const float4 v) { return (uint)v.w; }

// atan2(sine, cosine) for a sine that is not negative, by the Taylor series up to pi / 8. It is
// never zero, so that a needle's tip has a normal.
INLINE float angle_of(const float sine, const float cosine) {
  const float run = fabs(cosine);
  const bool steep = sine > run;
  const float slope = steep ? run / sine : run > 0 ? sine / run : 1;
  const bool reduced = slope > 0.41421356f;
  const float x = reduced ? (slope - 1) / (slope + 1) : slope;
  const float inverses[8] = {1.0f / 15, 1.0f / 13, 1.0f / 11, 1.0f / 9,
                             1.0f / 7,  1.0f / 5,  1.0f / 3,  1};
  float series = 1.0f / 17;
#pragma unroll
  for (int k = 0; k < 8; ++k) series = fma(-x * x, series, inverses[k]);
  float angle = fma(x, series, reduced ? M_PI_4_F : 0);
  if (steep) angle = M_PI_2_F - angle;
  return larger(cosine < 0 ? M_PI_F - angle : angle, 0x1p-100f);
}

// b - a, as a vector of about unit size times 2^exponent.
INLINE float4 scaled_edge(const float4 a, const float4 b, int* exponent) {
  const bool halved = isinf(largest_of(b - a));
  const float4 edge = halved ? 0.5f * b - 0.5f * a : b - a;
  const int own = exponent_of(largest_of(edge));
  *exponent = own + halved;
  return edge * power_of_two(-own);
}

// A corner's weight in its vertex normal: size * 2^exponent.
typedef struct {
  float size;
  int exponent;
} Weight;

#define POSITION(corner) load_vector(ITEM(positions, given_vertices[corner]))

kernel void face_frames(RANGE, SPAN(const float, positions),
                        global const uint* restrict given_vertices,
                        global const float2* restrict uvs, const uint weighting,
                        global float4* restrict face_normals, global float4* restrict face_tangents,
                        global Weight* restrict weights) {
  FOR_EACH_ITEM (i) {
    const float4 p[3] = {POSITION(3 * i), POSITION(3 * i + 1), POSITION(3 * i + 2)};
    float2 uv[3] = {(float2)(NAN), (float2)(NAN), (float2)(NAN)};
    for (int k = 0; k < 3 && uvs; ++k) uv[k] = uvs[3 * i + k];
    Frame frame;
    find_frame(&frame, p[0], p[1], p[2], face_tangents != 0, uv[0], uv[1], uv[2]);
    face_normals[i] = with_flags(frame.normal, frame.flags & NO_AREA);
    if (face_tangents) {
      face_tangents[i] = with_flags(frame.tangent, frame.flags | (frame.sign < 0 ? MIRRORED : 0));
    }
    if (!weights) continue;
#pragma unroll
    for (int k = 0; k < 3; ++k) {
      Weight weight = {1, 0};
      if (weighting == BY_AREA) {
        weight.size = frame.area;
        weight.exponent = frame.area_exponent;
      } else if (weighting == BY_ANGLE && !(frame.flags & NO_AREA)) {
        // The sine comes from the area, which is accurate on a sliver.
        int out_exponent, back_exponent;
        const float4 out = scaled_edge(p[k], p[(k + 1) % 3], &out_exponent);
        const float4 back = scaled_edge(p[k], p[(k + 2) % 3], &back_exponent);
        const int exponent = frame.area_exponent - out_exponent - back_exponent;
        weight.size = angle_of(frame.area * power_of_two(exponent), dot_of(out, back));
      }
      weights[3 * i + k] = weight;
    }
  }
}

// A weighted sum of unit vectors, with the total weight in w. It carries its rounding errors, so
// that it stays accurate over a huge fan, and all of it is to be multiplied by 2^exponent.
typedef struct {
  float4 total;
  float4 rest;
  int exponent;
} Sum;

#define EMPTY_SUM ((Sum){(float4)(0), (float4)(0), -1000})

INLINE void add_to(Sum* sum, const float4 v, const Weight weight) {
  const int exponent = max(sum->exponent, weight.exponent);
  const float shrink = power_of_two(sum->exponent - exponent);
  const float4 before = sum->total * shrink;
  const float4 term = (float4)(v.xyz, 1) * (weight.size * power_of_two(weight.exponent - exponent));
  sum->total = before + term;
  sum->rest = fma(sum->rest, (float4)(shrink), rest_of(before, -term, sum->total));
  sum->exponent = exponent;
}

// Where the terms cancel to within their rounding, the sum has no direction.
INLINE bool cancels(const Sum sum) {
  return size_of(sum.total + sum.rest) <= 0x1p-19f * sum.total.w;
}

INLINE float4 direction_of_sum(const Sum sum) {
  return direction_of(vector_in(sum.total + sum.rest));
}

// A kerf::detail::Adjacency.
#define ADJACENCY                                                           \
  global const uint *restrict offsets, global const uint *restrict corners, \
      global const uint *restrict opposite

#define FOR_EACH_CORNER(corner, vertex)   \
  for (uint at = offsets[vertex], corner; \
       at < offsets[vertex + 1] && (corner = corners[at], true); ++at)

// The next corner around the vertex, across the edge that leaves it or else the one that arrives.
INLINE uint turn(global const uint* opposite, const uint corner, const bool leaving) {
  const uint edge = opposite[leaving ? corner : previous_corner(corner)];
  return leaving && edge != MISS ? next_corner(edge) : edge;
}

// Computes smooth normals. The corners at a vertex are grouped into fans between sharp edges;
// `fans` gets the corner that each one's fan grew from, which holds the result. An edge is sharp if
// its two unit normals are further than `crease` apart. If `fans` is null, each vertex is one fan.
// A triangle without area does not end a fan.
kernel void corner_normals(RANGE, ADJACENCY, global const float4* restrict face_normals,
                           global const Weight* restrict weights, const float crease,
                           global uint* restrict fans, global float4* restrict normals) {
  FOR_EACH_ITEM (vertex) {
    Sum whole = EMPTY_SUM;
    float4 around = UP;
    FOR_EACH_CORNER (corner, vertex) {
      const float4 face = face_normals[corner / 3];
      if (fans) fans[corner] = MISS;
      if (flags_in(face) != 0) continue;
      if (whole.total.w == 0) around = face;
      add_to(&whole, face, weights[corner]);
    }
    around = cancels(whole) ? with_flags(around, NO_AREA) : direction_of_sum(whole);

    if (fans) {
      FOR_EACH_CORNER (seed, vertex) {
        const float4 own = face_normals[seed / 3];
        if (fans[seed] != MISS || flags_in(own) != 0) continue;
        fans[seed] = seed;
        Sum sum = EMPTY_SUM;
        add_to(&sum, own, weights[seed]);
        for (int leaving = 0; leaving < 2; ++leaving) {
          float4 last = own;
          for (uint corner = turn(opposite, seed, leaving); corner != MISS && fans[corner] == MISS;
               corner = turn(opposite, corner, leaving)) {
            const float4 face = face_normals[corner / 3];
            if (flags_in(face) == 0) {
              if (dot_of(face - last, face - last) > crease * crease) break;
              add_to(&sum, face, weights[corner]);
              last = face;
            }
            fans[corner] = seed;
          }
        }
        normals[seed] = cancels(sum) ? with_flags(own, NO_AREA) : direction_of_sum(sum);
      }
    }
    FOR_EACH_CORNER (corner, vertex) {
      const float4 normal = fans && fans[corner] != MISS ? normals[fans[corner]] : around;
      normals[corner] = with_flags(normal, flags_in(normal) | flags_in(face_normals[corner / 3]));
    }
  }
}

// Normalises the caller's normals: one per vertex, or one per corner if `given_vertices` is null.
kernel void take_normals(RANGE, SPAN(const float, given),
                         global const uint* restrict given_vertices,
                         global const float4* restrict face_normals,
                         global float4* restrict normals) {
  FOR_EACH_ITEM (i) {
    const float4 normal =
        direction_of(load_vector(ITEM(given, given_vertices ? given_vertices[i] : i)));
    const float4 face = face_normals[i / 3];
    normals[i] =
        size_of(normal) == 0 ? with_flags(face, NO_AREA) : with_flags(normal, flags_in(face));
  }
}

// Writes a row of 7 floats per corner, for welding corners with the same vertex, normal and UV.
kernel void corner_rows(RANGE, global const uint* restrict vertices,
                        global const float4* restrict normals, global const float2* restrict uvs,
                        global float* restrict rows) {
  FOR_EACH_ITEM (i) {
    store_vector(rows + 7 * i, normals[i]);
    vstore4((float4)(uvs[i], vertices[i] >> 16, vertices[i] & 0xFFFF), 0, rows + 7 * i + 3);
  }
}

// The direction of `v` in the plane of the unit `normal`, or zero. Two cross products stay in the
// plane even where a difference would cancel.
INLINE float4 in_plane(const float4 v, const float4 normal) {
  return direction_of(cross_of(cross_of(normal, v), normal));
}

INLINE bool alike(global const float4* normals, global const float2* uvs, const uint a,
                  const uint b) {
  return all(uvs[a] == uvs[b]) && all(vector_in(normals[a]) == vector_in(normals[b]));
}

// A fan grows across edges whose two ends have the same normal and UV on both sides, while the
// sign stays. Each of its triangles counts with its angle in the plane of the normal. Degenerate
// triangles join any fan and count for nothing.
kernel void corner_tangents(RANGE, ADJACENCY, SPAN(const float, positions),
                            global const uint* restrict given_vertices,
                            global const float2* restrict uvs,
                            global const float4* restrict normals,
                            global const float4* restrict face_tangents, global uint* restrict fans,
                            global float4* restrict tangents) {
  FOR_EACH_ITEM (vertex) {
    FOR_EACH_CORNER (corner, vertex) fans[corner] = MISS;
    FOR_EACH_CORNER (seed, vertex) {
      const uint side = flags_in(face_tangents[seed / 3]);
      if (fans[seed] != MISS || (side & ~MIRRORED) != 0) continue;
      const float4 normal = vector_in(normals[seed]);
      Sum sum = EMPTY_SUM;
      bool leaving = false;
      for (uint corner = seed; corner != MISS;) {
        fans[corner] = seed;
        const float4 face = face_tangents[corner / 3];
        if (flags_in(face) == side) {
          int unused;
          const float4 here = POSITION(corner);
          const float4 out =
              in_plane(scaled_edge(here, POSITION(next_corner(corner)), &unused), normal);
          const float4 back =
              in_plane(scaled_edge(here, POSITION(previous_corner(corner)), &unused), normal);
          const float4 across = cross_of(out, back);
          const Weight angle = {angle_of(sqrt(dot_of(across, across)), dot_of(out, back)), 0};
          add_to(&sum, in_plane(vector_in(face), normal), angle);
        }
        // Continue around the vertex, or else restart from the seed in the other direction.
        for (uint from = corner;; from = seed, leaving = true) {
          corner = turn(opposite, from, leaving);
          if (corner != MISS && fans[corner] == MISS) {
            const uint flags = flags_in(face_tangents[corner / 3]);
            const uint far_from = leaving ? next_corner(from) : previous_corner(from);
            const uint far = leaving ? previous_corner(corner) : next_corner(corner);
            if ((flags == side || (flags & ~MIRRORED) != 0) && alike(normals, uvs, from, corner) &&
                alike(normals, uvs, far_from, far)) {
              break;
            }
          }
          corner = MISS;
          if (leaving) break;
        }
      }
      tangents[seed] = cancels(sum) ? with_flags(any_tangent(normal), side | NO_UV_AREA)
                                    : with_flags(in_plane(direction_of_sum(sum), normal), side);
    }

    const uint first = offsets[vertex];
    const uint lenders = min(offsets[vertex + 1], first + MOST_LENDERS);
    FOR_EACH_CORNER (corner, vertex) {
      uint fan = fans[corner];
      for (uint k = first; k < lenders && fan == MISS; ++k) {
        if (alike(normals, uvs, corner, corners[k])) fan = fans[corners[k]];
      }
      const float4 tangent = fan != MISS ? tangents[fan] : any_tangent(vector_in(normals[corner]));
      const uint own = flags_in(face_tangents[corner / 3]) & ~MIRRORED;
      tangents[corner] = with_flags(tangent, flags_in(tangent) | own);
    }
  }
}

// Picks the corner that represents each of the caller's vertices: the first of the least
// degenerate. `picks` starts as all MISS, and keeps the degeneracy rank in its top two bits.
#define CORNER_BITS 30
kernel void pick_corners(RANGE, global const uint* restrict given_vertices,
                         global const float4* restrict normals,
                         global const float4* restrict tangents, global uint* picks) {
  FOR_EACH_ITEM (i) {
    const uint flags = flags_in(normals[i]) | (tangents ? flags_in(tangents[i]) : 0);
    const uint rank = flags & NO_AREA ? 2 : flags & NO_UV_AREA ? 1 : 0;
    atomic_min(picks + given_vertices[i], rank << CORNER_BITS | (uint)i);
  }
}

// Item i is the frame of corner `first + i`, or with `picks` that of vertex `first + i`.
kernel void write_frames(RANGE, const ulong first, global const uint* restrict picks,
                         global const float4* restrict all_normals,
                         global const float4* restrict all_tangents, const uint textured,
                         FRAME_FIELDS) {
  FOR_EACH_ITEM (i) {
    const uint pick = picks ? picks[first + i] : first + i;
    const uint corner = pick & ((1u << CORNER_BITS) - 1);
    const float4 normal = pick != MISS ? all_normals[corner] : with_flags(UP, NO_AREA);
    float4 tangent = 0;
    if (pick != MISS && all_tangents) {
      tangent = all_tangents[corner];
    } else if (textured) {
      tangent = with_flags(any_tangent(vector_in(normal)), NO_UV_AREA);
    }
    const uint flags = flags_in(normal) | flags_in(tangent);
    const float sign = flags & MIRRORED ? -1.0f : 1.0f;
    STORE_FRAME(i, vector_in(normal), vector_in(tangent), sign, flags & ~MIRRORED);
  }
}
