// The kernels that find a mesh's shells. Triangles are numbered by slot. See edges.h.
#include "geometry/normal.h"
#include "mesh/hashes.h"
#include "mesh/view.h"
#include "solids/contacts.h"

// Each span that is given gets its part of the triangles from slot `first` on. A triangle that is
// hidden or not finite has equal keys, and its first coordinate is NaN.
kernel void describe_triangles(RANGE, MESH_PARAMETERS, const uint first, SPAN(ulong, keys),
                               SPAN(float, normals), SPAN(real, corners), SPAN(uint, numbers)) {
  FOR_EACH_ITEM (i) {
    const Triangle t = triangle_at(MESH_ARGUMENTS, first + i);
    const bool visible = is_visible(MASK_ARGUMENTS, t);
    if (keys) {
      const ulong3 own = (ulong3)(hash_point(t.a).x, hash_point(t.b).x, hash_point(t.c).x);
      vstore3(visible ? own : (ulong3)0, 0, ITEM(keys, i));
    }
    if (normals) {
      const Point normal = visible ? near_one(fine_normal(t.a, t.b, t.c)) : point_of(0, 0, 0);
      const real size = fmax(length_of(normal), REAL_MIN);
      vstore3(convert_float3((real3)(normal.x, normal.y, normal.z) / size), 0, ITEM(normals, i));
    }
    if (corners) {
      vstore3((real3)(visible ? t.a.x : NAN, t.a.y, t.a.z), 0, ITEM(corners, i));
      vstore3((real3)(t.b.x, t.b.y, t.b.z), 1, ITEM(corners, i));
      vstore3((real3)(t.c.x, t.c.y, t.c.z), 2, ITEM(corners, i));
    }
    if (numbers) *ITEM(numbers, i) = t.number;
  }
}

kernel void list_half_edges(RANGE, SPAN(const ulong, keys), global uint* table, const uint slots,
                            global uint* restrict next) {
  FOR_EACH_ITEM (i) list_half_edge(i, ITEM(keys, 0), table, slots, next);
}

kernel void join_triangles(RANGE, SPAN(const ulong, keys), SPAN(const float, normals),
                           global const uint* restrict table, global const uint* restrict next,
                           const uint closed, global uint* parents, global uint* flags) {
  FOR_EACH_ITEM (i) {
    join_at_edge(table[i], ITEM(keys, 0), ITEM(normals, 0), next, closed != 0, parents, flags);
  }
}

// Sets `found` unless every edge is_plain_edge().
kernel void find_doubtful_edges(RANGE, MESH_PARAMETERS, SPAN(const ulong, keys),
                                SPAN(const float, normals), global const uint* restrict table,
                                global const uint* restrict next, global uint* found) {
  FOR_EACH_ITEM (i) {
    const uint head = table[i];
    if (head == MISS) continue;
    const Triangle t = triangle_at(MESH_ARGUMENTS, head / 3);
    const Point edge = near_one(either(head % 3 == 0, minus(t.b, t.a),
                                       either(head % 3 == 1, minus(t.c, t.b), minus(t.a, t.c))));
    const real size = runs_forward(ITEM(keys, 0), head) ? length_of(edge) : -length_of(edge);
    const float3 along = convert_float3((real3)(edge.x, edge.y, edge.z) / size);
    if (!is_plain_edge(head, along, ITEM(keys, 0), ITEM(normals, 0), next)) atomic_or(found, 1);
  }
}

// For each triangle from number `first` on, its root_of() and its flags.
kernel void label_shells(RANGE, const uint first, global uint* parents,
                         global const uint* restrict flags, SPAN(uint, labels)) {
  FOR_EACH_ITEM (i) {
    vstore2((uint2)(root_of(parents, first + i), flags[first + i]), 0, ITEM(labels, i));
  }
}

// For each triangle from slot `first` on: its shell's root, or MISS if it takes no part; and as a
// float, a lower bound on six times the volume of its cone from the root's first corner. That is
// NaN if it has a flag, or is wound against the root.
kernel void bound_shell_volumes(RANGE, MESH_PARAMETERS, const uint first, SPAN(const ulong, keys),
                                global uint* parents, global const uint* restrict flags,
                                SPAN(uint, terms)) {
  FOR_EACH_ITEM (i) {
    const uint slot = first + i;
    uint2 term = (uint2)(MISS, 0);
    if (takes_part(ITEM(keys, slot))) {
      const uint root = root_of(parents, slot);
      const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
      const Point arm = minus(t.a, triangle_at(MESH_ARGUMENTS, root / 2).a);
      const Point normal = fine_normal(t.a, t.b, t.c);
      const real doubt = sum_of_sizes(arm) * (sum_of_sizes(normal) + 0x1p-20f) * 0x1p-19f;
      const real least = (dot_product(arm, normal) - doubt) *
                         power_below(sum_of_sizes(minus(t.b, t.a))) *
                         power_below(sum_of_sizes(minus(t.c, t.a)));
      const bool plain = flags[slot] == 0 && root % 2 == 0;
      term = (uint2)(root / 2, as_uint(plain ? (float)least - FLT_MIN : NAN));
    }
    vstore2(term, 0, ITEM(terms, i));
  }
}
