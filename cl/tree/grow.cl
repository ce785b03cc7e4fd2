// Links the nodes over primitives in Z-order, in two launches of a group to each range of `each`
// treelets.
//
// A group owns its treelets, and the nodes of the top that start in its range. To find them it goes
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

// As in lib/tree/tree.cpp: the most treelets to a group, and the most nodes of one level of the top
// that start in the range of one.
#define MOST_EACH 4
#define TOPS_OF_A_LEVEL (TREELET_STEP / SMALL_SUBTREE)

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

// A queued range carries its treelet among the group's, and whether its parent is in the top.
#define BELOW_TOP 0x80000000u

// The queue is a ring that holds two levels. Each small node there has three primitives to itself.
#define QUEUE_SIZE (MOST_EACH * (TREELET_STEP / 3 + 2 * TOPS_OF_A_LEVEL) + SMALL_SUBTREE / 3)

typedef struct {
  Treelet treelets[MOST_EACH];
  uint2 queue[QUEUE_SIZE];
  uint queued;
  uint starts[MOST_LEVELS + 1];
  uint2 visited[MOST_LEVELS + 1];  // The other group's top node that reaches into this range.
  uint adopted[MOST_LEVELS + 1];
  uint tops[MOST_LEVELS + 1];
} Grower;

// A treelet has TREELET_NODES of `listed`, and TOPS_OF_A_LEVEL `top_nodes` for each level. A group
// has a Share for each level.
#define GROWN_PARAMETERS                                                 \
  const uint each, global Treelet *treelets, global TreeletNode *listed, \
      global TopNode *top_nodes, global Share *shares

// Cuts the node at `place` in the queue, or the visited one, and queues the group's own children.
INLINE void grow_node(const Growth growth, local Grower* grower, global TreeletNode* listed,
                      global TopNode* top_nodes, const uint start, const uint span,
                      const uint level, const uint place, const bool owned) {
  const uint2 range = owned ? grower->queue[place % QUEUE_SIZE] : grower->visited[level];
  const uint first = LINK_TARGET(range.x);
  const bool is_top = level == 0 || range.y - first > SMALL_SUBTREE;
  const bool is_root = range.x & BELOW_TOP;
  const uint number = is_root ? (first - start) / TREELET_STEP : range.x >> LINK_BITS;
  const uint4 ends = find_ends(growth, level, first, range.y);
  const uint4 firsts = (uint4)(first, ends.xyz);
  const int4 own = (ends - firsts > growth.leaf_size) & (firsts - start < (is_top ? span : MISS));
  const uint below = atomic_add(&grower->queued, -(own.x + own.y + own.z + own.w));
  const uint4 marked = firsts | (is_top ? BELOW_TOP : number << LINK_BITS);
  uint next = below;
#define FOLLOW(k)                                                                          \
  if (own.k) grower->queue[next++ % QUEUE_SIZE] = (uint2)(marked.k, ends.k);               \
  if (!owned && firsts.k < start && start < ends.k && ends.k - firsts.k > SMALL_SUBTREE) { \
    grower->visited[level + 1] = (uint2)(firsts.k, ends.k);                                \
  }
  FOLLOW(x);
  FOLLOW(y);
  FOLLOW(z);
  FOLLOW(w);

  const uint places = below << 16 | place;
  if (!owned) {
    grower->adopted[level + 1] = below;
  } else if (is_top) {
    const TopNode node = {ends, first, level, places, atomic_inc(&grower->tops[level])};
    top_nodes[atomic_inc(&grower->treelets[0].top_count)] = node;
  } else {
    local Treelet* treelet = grower->treelets + number;
    const uint zero = start + number * TREELET_STEP;
    if (is_root) {
      atomic_max(&treelet->skipped, TREELET_SIZE - (first - zero));
      atomic_max(&treelet->end, range.y - zero);
    }
    const TreeletNode node = {places, first - zero, level, is_root, convert_ushort4(ends - zero)};
    listed[number * TREELET_NODES + atomic_inc(&treelet->node_count)] = node;
  }
}

// The sizes of the levels in `status` must be zero.
TILE_KERNEL void grow_treelets(RANGE, global const uint* restrict keys, const uint count,
                               const uint rounds, const uint leaf_size, const uint levels,
                               global const uint* restrict cuts, const uint cut_bits,
                               global Status* status, GROWN_PARAMETERS) {
  local Grower grower;
  const Growth growth = {keys, count, rounds, leaf_size, levels, cuts, cut_bits};
  const uint me = get_local_id(0);
  const uint span = each * TREELET_STEP;
  const uint start = TILE * span;
  treelets += TILE * each;
  listed += TILE * each * TREELET_NODES;
  top_nodes += TILE * each * levels * TOPS_OF_A_LEVEL;
  uint begin = 0;
  uint end = start == 0;
  for (uint level = me; level <= levels; level += GROUP_SIZE) {
    grower.visited[level] = (uint2)(0, level == 0 && start != 0 ? count : 0);
    grower.starts[level] = grower.adopted[level] = grower.tops[level] = 0;
  }
  if (me == 0) {
    const Treelet empty = {0};
    for (uint k = 0; k < each; ++k) grower.treelets[k] = empty;
    grower.queue[0] = (uint2)(0, count);
    grower.queued = end;
  }
  // A long run of tree/spatial_order.cl has over 64 keys. This also brings the keys into the cache.
  bool long_run = false;
#pragma unroll 2
  for (uint i = start + 8 * me; i < min(start + span, sub_sat(count, 56u)); i += 8 * GROUP_SIZE) {
    long_run |= keys[i] == keys[i + 56];
  }
  if (long_run) atomic_or(&status->may_have_long_run, 1);

  uint depth = 0;
  bool visits = start != 0;
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint place = begin + me; place < end + visits; place += GROUP_SIZE) {
      grow_node(growth, &grower, listed, top_nodes, start, span, depth, place, place < end);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    visits = grower.visited[++depth].y != 0;
    if (me == 0) grower.starts[depth] = end;
    begin = end;
    end = grower.queued;
  } while (begin != end || visits);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint k = me; k < each; k += GROUP_SIZE) treelets[k] = grower.treelets[k];
  for (uint level = me; level < levels; level += GROUP_SIZE) {
    const uint size = level < depth ? grower.starts[level + 1] - grower.starts[level] : 0;
    const uint tops = grower.tops[level];
    const uint shift =
        size ? atomic_add(&status->level_size[level], size) - grower.starts[level] : 0;
    const Share share = {shift, shift + grower.adopted[level],
                         tops ? atomic_add(&status->top_size[level], tops) : 0};
    shares[TILE * levels + level] = share;
  }
}

// Writes the links of a node of group `owner`, and returns its index. `starts` has each level's
// first node. A child that starts in a later group's range is one of the siblings which that group
// adopted.
INLINE uint link_node(const TopNode node, const bool is_top, uint owner, const uint leaf_size,
                      const uint span, const uint levels, local const uint* starts,
                      global const Share* shares, global Node* nodes) {
  shares += node.level;
  const uint index = starts[node.level] + shares[owner * levels].shift + (node.places & 0xFFFF);
  uint next = shares[owner * levels + (node.level + 1 < levels)].shift + (node.places >> 16);
  const uint4 firsts = (uint4)(node.first, node.ends.xyz);
  const uint4 sizes = node.ends - firsts;
  uint4 links = sizes == 0 ? NO_CHILD : sizes << LINK_BITS | firsts;
#define LINK(k)                                  \
  if (sizes.k > leaf_size) {                     \
    if (is_top && firsts.k / span != owner) {    \
      owner = firsts.k / span;                   \
      next = shares[owner * levels + 1].adopted; \
    }                                            \
    links.k = starts[node.level + 1] + next++;   \
  }
  LINK(x);
  LINK(y);
  LINK(z);
  LINK(w);
  nodes[index].planes = 0;  // To write half of a sector, a card would first read it.
  nodes[index].children = links;
  return index;
}

// Writes the links, and completes the plan. `tops` lists the top's nodes level after level.
// Here a tile is one treelet.
TILE_KERNEL void link_treelets(RANGE, const uint leaf_size, const uint levels,
                               global const Status* restrict status, GROWN_PARAMETERS,
                               global Node* nodes, global uint* tops) {
  local uint starts[MOST_LEVELS];
  const uint me = get_local_id(0);
  const Treelet treelet = treelets[TILE];
  const uint start = TILE * TREELET_STEP;
  const uint group = (uint)TILE / each;
  const uint span = each * TREELET_STEP;
  listed += TILE * TREELET_NODES;
  for (uint level = me; level < levels; level += GROUP_SIZE)
    starts[level] = level_start(status->level_size, level);
  barrier(CLK_LOCAL_MEM_FENCE);
#define LINK_NODE(node, is_top) \
  link_node(node, is_top, group, leaf_size, span, levels, starts, shares, nodes)
  for (uint i = me; i < treelet.node_count; i += GROUP_SIZE) {
    const TreeletNode small = listed[i];
    const TopNode node = {start + convert_uint4(small.ends), start + small.first, small.level,
                          small.index};
    listed[i].index = LINK_NODE(node, false);
  }
  // The group's first treelet has all its top nodes. They go to the work-items that are idle.
  for (uint i = GROUP_SIZE - 1 - me; i < treelet.top_count; i += GROUP_SIZE) {
    const TopNode node = top_nodes[TILE * levels * TOPS_OF_A_LEVEL + i];
    const uint place = shares[group * levels + node.level].top_shift + node.rank;
    tops[level_start(status->top_size, node.level) + place] = LINK_NODE(node, true);
  }
}
