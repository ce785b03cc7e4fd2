// A plan for fitting most of a tree in one launch that reads each primitive once.
//
// The sorted primitives are divided into ranges of TREELET_STEP. A treelet is all the subtrees of
// at most SMALL_SUBTREE primitives that start in one range, and one work-group fits it in local
// memory. The few nodes above those are the top, which is fitted a level at a time.
// lib/tree/tree.cpp mirrors the sizes.
#pragma once

#include "tree/node.h"

#define TREELET_STEP 768
#define SMALL_SUBTREE 256
#define TREELET_SIZE (TREELET_STEP + SMALL_SUBTREE)
#define TREELET_NODES (TREELET_SIZE / 3)

// Positions of primitives count from the start of the treelet's range.
typedef struct {
  uint node_count;
  uint skipped;  // TREELET_SIZE minus the position of its first primitive.
  uint end;
  uint top_count;  // The top nodes that were grown with it: see tree/grow.cl.
} __attribute__((aligned(16))) Treelet;

// A treelet's nodes are listed level after level.
typedef struct {
  uint index;
  ushort first;
  uchar level;
  uchar is_root;  // Whether its parent is in the top.
  ushort4 ends;   // Where each child's primitives end.
} __attribute__((aligned(16))) TreeletNode;
