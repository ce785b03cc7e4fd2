// A neighbour as one sortable integer: the bits of its squared distance in the high word, and its
// point number in the low. A NaN distance sorts after every limit.
#pragma once

#include "common.h"

typedef ulong Key;
#define KEY_SQUARE(key) ((uint)((key) >> 32))

// A list of up to this many keys is sorted in one pass.
#define FIRST_RUN 32
