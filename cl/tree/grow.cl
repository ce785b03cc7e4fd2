// Links the nodes over primitives in Z-order, from the root down, a level at a time. Each node cuts
// its range where the keys' highest bit changes (Lauterbach et al. 2009). Until its level is
// reached, a node holds its range, and its parent's treelet or MISS, in place of its children.
#include "tree/treelet.h"

typedef struct {
  global const uint* keys;
  uint count;
  uint rounds;
  uint leaf_size;
  uint levels;
  global const uint* cuts;
  uint cut_bits;
} Growth;

// The index in `cuts` of the split for the common prefix of two keys: the position where the next
// bit of the sorted keys goes from 0 to 1. The two must differ within their top `cut_bits`.
INLINE uint cut_number(const uint key, const uint other) {
  const uint shared = clz(key ^ other);
  return (key >> 1 | 0x80000000u) >> (31 - shared);
}

INLINE bool differ_within(const uint key, const uint other, const uint bits) {
  return clz(key ^ other) < bits;
}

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

// Where to split a range of two or more primitives.
INLINE uint find_cut(const Growth growth, const uint first, const uint end) {
  for (ulong round = 0; round < growth.rounds; ++round) {
    global const uint* keys = growth.keys + round * growth.count;
    const uint differences = keys[first] ^ keys[end - 1];
    if (differences == 0) continue;
    if (round == 0 && differ_within(keys[first], keys[end - 1], growth.cut_bits)) {
      return growth.cuts[cut_number(keys[first], keys[end - 1])];
    }
    const uint bit = 0x80000000u >> clz(differences);
    uint clear = first;
    uint set = end - 1;
    // Three probes at a time, since each step waits for memory.
    while (set - clear > 1) {
      const uint step = (set - clear + 3) / 4;
      const uint3 probes = min(clear + step * (uint3)(1, 2, 3), (uint3)set);
      const uint3 bits = (uint3)(keys[probes.x], keys[probes.y], keys[probes.z]) & bit;
      clear += step * ((bits.x == 0) + (bits.y == 0) + (bits.z == 0));
      set = min(clear + step, set);
    }
    return set;
  }
  return first + (end - first) / 2;
}

INLINE uint largest_of(const uint4 sizes) {
  return max(max(sizes.x, sizes.y), max(sizes.z, sizes.w));
}

// Splits a range into up to four parts, and returns their ends. Empty parts come last.
INLINE uint4 find_ends(const Growth growth, const uint level, const uint first, const uint end) {
  uint4 ends = end;
  for (uint made = 0; made < 3; ++made) {
    const uint4 sizes = ends - (uint4)(first, ends.xyz);
    const uint size = largest_of(sizes);
    // The two halves of a quad mostly have one box, so two primitives stay together.
    if (size <= 2) break;
    const uint part_end = sizes.x == size   ? ends.x
                          : sizes.y == size ? ends.y
                          : sizes.z == size ? ends.z
                                            : ends.w;
    const uint cut = find_cut(growth, part_end - size, part_end);
    ends = min(ends, max((uint4)(0, ends.xyz), (uint4)cut));
  }
  // Each part must fit in the levels that are left. Otherwise split into equal parts, which always
  // fit because this range did.
  const ulong most = (ulong)growth.leaf_size << 2 * min(growth.levels - 1 - level, 16u);
  if (largest_of(ends - (uint4)(first, ends.xyz)) <= most) return ends;
  return min(first + (end - first + 3) / 4 * (uint4)(1, 2, 3, 4), (uint4)end);
}

INLINE uint link_part(const Growth growth, global Node* nodes, const uint first, const uint end,
                      const uint treelet, uint* next) {
  if (first == end) return NO_CHILD;
  if (end - first <= growth.leaf_size) return (end - first) << LINK_BITS | first;
  nodes[*next].children = (uint4)(first, end, treelet, 0);
  return (*next)++;
}

// Adds a node to its treelet, or to the top of the tree above them. Returns the treelet or MISS.
INLINE uint plan_node(PLAN_PARAMETERS, global Status* status, const uint level, const uint index,
                      const uint4 range, const uint4 ends) {
  if (level == 0 || range.y - range.x > SMALL_SUBTREE) {
    tops[level_start(status->top_size, level) + atomic_inc(&status->top_size[level])] = index;
    return MISS;
  }
  const bool is_root = range.z == MISS;
  const uint treelet = is_root ? range.x / TREELET_STEP : range.z;
  const uint start = treelet * TREELET_STEP;
  if (is_root) {
    atomic_max(&treelets[treelet].skipped, TREELET_SIZE - (range.x - start));
    atomic_max(&treelets[treelet].end, range.y - start);
  }
  const TreeletNode listed = {index, range.x - start, level, is_root,
                              convert_ushort4(ends - start)};
  treelet_nodes[treelet * TREELET_NODES + atomic_inc(&treelets[treelet].node_count)] = listed;
  return treelet;
}

// Links one group's worth of a level's nodes, from number `row` of `size` on. Returns the size of
// the next level as this group left it. `shared` has two words.
INLINE uint grow_row(const Growth growth, global Node* nodes, global Status* status,
                     PLAN_PARAMETERS, const uint level, const uint start, const uint size,
                     const uint row, local uint* shared) {
  const uint me = get_local_id(0);
  if (me == 0) shared[0] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  global Node* node = nodes + start + row + me;
  uint4 firsts = 0;
  uint4 ends = 0;
  uint next = 0;
  uint treelet = MISS;
  if (row + me < size) {
    const uint4 range = node->children;
    ends = find_ends(growth, level, range.x, range.y);
    firsts = (uint4)(range.x, ends.xyz);
    if (treelets) treelet = plan_node(PLAN_ARGUMENTS, status, level, start + row + me, range, ends);
    const int4 inner = ends - firsts > growth.leaf_size;
    next = atomic_add(&shared[0], -(inner.x + inner.y + inner.z + inner.w));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint added = shared[0];
  if (me == 0) shared[1] = added ? atomic_add(&status->level_size[level + 1], added) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (row + me < size) {
    next += start + size + shared[1];
    uint4 links;
    links.x = link_part(growth, nodes, firsts.x, ends.x, treelet, &next);
    links.y = link_part(growth, nodes, firsts.y, ends.y, treelet, &next);
    links.z = link_part(growth, nodes, firsts.z, ends.z, treelet, &next);
    links.w = link_part(growth, nodes, firsts.w, ends.w, treelet, &next);
    node->children = links;
  }
  return shared[1] + added;
}

#define GROWTH                                                                        \
  global const uint *keys, const uint count, const uint rounds, const uint leaf_size, \
      const uint levels, global const uint *cuts, const uint cut_bits

// One work-group links the first `top_levels` levels, each of which has at most GROUP_SIZE nodes.
TILE_KERNEL void grow_top(RANGE, GROWTH, const uint top_levels, global Node* nodes,
                          global Status* status, PLAN_PARAMETERS) {
  local uint shared[2];
  const Growth growth = {keys, count, rounds, leaf_size, levels, cuts, cut_bits};
  if (get_local_id(0) == 0) {
    nodes[0].children = (uint4)(0, count, MISS, 0);
    for (uint level = 0; level < MOST_LEVELS; ++level) {
      status->level_size[level] = level == 0;
      status->top_size[level] = 0;
    }
  }
  uint start = 0;
  uint size = 1;
  for (uint level = 0; level < top_levels; ++level) {
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
    const uint next_size =
        grow_row(growth, nodes, status, PLAN_ARGUMENTS, level, start, size, 0, shared);
    start += size;
    size = next_size;
  }
}

// The host does not know the level's size, so its `tiles` stride over it.
TILE_KERNEL void grow_level(RANGE, GROWTH, const uint level, const uint tiles, global Node* nodes,
                            global Status* status, PLAN_PARAMETERS) {
  local uint shared[2];
  const Growth growth = {keys, count, rounds, leaf_size, levels, cuts, cut_bits};
  const uint start = level_start(status->level_size, level);
  const uint size = status->level_size[level];
  uint row = TILE * GROUP_SIZE;
  do {
    grow_row(growth, nodes, status, PLAN_ARGUMENTS, level, start, size, row, shared);
    row += tiles * GROUP_SIZE;
  } while (row < size);
}
