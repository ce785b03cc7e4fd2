// A neighbour as one number that sorts as neighbours do: the bits of its squared distance above its
// own number. A NaN sorts after every limit.
#pragma once

#include "common.h"

typedef ulong Key;
#define KEY_SQUARE(key) ((uint)((key) >> 32))

// A list of up to this many keys is sorted in one pass.
#define FIRST_RUN 32
