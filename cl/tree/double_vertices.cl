// The vertices of a mesh that keeps its doubles. See mesh/vertices.h.
#define DOUBLES 1
#include "common.h"
#include "real.h"

// Stores each vertex as doubles and as floats in one launch, so that they agree even if the call is
// cut short. A vertex beyond the range of floats becomes NaN: no box can hold it, so finding it
// would depend on whether its leaf happened to be entered.
kernel void store_double_vertices(RANGE, SPAN(const double, given), const double4 tree_origin,
                                  SPAN(double, kept), SPAN(float4, rounded)) {
  FOR_EACH_ITEM (i) {
    const double3 vertex = vload3(0, ITEM(given, i));
    const float3 copy = convert_float3(vertex - tree_origin.xyz);
    vstore3(all(isfinite(copy)) ? vertex : (double3)REAL_NAN, 0, ITEM(kept, i));
    *ITEM(rounded, i) = (float4)(copy, 0);
  }
}
