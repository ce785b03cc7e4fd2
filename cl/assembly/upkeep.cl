// Small steps around an assembly's searches.
#include "assembly/view.h"

// Each patch is nine words: the number of a block of 32 bytes, and its new contents. The number's
// top bit says that the block is of the tree over the instances, and not of their records.
kernel void patch_assembly(RANGE, SPAN(const uint, patches), global uint8* restrict records,
                           global uint8* restrict top) {
  FOR_EACH_ITEM (i) {
    const uint place = *ITEM(patches, i);
    (place >> 31 ? top : records)[place & 0x7FFFFFFFu] = vload8(0, ITEM(patches, i) + 1);
  }
}

// Points as floats in the coordinates of that tree, which is what SpatialOrder can sort.
kernel void round_world_points(RANGE, const float4 tree_origin, GIVEN_PARAMETERS,
                               global float* restrict points) {
  FOR_EACH_ITEM (i) vstore3(in_top_tree(tree_origin, load_given(GIVEN_ARGUMENTS, i, 0)), i, points);
}
