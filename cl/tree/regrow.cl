// Links a mesh's tree anew by the surface area heuristic, from the root down, a level to a launch
// (after Hendrich, Meister and Bittner 2017). A node is split by the boxes of a few clusters, which
// are subtrees of the old tree. They get finer on the way down, until each is one triangle.
//
// Until its level is reached, a node holds its first slot, its triangles' count and its clusters'
// count in place of its children. Its clusters lie from that slot on.
#define REPEATS 1
#include "primitives/bytes.h"
#include "tree/corners.h"
#include "tree/extent.h"

#define MOST_CLUSTERS 64
#define BINS 12
#define LEAF_TRIANGLES 4

typedef struct {
  float4 low;   // w: its link in the old tree.
  float4 high;  // w: how many triangles it has.
} Cluster;

#define OLD_PARAMETERS                                                 \
  global const Node *restrict old, global const uint *restrict counts, \
      global const uint4 *restrict triangles, global const float4 *restrict vertices
#define OLD_ARGUMENTS old, counts, triangles, vertices

INLINE uint count_below(global const uint* counts, const uint link) {
  return link == NO_CHILD ? 0 : LEAF_SIZE(link) != 0 ? LEAF_SIZE(link) : counts[LINK_TARGET(link)];
}

// The triangles below each node of the level that starts at `first`.
kernel void count_subtrees(RANGE, const uint first, global const Node* restrict old,
                           global uint* counts) {
  FOR_EACH_ITEM (i) {
    const uint4 links = old[first + i].children;
    counts[first + i] = count_below(counts, links.x) + count_below(counts, links.y) +
                        count_below(counts, links.z) + count_below(counts, links.w);
  }
}

INLINE Cluster cluster_of(const float3 low, const float3 high, const uint link, const uint count) {
  const Cluster cluster = {(float4)(low, as_float(link)), (float4)(high, as_float(count))};
  return cluster;
}

INLINE Cluster no_cluster(void) { return cluster_of((float3)INFINITY, (float3)-INFINITY, 0, 0); }
INLINE uint link_of(const Cluster cluster) { return as_uint(cluster.low.w); }
INLINE uint count_of(const Cluster cluster) { return as_uint(cluster.high.w); }
INLINE float area_of(const Cluster cluster) { return box_area(cluster.low.xyz, cluster.high.xyz); }
INLINE float3 centre_of(const Cluster cluster) { return (cluster.low + cluster.high).xyz; }

INLINE Cluster joined(const Cluster a, const Cluster b) {
  return cluster_of(fmin(a.low.xyz, b.low.xyz), fmax(a.high.xyz, b.high.xyz), 0,
                    count_of(a) + count_of(b));
}

// Number k of a node's children or of a leaf's triangles. It has a count of 0 if there is none.
INLINE Cluster part_of(OLD_PARAMETERS, const uint link, const uint k) {
  const uint target = LINK_TARGET(link);
  if (LEAF_SIZE(link) != 0) {
    if (k >= LEAF_SIZE(link)) return no_cluster();
    const Corners t = corners_of(triangles, vertices, target + k);
    const bool finite = all_finite(t.a, t.b, t.c);
    return cluster_of(finite ? fmin(fmin(t.a, t.b), t.c) : INFINITY,
                      finite ? fmax(fmax(t.a, t.b), t.c) : -INFINITY,
                      1u << LINK_BITS | (target + k), 1);
  }
  const Node node = old[target];
  const uint child = ((global const uint*)&old[target].children)[k];
  const float3 step = (node.high.xyz - node.low.xyz) * (1.0f / 255);
  const uint3 lows = (uint3)(as_uint(node.low.w), node.planes.xz) >> 8 * k & 255;
  const uint3 highs = (uint3)(as_uint(node.high.w), node.planes.yw) >> 8 * k & 255;
  return cluster_of(node.low.xyz + step * convert_float3(lows),
                    node.low.xyz + step * convert_float3(highs), child, count_below(counts, child));
}

// Replaces the larger clusters by their parts while there is room. Returns how many there are then.
INLINE uint refine(OLD_PARAMETERS, global Cluster* clusters, uint size, const uint count) {
  while (size < count && size + 3 <= MOST_CLUSTERS) {
    float sum = 0;
    float largest = 0;
    float coarse = 0;
    for (uint i = 0; i < size && count > MOST_CLUSTERS; ++i) {
      if (count_of(clusters[i]) == 1) continue;
      sum += area_of(clusters[i]);
      largest = fmax(largest, area_of(clusters[i]));
      ++coarse;
    }
    const uint before = size;
    for (uint i = 0; i < before && size + 3 <= MOST_CLUSTERS; ++i) {
      const Cluster whole = clusters[i];
      if (count_of(whole) == 1 || area_of(whole) * coarse < fmin(sum, largest * coarse)) continue;
      clusters[i] = part_of(OLD_ARGUMENTS, link_of(whole), 0);
#pragma unroll
      for (uint k = 1; k < 4; ++k) {
        const Cluster part = part_of(OLD_ARGUMENTS, link_of(whole), k);
        if (count_of(part) != 0) clusters[size++] = part;
      }
    }
  }
  return size;
}

// Equal slices of a range of centres, along one axis.
typedef struct {
  uint axis;
  float start;
  float scale;
} Slices;

INLINE float along(const float3 p, const uint axis) {
  return axis == 0 ? p.x : axis == 1 ? p.y : p.z;
}

// A centre that is not a number is in the first.
INLINE uint slice_of(const Slices slices, const Cluster cluster) {
  const float place = (along(centre_of(cluster), slices.axis) - slices.start) * slices.scale;
  return place > 0 ? (uint)fmin(place, BINS - 1.0f) : 0;
}

// Reorders two or more clusters into the two sides that cost least. Returns the first side's size.
INLINE uint split(global Cluster* clusters, const uint size) {
  float3 low = INFINITY;
  float3 high = -INFINITY;
  for (uint i = 0; i < size; ++i) {
    low = fmin(low, centre_of(clusters[i]));
    high = fmax(high, centre_of(clusters[i]));
  }
  Slices best = {0, 0, 0};
  uint border = 0;
  float least = INFINITY;
  ROLLED
  for (uint axis = 0; axis < 3; ++axis) {
    const Slices slices = {axis, along(low, axis), BINS / along(high - low, axis)};
    Cluster bins[BINS];
    for (uint k = 0; k < BINS; ++k) bins[k] = no_cluster();
    for (uint i = 0; i < size; ++i) {
      const uint k = slice_of(slices, clusters[i]);
      bins[k] = joined(bins[k], clusters[i]);
    }
    float from[BINS];  // The cost of the bins from this one on.
    Cluster side = no_cluster();
    for (uint k = BINS - 1; k != 0; --k) {
      side = joined(side, bins[k]);
      from[k] = count_of(side) != 0 ? area_of(side) * count_of(side) : INFINITY;
    }
    side = no_cluster();
    for (uint k = 1; k < BINS; ++k) {
      side = joined(side, bins[k - 1]);
      const float cost = area_of(side) * count_of(side) + from[k];
      if (count_of(side) == 0 || !(cost < least)) continue;
      least = cost;
      best = slices;
      border = k;
    }
  }
  if (border == 0) return size / 2;
  uint taken = 0;
  for (uint i = 0; i < size; ++i) {
    const Cluster cluster = clusters[i];
    if (slice_of(best, cluster) >= border) continue;
    clusters[i] = clusters[taken];
    clusters[taken++] = cluster;
  }
  return taken;
}

// The clusters of one child of a new node.
typedef struct {
  uint first;
  uint size;
  uint count;
  float area;
} Child;

INLINE Child child_of(global const Cluster* clusters, const uint first, const uint size) {
  Cluster whole = no_cluster();
  for (uint i = first; i < first + size; ++i) whole = joined(whole, clusters[i]);
  const Child child = {first, size, count_of(whole), area_of(whole)};
  return child;
}

// Splits the child of most area until there are four, and returns how many there are. They stay in
// the order of their clusters.
INLINE uint split_into_children(global Cluster* clusters, const uint size, Child* children) {
  children[0] = child_of(clusters, 0, size);
  uint made = 1;
  ROLLED
  for (; made < 4; ++made) {
    uint chosen = made;
    // Unrolled, or Clang gives AMD's scratch a negative offset: see tree/stack.h.
#pragma unroll
    for (uint k = 0; k < 3; ++k) {
      // The two halves of a quad mostly have one box, so two triangles stay together.
      if (k >= made || children[k].size < 2 || children[k].count <= 2) continue;
      if (chosen == made || children[k].area > children[chosen].area) chosen = k;
    }
    if (chosen == made) break;
    for (uint k = made; k > chosen; --k) children[k] = children[k - 1];
    const Child whole = children[chosen];
    const uint taken = split(clusters + whole.first, whole.size);
    children[chosen] = child_of(clusters, whole.first, taken);
    children[chosen + 1] = child_of(clusters, whole.first + taken, whole.size - taken);
  }
  return made;
}

// Links the nodes of a level, which are those from `start` to before `end`. The triangles of its
// leaves go to `ordered`.
kernel void regrow_level(RANGE, OLD_PARAMETERS, const uint level, const uint start, const uint end,
                         global Cluster* all_clusters, global Node* nodes,
                         global uint4* restrict ordered, global Status* status) {
  FOR_EACH_ITEM (i) {
    if (level == 0) {
      status->level_size[0] = 1;
      nodes[0].children = (uint4)(0, counts[0], 1, 0);
      all_clusters[0] = cluster_of(old[0].low.xyz, old[0].high.xyz, 0, counts[0]);
    }
    const uint4 range = nodes[start + i].children;
    global Cluster* clusters = all_clusters + range.x;
    Child children[4];
    const uint made =
        split_into_children(clusters, refine(OLD_ARGUMENTS, clusters, range.z, range.y), children);
    uint inner = 0;
    for (uint k = 0; k < made; ++k) inner += children[k].count > LEAF_TRIANGLES;
    uint next = inner != 0 ? end + inner + atomic_add(&status->level_size[level + 1], inner) : 0;

    // From the last child back, since clusters move towards the end.
    uint4 links = NO_CHILD;
    uint slot = range.x + range.y;
    for (uint k = made; k-- > 0;) {
      const Child child = children[k];
      const bool is_leaf = child.count <= LEAF_TRIANGLES;
      uint free = slot;
      slot -= child.count;
      for (uint c = child.size; c-- > 0;) {
        const Cluster cluster = clusters[child.first + c];
        if (!is_leaf) all_clusters[slot + c] = cluster;
        for (uint t = is_leaf ? count_of(cluster) : 0; t-- > 0;) {
          ordered[--free] = triangles[LINK_TARGET(link_of(cluster)) + t];
        }
      }
      if (!is_leaf) nodes[--next].children = (uint4)(slot, child.count, child.size, 0);
      links = (uint4)(is_leaf ? child.count << LINK_BITS | slot : next, links.xyz);
    }
    nodes[start + i].children = links;
  }
}
