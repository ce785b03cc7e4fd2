// The links of a mesh's tree, as a traversal follows them. A slot is a triangle's place in the
// tree's order.
#pragma once

#define REPEATS 1
#include "tree/oriented_node.h"

#if ORIENTED
typedef OrientedNode MeshNode;
#else
typedef Node MeshNode;
#endif

typedef uint Link;
typedef uint4 Links;

INLINE bool is_node(const Link link) { return LEAF_SIZE(link) == 0; }
INLINE uint leaf_slot(const Link link) { return LINK_TARGET(link); }

// A node's links that are below this lead to something finite, or may.
INLINE uint end_of_links(const MeshNode node) {
#if ORIENTED
  return NO_CHILD;
#else
  return node.low.x <= node.high.x ? NO_CHILD : 0;
#endif
}

// Drops a leaf's first triangle. Returns whether any is left.
INLINE bool advance_in_leaf(Link* link) {
  *link += 1 - (1u << LINK_BITS);
  return LEAF_SIZE(*link) != 0;
}
