// Where a line is inside boxes, as depths along it. See rays/ray.h.
#pragma once

#include "common.h"

// For each of four boxes.
typedef struct {
  float4 near;
  float4 far;
} Depths;

INLINE void clip(Depths* depths, const float4 near, const float4 far) {
#if DEVICE_CPU
  // On x86 each of these is one instruction, and it ignores NaNs as fmin and fmax do.
  depths->near = near > depths->near ? near : depths->near;
  depths->far = far < depths->far ? far : depths->far;
#else
  depths->near = fmax(depths->near, near);
  depths->far = fmin(depths->far, far);
#endif
}
