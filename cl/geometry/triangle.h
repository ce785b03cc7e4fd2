// A triangle as a query sees it: its corners, and the caller's number.
#pragma once

#include "geometry/exact.h"

typedef struct {
  Point a, b, c;
  uint number;
} Triangle;
