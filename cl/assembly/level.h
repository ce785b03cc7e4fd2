// Which of an assembly's trees a query is in: that over the instances, or a part's.
#pragma once

#include "assembly/view.h"

typedef struct {
  uint instance;    // MISS in the tree over the instances.
  PartPlace place;  // There, only `oriented` is set.
} Level;

// A part's leaf has at most four triangles, which leaves two more kinds of link: an instance, and
// the mark on the stack at which a query leaves it. As in lib/assembly/instance_tree.cpp.
#define INSTANCE_LINK 0x70000000u
#define LEAVE_LINK 0x60000000u

INLINE bool changes_level(const Link link) { return link - LEAVE_LINK < 0x20000000u; }
INLINE bool has_triangles(const Link link) { return LEAF_SIZE(link) - 1 < 4; }

INLINE MeshNode node_at(ASSEMBLY_PARAMETERS, const Level* level, const Link link) {
  return load_node(level->instance == MISS ? top : nodes + level->place.nodes,
                   level->place.oriented != 0, link);
}

INLINE Triangle triangle_in(ASSEMBLY_PARAMETERS, const Level* level, const uint slot) {
  return triangle_of_part(triangles, vertices, level->place, slot);
}

// Whether one triangle of one instance wins a tie against another.
INLINE bool is_numbered_before(const uint instance, const uint triangle, const uint other_instance,
                               const uint other_triangle) {
  return instance != other_instance ? instance < other_instance : triangle < other_triangle;
}
