// A node of the tree: its own box, and for each of up to four children a link and a box in 255ths
// of its own (after Ylitie, Karras and Laine 2017). Node 0 is the root.
//
// A child's box holds all below it up to a few roundings of the node's size, which every test of
// such a box must allow for. A box with nothing finite in it has low > high.
#pragma once

#include "tree/status.h"

typedef struct {
  float4 low;    // w: the children's low x, a byte each.
  float4 high;   // w: their high x.
  uint4 planes;  // Their low y, high y, low z and high z.
  uint4 children;
} Node;

// A link's low 28 bits are a node, or the first of a leaf's primitives in sorted order; the bits
// above are the size of the leaf, or 0 for a node.
#define NO_CHILD 0xFFFFFFFFu
#define LINK_BITS 28
#define LINK_TARGET(link) ((link) & ((1u << LINK_BITS) - 1))

// A tree whose leaves hold at most 7 primitives may define REPEATS as 1. The top bit of a link then
// says that each primitive below repeats the one before it, and so never comes first in a tie.
#ifndef REPEATS
#define REPEATS 0
#endif
#define REPEAT_BIT (REPEATS ? 0x80000000u : 0u)
#define LEAF_SIZE(link) (((link) & ~REPEAT_BIT) >> LINK_BITS)

#define STACK_SIZE (3 * MOST_LEVELS + 1)
