// The steps of lib/undercuts/undercuts.cpp that need no traversal.
#include "mesh/view.h"
#include "thickness/wall_face.h"
#include "undercuts/record.h"

// For each triangle, 2 plus its two signs in SolidFaces; or null if all are as written.
#define SIGN_PARAMETER global const uchar* restrict signs

INLINE int sign_at(MASK_PARAMETERS, SIGN_PARAMETER, const Triangle t) {
  return !is_visible(MASK_ARGUMENTS, t) ? 0 : signs ? signs[t.number] - 2 : 2;
}

INLINE Triangle wound(const int sign, const Triangle t) {
  const Triangle turned = {t.a, either(sign < 0, t.c, t.b), either(sign < 0, t.b, t.c), t.number};
  return turned;
}

// The elevation of a vector in degrees, by a series that every device rounds alike.
INLINE real elevation_of(const Point v) {
  const real run = length_of(point_of(v.x, v.y, 0)), rise = fabs(v.z);
  const real base = rise < 0.4142f * run ? 0 : run < 0.4142f * rise ? 90 : 45;
  const real tangent = base == 0    ? rise / run
                       : base == 90 ? -run / rise
                                    : (rise - run) / (rise + run);
  real sum = 0;
  for (int k = 21; k > 0; k -= 2) sum = fma(-tangent * tangent, sum, (real)1 / k);
  return copysign(fma(tangent * sum, BY_PRECISION(57.29578f, 57.29577951308232), base), v.z) + 0;
}

INLINE Triangle longest_shadow_first(const Triangle t, const Shadow s) {
  const Point bc = minus(s.c, s.b);
  const real first = flat_dot(s.b, s.b), second = flat_dot(bc, bc), third = flat_dot(s.c, s.c);
  return greatest_first(t, first, second, third);
}

// Makes the records of the view's triangles `first` to `first + count - 1`, and lists all but the
// needles whose normal rounding may have turned. The list is roughly in the tree's order.
kernel void start_drafts(RANGE, MESH_PARAMETERS, PULL_PARAMETERS, SIGN_PARAMETER, const uint first,
                         const uint count, global Record* restrict records,
                         global uint* restrict listed, global uint* list_size) {
  FOR_EACH_ITEM (i) {
    const uint row = triangles[i].w - first;
    if (row >= count) continue;
    global Record* record = records + row;
    record->draft = REAL_NAN;
    record->cover = cover_at(0);
    Triangle t = triangle_at(MESH_ARGUMENTS, i);
    const int sign = sign_at(MASK_ARGUMENTS, signs, t);
    if (sign == 0) continue;
    t = wound(sign, t);
    t = longest_shadow_first(t, shadow_of(PULL_ARGUMENTS, stand_at(t, 1), t));
    const Point normal = along_pull(PULL_ARGUMENTS, 1, sure_normal(t.a, t.b, t.c));
    if (sum_of_sizes(normal) == 0) continue;

    // A needle has a thin shadow however it faces, but only a wall faces across its shadow.
    const Shadow s = shadow_of(PULL_ARGUMENTS, stand_at(t, 1), t);
    const real left = left_of(s.b, normal);
    const bool steep = 2 * left * left > flat_dot(s.b, s.b) * dot_product(normal, normal);
    // Any other triangle must be wide enough to be overlapped by more than the doubt.
    const bool is_wall = steep && !is_wider(s, 3);
    record->a = t.a;
    record->b = t.b;
    record->c = t.c;
    record->turn = (is_wall ? left : normal.z) < 0 ? -1 : 1;
    record->is_wall = is_wall;
    record->draft = steep && !is_wider(s, 1) ? 0 : elevation_of(normal);
    record->area = (abs(sign) - 1) * length_of(fine_normal(t.a, t.b, t.c)) / 2 *
                   power_below(sum_of_sizes(minus(t.b, t.a))) *
                   power_below(sum_of_sizes(minus(t.c, t.a)));
    const Face face = face_of(earlier, origin, (real3)0, longest_edge_first(t));
    if (face.reliable || 8 * face.width > face.length) {
      listed[atomic_inc(list_size)] = row;
    }
  }
}

// Gives their roles to the children of one level of nodes, from number `first` on, and to the
// triangles in their leaves, by slot. The levels below are done.
kernel void mark_roles(RANGE, MESH_PARAMETERS, PULL_PARAMETERS, SIGN_PARAMETER, const uint solid,
                       const uint first, global uchar* of_children, global uchar* restrict roles) {
  if (!nodes) return;
  FOR_EACH_ITEM (i) {
    ROLLED
    for (uint k = 0; k < 4; ++k) {
      const Link link = ((global const uint*)&nodes[first + i].children)[k];
      const uchar4 below = is_node(link) ? vload4(LINK_TARGET(link), of_children) : (uchar4)0;
      uint all = below.x | below.y | below.z | below.w;
      ROLLED
      for (uint j = 0; link != NO_CHILD && j < LEAF_SIZE(link); ++j) {
        const Triangle t = triangle_at(MESH_ARGUMENTS, leaf_slot(link) + j);
        const int sign = sign_at(MASK_ARGUMENTS, signs, t);
        const Shadow s = shadow_of(PULL_ARGUMENTS, stand_at(t, 1), t);
        const Point normal = normal_of(s);
        const bool steep = fabs(normal.z) <= fabs(normal.x) + fabs(normal.y);
        uint role = !solid ? CEILING | FLOOR : sign * normal.z < 0 ? CEILING : FLOOR;
        if (!steep || is_wider(s, 1)) role |= role << WIDE_SHIFT;
        // Walls get no role, so that a search passes over them.
        if (abs(sign) != 2 || (steep && !is_wider(s, 0.25f))) role = 0;
        roles[leaf_slot(link) + j] = role;
        all |= role;
      }
      of_children[4 * (first + i) + k] = all;
    }
  }
}

// Moves the probes of the listed walls on, and lists in `still_open` those that need another
// search. Unless the mesh is `solid`, nothing need be behind any other triangle. So one that is
// hidden in front is turned over, and searched again with a `probe` of 1.
kernel void advance_probes(RANGE, const uint solid, global Record* restrict records,
                           global const uint* restrict listed, global uint* restrict still_open,
                           global uint* list_size) {
  FOR_EACH_ITEM (i) {
    global Record* record = records + listed[i];
    real next = is_hidden(record->cover) ? INFINITY : next_probe(record->cover);
    if (!solid && record->is_wall == 0 && record->cover.probe == 0 && is_hidden(record->cover)) {
      const Point first = record->a;
      record->a = record->b;
      record->b = first;
      record->turn = -record->turn;
      next = 1;
    }
    if (next == INFINITY) continue;
    record->cover = cover_at(next);
    still_open[atomic_inc(list_size)] = listed[i];
  }
}

// The answers of the records from `first` on. `area` is 0 unless the triangle is an undercut.
kernel void write_drafts(RANGE, global const Record* restrict records, const uint first,
                         SPAN(float, draft), SPAN(uchar, undercut), SPAN(real, area)) {
  FOR_EACH_ITEM (i) {
    global const Record* record = records + first + i;
    const bool hidden = is_hidden(record->cover);
    *ITEM(draft, i) = isnan(record->draft) ? as_float(0x7FC00000u) : (float)record->draft;
    *ITEM(undercut, i) = hidden;
    *ITEM(area, i) = hidden ? record->area : 0;
  }
}
