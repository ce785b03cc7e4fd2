// Points as floats in the coordinates of a mesh's tree, which is what SpatialOrder can sort.
#include "mesh/view.h"

kernel void round_points(RANGE, MESH_PARAMETERS, SPAN(const real, points),
                         global float* restrict rounded) {
  FOR_EACH_ITEM (i) {
    vstore3(-corner_from(VERTEX_ARGUMENTS, (float3)0, vload3(0, ITEM(points, i))), i, rounded);
  }
}
