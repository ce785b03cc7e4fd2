// The triangles that a ray passes through as if they were not there. Each filter is a variant of
// the program, so that other rays pay nothing for it:
//
//   FILTERED     1: by the triangle's mask, and by one triangle number for each ray
//   FROM_BEHIND  1: only triangles that are met from behind count, unless the ray starts on them
#pragma once

#include "mesh/mask.h"
#include "mesh/turns.h"

#ifndef FILTERED
#define FILTERED 0
#endif
#ifndef FROM_BEHIND
#define FROM_BEHIND 0
#endif

#if FROM_BEHIND
// If `fronts_block` is set, a triangle that is met from the front ends the ray too, as number
// BLOCKED. That loses every tie.
#define BEHIND_PARAMETER , TURN_PARAMETER, const uint fronts_block
#define BEHIND_ARGUMENT , turns, fronts_block
#else
#define BEHIND_PARAMETER
#define BEHIND_ARGUMENT
#endif

#if FILTERED

// For a piece of a mesh, `first_number` is the caller's number of its triangle 0.
#define FILTER_PARAMETERS , SPAN(const uint, ignore), const uint first_number, MASK_PARAMETERS
#define FILTER_ARGUMENTS , PASS_SPAN(ignore), first_number, MASK_ARGUMENTS

typedef struct {
  global const uint* masks;
  uint mask;
  uint ignored;  // Numbered within the piece. A triangle of another piece is out of range.
} Filter;

INLINE Filter load_filter(const ulong i FILTER_PARAMETERS) {
  const Filter filter = {masks, mask, (ignore ? *ITEM(ignore, i) : MISS) - first_number};
  return filter;
}
#define FILTER_OF(i) load_filter(i FILTER_ARGUMENTS)

INLINE bool passes(const Filter* filter, const uint number) {
  return number != filter->ignored && is_seen(filter->masks, filter->mask, number);
}

#else
#define FILTER_PARAMETERS
#define FILTER_ARGUMENTS
#endif
