// Writes the fields of a hit that the caller asked for. The surface's header comes first.
#pragma once

#define FIELD_PARAMETERS                                                                     \
  SPAN(uint, numbers), SPAN(float, ts), SPAN(float, us), SPAN(float, vs), SPAN(char, sides), \
      SPAN(float, points), SPAN(uchar, weighed)
#define PASS_SPAN(name) name, name##_at, name##_step
#define FIELD_ARGUMENTS                                                              \
  PASS_SPAN(numbers), PASS_SPAN(ts), PASS_SPAN(us), PASS_SPAN(vs), PASS_SPAN(sides), \
      PASS_SPAN(points), PASS_SPAN(weighed)

#define RETESTS (us || sides || points || weighed)

// A search keeps only a hit's t and slot (MISS for none). The other fields come from testing the
// triangle again, with `line`.
INLINE void write_hit(SURFACE_PARAMETERS, FIELD_PARAMETERS, const ulong i, const Line* line,
                      const float t, const uint slot, const uint number) {
  *ITEM(numbers, i) = number;
  if (ts) *ITEM(ts, i) = slot == MISS ? INFINITY : t;
  if (!RETESTS) return;
  Crossing crossing = {0, 0, 0, 0, 0};
  float3 point = 0;
  if (slot != MISS) {
    const Triangle triangle = load_triangle(SURFACE_ARGUMENTS, slot);
    crossing = cross_triangle(line, triangle.a, triangle.b, triangle.c);
    const float3 a = from_point(triangle.a);
    const float3 b = from_point(triangle.b);
    const float3 c = from_point(triangle.c);
    // Measured from a, so that a face at one height gives exactly that height.
    point = crossing.weighed == 2 ? b
            : crossing.weighed == 4
                ? c
                : fma((float3)crossing.v, c - a, fma((float3)crossing.u, b - a, a));
  }
  if (us) {
    *ITEM(us, i) = crossing.u;
    *ITEM(vs, i) = crossing.v;
  }
  if (sides) *ITEM(sides, i) = (char)crossing.side;
  if (weighed) *ITEM(weighed, i) = (uchar)crossing.weighed;
  // Devices differ in the bits of NAN.
  if (points) vstore3(slot == MISS ? (float3)as_float(0x7FC00000) : point, 0, ITEM(points, i));
}
