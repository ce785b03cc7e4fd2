// Links the nodes over primitives in Z-order, in two launches of a group to each treelet's range.
//
// A group owns its treelet, and the nodes of the top that start in its range. To find them it goes
// down from the root by itself, and so repeats a few cuts of other groups. Nodes are stored level
// after level, so their indices are known only once all groups have counted theirs.
#include "tree/cuts.h"
#include "tree/treelet.h"

// Fills in `cuts`, so that the upper levels need not search for their splits. An item is 8 keys.
kernel void note_cuts(RANGE, global const uint* restrict keys, const uint count,
                      const uint cut_bits, global uint* restrict cuts) {
  FOR_EACH_ITEM (stretch) {
    const uint first = 8 * stretch;
    const uint last = min(first + 8, count - 1);
    if (!differ_within(keys[first], keys[last], cut_bits)) continue;
    for (uint i = first; i < last; ++i) {
      if (differ_within(keys[i], keys[i + 1], cut_bits))
        cuts[cut_number(keys[i], keys[i + 1])] = i + 1;
    }
  }
}

// On one level, so many nodes of the top can start in a range. As in lib/tree/tree.cpp.
#define TOPS_OF_A_LEVEL (TREELET_STEP / SMALL_SUBTREE + (TREELET_STEP % SMALL_SUBTREE != 0))

// A group queues the nodes that it owns, level after level. `places` has a node's place in that
// queue and, in its upper half, that of its first child there. Until the second launch, the index
// of a TreeletNode is such a word too.
typedef struct {
  uint4 ends;
  uint first;
  uint level;
  uint places;
  uint rank;  // Among the group's top nodes of this level.
} TopNode;

// What a group owns of one level.
typedef struct {
  uint shift;      // From a place in its queue to one in the level.
  uint adopted;    // The place in the level of its first node whose parent is another group's.
  uint top_shift;  // From a TopNode's rank to its place in the top's level.
} Share;

typedef struct {
  Treelet treelet;
  uint queued;
  uint2 queue[TREELET_NODES + TOPS_OF_A_LEVEL * MOST_LEVELS];  // Ranges, perhaps with BELOW_TOP.
  uint starts[MOST_LEVELS + 1];
  uint2 visited[MOST_LEVELS + 1];  // The other group's top node that reaches into this range.
  uint adopted[MOST_LEVELS + 1];
  uint tops[MOST_LEVELS + 1];
} Grower;

#define BELOW_TOP 0x80000000u

// Each group has TREELET_NODES of `listed`, and for each level one Share and TOPS_OF_A_LEVEL nodes.
#define GROWN_PARAMETERS \
  global Treelet *treelets, global TreeletNode *listed, global TopNode *top_nodes, global Share *shares
#define TAKE_OWN_PARTS                              \
  listed += TILE * TREELET_NODES;                   \
  top_nodes += TILE * levels * TOPS_OF_A_LEVEL

// Cuts the node at `place` in the queue, or the visited one, and queues the group's own children.
INLINE void grow_node(const Growth growth, local Grower* grower, global TreeletNode* listed,
                      global TopNode* top_nodes, const uint start, const uint level,
                      const uint place, const bool owned) {
  const uint2 range = owned ? grower->queue[place] : grower->visited[level];
  const uint first = range.x & ~BELOW_TOP;
  const bool is_top = level == 0 || range.y - first > SMALL_SUBTREE;
  const uint4 ends = find_ends(growth, level, first, range.y);
  const uint4 firsts = (uint4)(first, ends.xyz);
  const int4 own = ends - firsts > growth.leaf_size & firsts - start < (is_top ? TREELET_STEP : MISS);
  const uint below = atomic_add(&grower->queued, -(own.x + own.y + own.z + own.w));
  uint next = below;
#define FOLLOW(k)                                                                   \
  if (own.k) grower->queue[next++] = (uint2)(firsts.k | (is_top ? BELOW_TOP : 0), ends.k); \
  if (firsts.k < start && start < ends.k && ends.k - firsts.k > SMALL_SUBTREE)      \
    grower->visited[level + 1] = (uint2)(firsts.k, ends.k);
  FOLLOW(x) FOLLOW(y) FOLLOW(z) FOLLOW(w)

  const uint places = below << 16 | place;
  if (!owned) {
    grower->adopted[level + 1] = below;
  } else if (is_top) {
    const TopNode node = {ends, first, level, places, atomic_inc(&grower->tops[level])};
    top_nodes[atomic_inc(&grower->treelet.top_count)] = node;
  } else {
    const bool is_root = range.x != first;
    if (is_root) {
      atomic_max(&grower->treelet.skipped, TREELET_SIZE - (first - start));
      atomic_max(&grower->treelet.end, range.y - start);
    }
    const TreeletNode node = {places, first - start, level, is_root, convert_ushort4(ends - start)};
    listed[atomic_inc(&grower->treelet.node_count)] = node;
  }
}

// The sizes of the levels in `status` must be zero.
TILE_KERNEL void grow_treelets(RANGE, global const uint* restrict keys, const uint count, const uint rounds,
                               const uint leaf_size, const uint levels, global const uint* restrict cuts,
                               const uint cut_bits, global Status* status, GROWN_PARAMETERS) {
  local Grower grower;
  const Growth growth = {keys, count, rounds, leaf_size, levels, cuts, cut_bits};
  const uint me = get_local_id(0);
  const uint start = TILE * TREELET_STEP;
  TAKE_OWN_PARTS;
  uint begin = 0;
  uint end = start == 0;
  for (uint level = me; level <= levels; level += GROUP_SIZE) {
    grower.visited[level] = (uint2)(0, level == 0 && start != 0 ? count : 0);
    grower.starts[level] = grower.adopted[level] = grower.tops[level] = 0;
  }
  if (me == 0) {
    const Treelet empty = {0};
    grower.treelet = empty;
    grower.queue[0] = (uint2)(0, count);
    grower.queued = end;
  }
  // A long run of tree/spatial_order.cl holds two neighbouring multiples of 32.
  for (uint i = start + 32 * me; i < start + TREELET_STEP && i + 32 < count; i += 32 * GROUP_SIZE) {
    if (keys[i] == keys[i + 32]) atomic_or(&status->may_have_long_run, 1);
  }

  uint depth = 0;
  bool visits = start != 0;
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint place = begin + me; place < end + visits; place += GROUP_SIZE) {
      grow_node(growth, &grower, listed, top_nodes, start, depth, place, place < end);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    visits = grower.visited[++depth].y != 0;
    if (me == 0) grower.starts[depth] = end;
    begin = end;
    end = grower.queued;
  } while (begin != end || visits);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (me == 0) treelets[TILE] = grower.treelet;
  for (uint level = me; level < levels; level += GROUP_SIZE) {
    const uint size = level < depth ? grower.starts[level + 1] - grower.starts[level] : 0;
    const uint tops = grower.tops[level];
    const uint shift = size ? atomic_add(&status->level_size[level], size) - grower.starts[level] : 0;
    const Share share = {shift, shift + grower.adopted[level],
                         tops ? atomic_add(&status->top_size[level], tops) : 0};
    shares[TILE * levels + level] = share;
  }
}

INLINE uint leaf_link(const uint first, const uint end) {
  return first == end ? NO_CHILD : (end - first) << LINK_BITS | first;
}

// Writes the links, and completes the plan. `tops` lists the top's nodes level after level.
TILE_KERNEL void link_treelets(RANGE, const uint leaf_size, const uint levels,
                               global const Status* status, GROWN_PARAMETERS, global Node* nodes,
                               global uint* tops) {
  local uint shifts[MOST_LEVELS + 1];
  const uint me = get_local_id(0);
  const Treelet treelet = treelets[TILE];
  TAKE_OWN_PARTS;
  global const Share* own = shares + TILE * levels;
  for (uint level = me; level <= levels; level += GROUP_SIZE) {
    shifts[level] = level < levels ? level_start(status->level_size, level) + own[level].shift : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint i = me; i < treelet.node_count + treelet.top_count; i += GROUP_SIZE) {
    const bool is_top = i >= treelet.node_count;
    const uint start = TILE * TREELET_STEP;
    TopNode node;
    if (is_top) {
      node = top_nodes[i - treelet.node_count];
    } else {
      const TreeletNode small = listed[i];
      const TopNode wide = {start + convert_uint4(small.ends), start + small.first, small.level, small.index};
      node = wide;
    }
    const uint index = shifts[node.level] + (node.places & 0xFFFF);
    const uint4 firsts = (uint4)(node.first, node.ends.xyz);
    uint next = shifts[node.level + 1] + (node.places >> 16);
    uint owner = TILE;
    uint4 links;
#define LINK(k)                                                                  \
  links.k = leaf_link(firsts.k, node.ends.k);                                    \
  if (node.ends.k - firsts.k > leaf_size) {                                      \
    if (is_top && firsts.k / TREELET_STEP != owner) {                            \
      owner = firsts.k / TREELET_STEP;                                           \
      next = shifts[node.level + 1] - own[node.level + 1].shift + shares[owner * levels + node.level + 1].adopted; \
    }                                                                            \
    links.k = next++;                                                            \
  }
    LINK(x) LINK(y) LINK(z) LINK(w)
    nodes[index].children = links;
    if (is_top) {
      tops[level_start(status->top_size, node.level) + own[node.level].top_shift + node.rank] = index;
    } else {
      listed[i].index = index;
    }
  }
}
