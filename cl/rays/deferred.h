// The rays that the fast path leaves to a second launch. See per_item.h.
#pragma once

#include "common.h"

// The fast path writes here a count, and then the rays that it defers to the exact test. The other
// kernels cast the rays of that list, or every ray if it is null.
#define DEFERRED global uint* restrict deferred
#define RAY_OF_ITEM(i) (!FAST_PATH && deferred ? deferred[1 + (i)] : (i))

INLINE void defer_ray(DEFERRED, const uint ray) { deferred[1 + atomic_inc(deferred)] = ray; }
