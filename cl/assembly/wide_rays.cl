// Rays against an assembly's wide trees, on a CPU.
#include "assembly/rays.cl"

// As in visit_node().
#define END_OF_LINKS (PURPOSE != LIST && !ignore_triangles ? REPEAT_BIT : NO_CHILD)

#include "rays/wide_traversal.h"

TILE_KERNEL void cast_wide_instances(RANGE, QUERY_PARAMETERS, WIDE_PARAMETERS) {
  cast_tile(PASS_RANGE, QUERY_ARGUMENTS, WIDE_ARGUMENTS);
}
