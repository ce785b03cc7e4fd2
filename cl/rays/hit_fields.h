// Writes the fields of a hit that the caller asked for. The surface's header comes first.
#pragma once

#if DOUBLES
#define T_DOUBLE_PARAMETER , SPAN(double, t_doubles)
#define T_DOUBLE_ARGUMENT , PASS_SPAN(t_doubles)
#else
#define T_DOUBLE_PARAMETER
#define T_DOUBLE_ARGUMENT
#endif

#define FIELD_PARAMETERS                                                                     \
  SPAN(uint, numbers), SPAN(float, ts), SPAN(float, us), SPAN(float, vs), SPAN(char, sides), \
      SPAN(real, points), SPAN(uchar, barycentric_mask) T_DOUBLE_PARAMETER
#define FIELD_ARGUMENTS                                                              \
  PASS_SPAN(numbers), PASS_SPAN(ts), PASS_SPAN(us), PASS_SPAN(vs), PASS_SPAN(sides), \
      PASS_SPAN(points), PASS_SPAN(barycentric_mask) T_DOUBLE_ARGUMENT

#define RETESTS (us || sides || points || barycentric_mask)

// A search keeps only a hit's t and slot (MISS for none). The other fields come from testing the
// triangle again, with `line`. Returns false if this is the fast path and the exact test is needed.
INLINE bool write_hit(SURFACE_PARAMETERS, FIELD_PARAMETERS, const ulong i, const Line* line,
                      const real t, const uint slot, const uint number) {
  *ITEM(numbers, i) = number;
  if (ts) *ITEM(ts, i) = slot == MISS ? INFINITY : (float)t;
#if DOUBLES
  if (t_doubles) *ITEM(t_doubles, i) = slot == MISS ? INFINITY : t;
#endif
  if (!RETESTS) return true;
  Crossing crossing = {0, 0, 0, 0, 0};
  real3 point = 0;
  if (slot != MISS) {
    const Triangle triangle = load_triangle(SURFACE_ARGUMENTS, slot);
    if (!cross_quickly(line, triangle.a, triangle.b, triangle.c, &crossing)) {
      if (FAST_PATH) return false;
      crossing = cross_slowly(line, triangle.a, triangle.b, triangle.c);
    }
    point = hit_point(triangle, crossing);
  }
  if (us) {
    *ITEM(us, i) = (float)crossing.u;
    *ITEM(vs, i) = (float)crossing.v;
  }
  if (sides) *ITEM(sides, i) = (char)crossing.side;
  if (barycentric_mask) *ITEM(barycentric_mask, i) = (uchar)crossing.barycentric_mask;
  if (points) vstore3(slot == MISS ? (real3)REAL_NAN : point, 0, ITEM(points, i));
  return true;
}
