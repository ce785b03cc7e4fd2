// Corner 3i + k is corner k of triangle i. It also stands for the edge from there to the next.
#pragma once

#include "common.h"

INLINE uint next_corner(const uint corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
INLINE uint previous_corner(const uint corner) { return corner % 3 == 0 ? corner + 2 : corner - 1; }
