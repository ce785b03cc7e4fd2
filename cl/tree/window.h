// A plan for fitting most of a tree in one launch that reads each primitive once.
//
// A subtree of at most SMALL_SUBTREE primitives belongs to the window that its first primitive lies
// in, and one group fits a window in local memory. The few nodes above those are the top, which is
// fitted a level at a time. lib/tree/tree.cpp mirrors the sizes.
#pragma once

#include "tree/node.h"

#define WINDOW_STEP 768
#define SMALL_SUBTREE 256
#define WINDOW_SIZE (WINDOW_STEP + SMALL_SUBTREE)
#define WINDOW_NODES (WINDOW_SIZE / 3)

// Places count from the window's start. It begins as zeros.
typedef struct {
  uint node_count;
  uint skipped;  // WINDOW_SIZE less the place of its first primitive.
  uint end;
  uint unused;
} __attribute__((aligned(16))) Window;

// A window's nodes are listed level after level.
typedef struct {
  uint index;
  ushort first;
  uchar level;
  uchar is_root;  // Whether its parent is in the top.
  ushort4 ends;   // Of each child.
} __attribute__((aligned(16))) WindowNode;

// All three are null for a tree with no windows. `tops` lists the top's nodes level after level.
#define PLAN_PARAMETERS global Window *windows, global WindowNode *window_nodes, global uint *tops
#define PLAN_ARGUMENTS windows, window_nodes, tops
