// What the stages of a build tell each other, and the host once they are all done. It starts as
// zeros. lib/tree/status.hpp mirrors it.
#pragma once

#include "common.h"

// No tree has more levels of nodes, so a traversal's stack has a fixed size that cannot overflow.
#define MOST_LEVELS 32

typedef struct {
  uint non_finite;         // Primitives that can never be found.
  float decay;             // The area of all nodes over that of all primitives' boxes.
  float overlap;           // See Extent in tree/extent.h.
  uint has_long_run;       // Whether a long run of equal Morton codes remains to be split.
  uint may_have_long_run;  // Linking sets this at least if the first round of codes has one.
  uint bad_index;          // The complement of the first triangle with an index out of range.
  uint copies;             // Roughly, the primitives that are one of many equal ones.
  uint slivers;            // Roughly, those whose box is far larger than they are.
  uint bounds[6];          // Of the centres: see bounds.h.
  float root[6];           // The root's box.
  uint level_size[MOST_LEVELS];
  uint top_size[MOST_LEVELS];  // Nodes per level that are in no treelet; see treelet.h.
} Status;

// The index of a level's first node. Nodes are stored level after level.
INLINE uint level_start(global const uint* sizes, const uint level) {
  uint start = 0;
#pragma unroll 8
  for (uint above = 0; above < level; ++above) start += sizes[above];
  return start;
}
