// The steps of lib/thickness/least_walls.cpp that need no traversal.
#include "geometry/double_bits.h"
#include "mesh/view.h"
#include "thickness/normal_bounds.h"
#include "thickness/probes.h"

// Makes the records of the view's triangles `first` to `first + count - 1`, and lists those that
// can have a wall. The list is roughly in the tree's order, so that neighbours search together.
kernel void start_walls(RANGE, MESH_PARAMETERS, RULE_PARAMETERS, SOLID_PARAMETERS, const uint first,
                        const uint count, const real max_thickness, global Wall* restrict walls,
                        global uint* restrict listed, global uint* list_size) {
  FOR_EACH_ITEM (i) {
    const uint row = triangles[i].w - first;
    if (row >= count) continue;
    const Triangle t = longest_edge_first(facing_out(turns, triangle_at(MESH_ARGUMENTS, i)));
    global Wall* wall = walls + row;
    wall->a = t.a;
    wall->b = t.b;
    wall->c = t.c;
    wall->length = max_thickness;
    wall->opposite = MISS;
    wall->body = body_of(SOLID_ARGUMENTS, t.number);
    if (is_visible(MASK_ARGUMENTS, t) && face_of(RULE_ARGUMENTS, t).reliable) {
      listed[atomic_inc(list_size)] = row;
    }
  }
}

INLINE uint3 byte_of(const uint4 words, const uint k) { return words.xyz >> 8 * k & 0xFFu; }

// Fills in the bounds of one level of nodes, from number `first` on. Those below are done.
kernel void bound_normals(RANGE, MESH_PARAMETERS, RULE_PARAMETERS, SOLID_PARAMETERS,
                          const uint first, global NormalBounds* normals) {
  const uint no_body = ANY_BODY - 1;
  FOR_EACH_ITEM (i) {
    global const uint* links = (global const uint*)&nodes[first + i].children;
    uint3 lows = 0, highs = 0;
    uint body = no_body;
#define ADD_BODY(other) \
  body = body == no_body ? other : other == no_body || other == body ? body : ANY_BODY
    ROLLED
    for (uint k = 0; k < 4; ++k) {
      const Link link = links[k];
      uint3 low = 255, high = 0;
      if (is_node(link)) {
        const NormalBounds below = normals[LINK_TARGET(link)];
        for (uint j = 0; j < 4; ++j) {
          low = min(low, byte_of(below.lows, j));
          high = max(high, byte_of(below.highs, j));
        }
        ADD_BODY(below.lows.w);
      }
      ROLLED
      for (uint j = 0; link != NO_CHILD && j < LEAF_SIZE(link); ++j) {
        const Triangle t = triangle_at(MESH_ARGUMENTS, leaf_slot(link) + j);
        const Face face = face_of(RULE_ARGUMENTS, longest_edge_first(facing_out(turns, t)));
        if (!is_visible(MASK_ARGUMENTS, t) || !face.reliable) continue;
        const float3 normal = -convert_float3((real3)(face.inward.x, face.inward.y, face.inward.z));
        const uint3 byte = convert_uint3(fma(normal, (float3)127, (float3)127.5f));
        const bool two_sided = facing_of(turns, t.number) == 0;
        low = min(low, two_sided ? (uint3)0 : byte);
        high = max(high, two_sided ? (uint3)255 : byte + 1);
        ADD_BODY(body_of(SOLID_ARGUMENTS, t.number));
      }
      lows |= low << 8 * k;
      highs |= high << 8 * k;
    }
#undef ADD_BODY
    const NormalBounds bounds = {(uint4)(lows, body), (uint4)(highs, 0)};
    normals[first + i] = bounds;
  }
}

// Takes in a round of probes, and lists in `still_open` the walls that need another.
kernel void judge_wall_probes(RANGE, RULE_PARAMETERS, global Wall* restrict walls,
                              SPAN(const uint, listed), const uint round,
                              global const ProbeHit* restrict hits,
                              global uint* restrict still_open, global uint* list_size) {
  FOR_EACH_ITEM (i) {
    global Wall* wall = walls + *ITEM(listed, i);
    if (round == 0) {
      if (hits[i].number == MISS) continue;
      wall->length = INFINITY;
      wall->opposite = MISS;
    } else {
      ProbeHit best = {wall->length, wall->opposite, 1};
      uint chosen = MISS;
      for (uint k = 0; k < PROBES; ++k) {
        const ProbeHit hit = hits[i * PROBES + k];
        if (hit.number == MISS || !hit.opposes) continue;
        if (hit.t < best.t || (hit.t == best.t && hit.number < best.number)) best = hit, chosen = k;
      }
      if (chosen != MISS) {
        const Probe probe = aim_probe(RULE_ARGUMENTS, wall, round, chosen);
        wall->start = wall->from = probe.from;
        wall->end = wall->to = plus_times(probe.from, best.t, probe.way);
        wall->length = best.t;
        wall->opposite = best.number;
      }
      const bool settled = wall->length <= wall->bound * (1 + 0x1p-12f);
      if (settled || round >= (wall->opposite == MISS ? WIDE_ROUNDS : LAST_ROUND)) continue;
    }
    still_open[atomic_inc(list_size)] = *ITEM(listed, i);
  }
}

INLINE void write_point(const bool found, const Point p, const uint i, SPAN(real, reals),
                        SPAN(ulong, doubles)) {
  // Adding zero turns -0 into 0, since devices differ in which zero fmin() prefers.
  const real3 point = found ? (real3)(p.x, p.y, p.z) + 0 : (real3)REAL_NAN;
  if (reals) vstore3(point, 0, ITEM(reals, i));
  if (doubles) {
    vstore3((ulong3)(double_bits(point.x), double_bits(point.y), double_bits(point.z)), 0,
            ITEM(doubles, i));
  }
}

// The answers of the records from `first` on. The ends go to one pair of spans, or to none.
kernel void write_walls(RANGE, global const Wall* restrict walls, const uint first,
                        const real max_thickness, SPAN(ulong, thickness), SPAN(uint, opposite),
                        SPAN(real, starts), SPAN(real, ends), SPAN(ulong, double_starts),
                        SPAN(ulong, double_ends)) {
  FOR_EACH_ITEM (i) {
    global const Wall* wall = walls + first + i;
    const bool found = wall->opposite != MISS && wall->length <= max_thickness;
    *ITEM(thickness, i) = double_bits(found ? wall->length + 0 : (real)INFINITY);
    *ITEM(opposite, i) = found ? wall->opposite : MISS;
    write_point(found, wall->start, i, PASS_SPAN(starts), PASS_SPAN(double_starts));
    write_point(found, wall->end, i, PASS_SPAN(ends), PASS_SPAN(double_ends));
  }
}
