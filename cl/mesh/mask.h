// Which triangles a query sees. See Mesh::set_masks().
#pragma once

#include "common.h"

// `masks` is indexed by the caller's triangle numbers, so a rebuild need not reorder it. If it is
// null, every triangle has all bits set.
#define MASK_PARAMETERS global const uint *restrict masks, const uint mask
#define MASK_ARGUMENTS masks, mask

// A search that uses this must not skip by REPEAT_BIT: the first of equal triangles may be hidden.
INLINE bool is_seen(MASK_PARAMETERS, const uint number) {
  return ((masks ? masks[number] : 0xFFFFFFFFu) & mask) != 0;
}
