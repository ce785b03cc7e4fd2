// Reads trees back from the device and checks their structure.

#include <algorithm>
#include <bit>
#include <cfloat>
#include <span>
#include <stdexcept>

#include "bench/tubes.hpp"
#include "support/call.hpp"
#include "support/context.hpp"
#include "support/ray_scenes.hpp"
#include "tree/triangle_tree.hpp"

namespace kerf::test {
namespace {

// As in cl/tree/node.h.
struct StoredNode {
  Float3 low;
  std::array<std::uint8_t, 4> low_x;
  Float3 high;
  std::array<std::uint8_t, 4> high_x, low_y, high_y, low_z, high_z;
  std::array<std::uint32_t, 4> children;
};

struct TreeBox {
  void add(const TreeBox& box) {
    for (std::size_t k = 0; k < 3; ++k) {
      low[k] = std::min(low[k], box.low[k]);
      high[k] = std::max(high[k], box.high[k]);
    }
  }

  [[nodiscard]] bool empty() const { return low[0] > high[0]; }

  [[nodiscard]] double area() const {
    const Float3 size = empty() ? Float3{} : step(high, -1, low);
    return double{size[0]} * size[1] + double{size[1]} * size[2] + double{size[2]} * size[0];
  }

  Float3 low{endless, endless, endless};
  Float3 high{-endless, -endless, -endless};
};

TreeBox triangle_box(const Soup& soup, std::size_t triangle) {
  TreeBox box;
  for (std::size_t i = 3 * triangle; i < 3 * triangle + 3; ++i) {
    if (!std::isfinite(soup[i][0] + soup[i][1] + soup[i][2])) return {};
    box.add({soup[i], soup[i]});
  }
  return box;
}

using Words4 = std::array<std::uint32_t, 4>;

// Traverses a whole tree, expecting it to be sound, and measures it.
class TreeAudit {
 public:
  TreeAudit(detail::Call& call, const detail::TriangleTree& tree, const Soup& soup)
      : soup_(soup),
        nodes_(
            from_buffer<StoredNode>(call, tree.nodes(), tree.nodes().size() / sizeof(StoredNode))),
        slots_(from_buffer<std::array<std::uint32_t, 4>>(call, tree.triangles(), soup.size() / 3)),
        seen_(slots_.size()) {
    if (tree.shares_vertices()) {
      shared_ = from_buffer<Words4>(call, tree.vertices(), tree.vertices().size() / 16);
    }
    node(0, 1);
    EXPECT_EQ(std::count(seen_.begin(), seen_.end(), 1), std::ssize(seen_));
  }

  std::uint32_t levels = 0;
  std::uint32_t searched = 0;  ///< The triangles of the leaves that a closest hit may test.
  std::vector<TreeBox> boxes;  ///< Of every node and leaf.

 private:
  void expect_own_corners(const Words4& slot) const {
    const std::uint32_t number = slot[3];
    if (shared_.empty()) {
      EXPECT_EQ(slot, (std::array{3 * number, 3 * number + 1, 3 * number + 2, number}));
      return;
    }
    for (std::size_t k = 0; k < 3; ++k) {
      const auto [x, y, z] =
          std::bit_cast<std::array<std::uint32_t, 3>>(soup_[3 * std::size_t{number} + k]);
      EXPECT_EQ(shared_.at(slot.at(k)), (Words4{x, y, z, 0}));
    }
  }

  TreeBox leaf(std::uint32_t first, std::uint32_t size) {
    TreeBox box;
    bool repeats = true;
    for (std::uint32_t slot = first; slot < first + size; ++slot) {
      const std::uint32_t number = slots_.at(slot)[3];
      ++seen_.at(number);
      expect_own_corners(slots_[slot]);
      box.add(triangle_box(soup_, number));
      const std::uint32_t before = slot == 0 ? miss : slots_[slot - 1][3];
      repeats &= before < number && !triangle_box(soup_, number).empty() &&
                 std::equal(&soup_[3 * before], &soup_[3 * before] + 3, &soup_[3 * number]);
    }
    if (!repeats && !box.empty()) {
      ++new_leaves_;
      searched += size;
    }
    return boxes.emplace_back(box);
  }

  static bool holds(const StoredNode& node, std::size_t child, const TreeBox& box) {
    const std::array lows = {node.low_x.at(child), node.low_y.at(child), node.low_z.at(child)};
    const std::array highs = {node.high_x.at(child), node.high_y.at(child), node.high_z.at(child)};
    for (std::size_t k = 0; k < 3 && !box.empty(); ++k) {
      const double size = double{node.high[k]} - node.low[k];
      const double slack = 4 * FLT_EPSILON * size;
      if (size * lows.at(k) / 255 > double{box.low[k]} - node.low[k] + slack ||
          size * highs.at(k) / 255 < double{box.high[k]} - node.low[k] - slack) {
        return false;
      }
    }
    return true;
  }

  TreeBox node(std::uint32_t index, std::uint32_t level) {
    levels = std::max(levels, level);
    TreeBox whole;
    if (level > detail::most_levels) throw std::length_error("the tree is too deep");
    for (std::size_t child = 0; child < 4; ++child) {
      const std::uint32_t link = nodes_.at(index).children.at(child);
      if (link == miss) continue;
      const std::uint32_t target = link & detail::most_primitives;
      const std::uint32_t size = link >> 28 & 7;
      const std::size_t earlier = new_leaves_;
      const TreeBox box = size != 0 ? leaf(target, size) : node(target, level + 1);
      EXPECT_EQ(link >> 31 != 0, new_leaves_ == earlier) << "node " << index << " child " << child;
      EXPECT_TRUE(holds(nodes_[index], child, box)) << "node " << index << " child " << child;
      whole.add(box);
    }
    EXPECT_EQ(nodes_[index].low, whole.low) << "node " << index;
    EXPECT_EQ(nodes_[index].high, whole.high) << "node " << index;
    return boxes.emplace_back(whole);
  }

  const Soup& soup_;
  std::vector<StoredNode> nodes_;
  std::vector<std::array<std::uint32_t, 4>> slots_;
  std::vector<Words4> shared_;  // The bits of the vertices, if they are shared.
  std::vector<int> seen_;
  std::size_t new_leaves_ = 0;  // Those that do not only repeat earlier triangles.
};

// Audits the trees of both purposes, and returns the one for queries.
TreeAudit audit_tree(const Soup& soup, const Context& on = context()) {
  detail::Call call = call_on(on);
  (void)TreeAudit(call, detail::TriangleTree(call, {soup}, nullptr, Purpose::update), soup);
  return {call, detail::TriangleTree(call, {soup}, nullptr, Purpose::query), soup};
}

// The boxes of a four-way tree that halves each range at the median of its longest side, twice.
void split_at_medians(std::span<TreeBox> items, unsigned depth, std::vector<TreeBox>& boxes) {
  TreeBox whole;
  for (const TreeBox& item : items) whole.add(item);
  if (depth % 2 == 0 || items.size() <= 4) boxes.push_back(whole);
  if (items.size() <= 4) return;
  const Float3 size = step(whole.high, -1, whole.low);
  const auto k = std::max_element(size.begin(), size.end()) - size.begin();
  std::nth_element(items.begin(), items.begin() + std::ssize(items) / 2, items.end(),
                   [&](const TreeBox& a, const TreeBox& b) {
                     return a.low[k] + a.high[k] < b.low[k] + b.high[k];
                   });
  split_at_medians(items.first(items.size() / 2), depth + 1, boxes);
  split_at_medians(items.subspan(items.size() / 2), depth + 1, boxes);
}

// Surface area is the cost of a ray through the whole scene. It says nothing of a small part in a
// large scene, so the boxes around some vertices are counted as well.
Double2 tree_costs(const std::vector<TreeBox>& boxes, const Soup& soup) {
  Double2 costs{};
  for (const TreeBox& box : boxes) {
    costs[0] += box.area();
    for (std::size_t i = 0; i < 100; ++i) {
      TreeBox grown = box;
      grown.add({soup[i * soup.size() / 100], soup[i * soup.size() / 100]});
      costs[1] += grown.low == box.low && grown.high == box.high ? 1 : 0;
    }
  }
  return costs;
}

void expect_good_tree(const std::vector<TreeBox>& boxes, const Soup& soup, double allowance = 1.5) {
  std::vector<TreeBox> items(soup.size() / 3);
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = triangle_box(soup, i);
  std::vector<TreeBox> reference;
  split_at_medians(items, 0, reference);
  const Double2 costs = tree_costs(boxes, soup);
  const Double2 reference_costs = tree_costs(reference, soup);
  EXPECT_LT(costs[0] / reference_costs[0], allowance);
  EXPECT_LT(costs[1] / reference_costs[1], allowance);
}

TEST(Tree, IsSoundAtEverySmallSize) {
  const Soup all = shuffled(workloads::torus_soup(20, 15));
  for (std::size_t count = 1; count <= 600; count += count < 70 ? 1 : 53) {
    EXPECT_LE(audit_tree({all.data(), all.data() + 3 * count}).levels, 8U) << count;
  }
}

// Chains of lopsided nodes reach across the ranges of many groups, each with several treelets.
TEST(Tree, IsSoundWhereTheTopIsDeepAndGroupsGrowSeveralTreelets) {
  const std::size_t count = std::min<std::size_t>(call_on(context()).cores() * 19'000, 400'000);
  const Soup soup = shrinking_clusters(50, count / 50, 0.7F);
  for (const Context& on : {context(), other_variants()}) audit_tree(soup, on);
}

TEST(Tree, IsGoodForATorusAndAFlatMesh) {
  const Soup flat = workloads::soup(triangulate({900, 12}, std::vector<float>(10'800)));
  for (const Soup& soup : {shuffled(workloads::torus_soup(120, 100)), shuffled(flat)}) {
    for (const Context& on : {context(), other_variants()})
      expect_good_tree(audit_tree(soup, on).boxes, soup);
  }
}

TEST(Tree, IsGoodForAMillimetreInTenKilometres) {
  Soup soup = placed(workloads::torus_soup(100, 60), 0.0004F, {0.25F, 0, 0.01F});
  append(soup, placed(workloads::torus_soup(20, 20), 4000));
  soup = shuffled(soup);
  expect_good_tree(audit_tree(soup).boxes, soup);
}

// tree_costs() of the tree that a mesh keeps, over those of the tree that goes by centres alone.
Double2 costs_beside_centres(const Soup& soup) {
  using Lifetime = detail::TriangleTree::Lifetime;
  detail::Call call = call_on(context());
  const auto costs = [&](Lifetime lifetime) {
    const detail::TriangleTree tree(call, {soup}, nullptr, Purpose::query, {}, lifetime);
    return tree_costs(TreeAudit(call, tree, soup).boxes, soup);
  };
  const Double2 by_centres = costs(Lifetime::one_query);
  const Double2 kept = costs(Lifetime::kept);
  return {kept[0] / by_centres[0], kept[1] / by_centres[1]};
}

TEST(Tree, SetsCrossingPipesApart) {
  EXPECT_LT(costs_beside_centres(workloads::Turn(0, 0).rounded(workloads::pipes(1500)))[0], 0.8);
}

// Sorted by their lengths, the slivers of a stack would make many subtrees that each span all of
// it.
TEST(Tree, KeepsTheLayersOfAStackApart) {
  Dice dice(21);
  Soup sheets;
  Soup discs;
  for (int layer = 0; layer < 2000; ++layer) {
    const float x = dice.real(0.5F, 1);
    const float y = dice.real(0.5F, 1);
    const float z = static_cast<float>(layer) / 2000;
    append(sheets, {{-x, -y, z}, {x, -y, z}, {x, y, z}, {-x, -y, z}, {x, y, z}, {-x, y, z}});
    if (layer % 10 != 0) continue;
    append(discs,
           placed(workloads::Turn(0, 0).rounded(workloads::tube(x, 0.001, 48)), 1, {0, 0, z}));
  }
  for (const Soup& stack : {sheets, discs}) {
    for (const double ratio : costs_beside_centres(stack)) EXPECT_LE(ratio, 1.02);
  }
}

TEST(Tree, IsSoundOverSliversAmongCopiesStraysAndBrokenTriangles) {
  const Soup rack = workloads::Turn(0.9, 0.6).rounded(workloads::pipes(6));
  Soup copies;
  for (int copy = 0; copy < 20; ++copy) append(copies, rack);
  for (const Context& on : {context(), other_variants()}) {
    EXPECT_LE(audit_tree(copies, on).searched, 4 * rack.size() / 3);
    for (const float far : {100.0F, 1e15F, FLT_MAX, endless, NAN}) {
      Soup soup = shuffled(rack);
      for (std::size_t i = 0; i < soup.size(); i += 301) soup[i][i % 3] = i % 2 == 0 ? far : -far;
      SCOPED_TRACE(far);
      audit_tree(soup, on);
    }
  }
}

TEST(Tree, IsGoodForShrinkingScenes) {
  for (const Soup& scene :
       {shrinking_clusters(6, 1000, 0x1p-12F), shrinking_clusters(40, 100, 0.5F),
        shrinking_clusters(5000, 1, 0.995F)}) {
    const Soup soup = shuffled(scene);
    SCOPED_TRACE(soup.size() / 3);
    // Cuts in space make such a tree deeper than cuts at medians do.
    expect_good_tree(audit_tree(soup).boxes, soup, 4);
  }
}

// These span more scales than all rounds of keys can order, and would make chains of nodes.
TEST(Tree, KeepsToItsDepthOverTheWholeRangeOfFloats) {
  for (const Soup& scene : {shrinking_clusters(180, 1, 0.5F), shrinking_clusters(14, 300, 0x1p-12F),
                            shrinking_clusters(160, 30, 0.5F)}) {
    EXPECT_LE(audit_tree(shuffled(scene)).levels, detail::most_levels);
  }
}

TEST(Tree, IsBalancedOverIdenticalTriangles) {
  Soup soup;
  for (int i = 0; i < 100'000; ++i) append(soup, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  EXPECT_EQ(audit_tree(soup).levels, 8U);
}

// The two triangles of a square have one centre, so their copies have one Morton code.
TEST(Tree, MarksEveryCopyAfterTheFirstAsARepeat) {
  for (const int copies : {8, 31, 500}) {
    Soup soup;
    for (int copy = 0; copy < copies; ++copy) append(soup, sheets(40));
    append(soup, Soup(3 * copies, {0.5F, 0.5F, 7}));
    EXPECT_LE(audit_tree(soup).searched, 2 * 81U) << copies;
  }
}

TEST(TreeSmall, MarksRepeatsAndCountsNonFiniteTrianglesInEveryTreelet) {
  const Soup distinct = workloads::torus_soup(12, 10);
  Soup soup;
  for (std::size_t i = 0; i < distinct.size(); i += 3) {
    for (std::size_t copy = 0; copy <= i % 21 / 2; ++copy) {
      append(soup, {distinct[i], distinct[i + 1], distinct[i + 2]});
    }
  }
  for (std::size_t i = 0; i < 300; ++i) soup[9 * i + i % 3][i % 2] = i % 5 == 0 ? endless : NAN;
  for (const Context& on : {context(), other_variants()}) {
    detail::Call call = call_on(on);
    const detail::TriangleTree tree(call, {soup}, nullptr, Purpose::update);
    (void)TreeAudit(call, tree, soup);
    EXPECT_EQ(tree.non_finite(), 300U);
  }
}

TEST(Tree, StaysSoundAndGoodAsVerticesMove) {
  Soup soup = workloads::torus_soup(60, 40);
  detail::Call call = call_on(context());
  detail::TriangleTree tree(call, {soup}, nullptr, Purpose::update);
  // Layers of the torus slide apart, which a tree that is only refitted cannot follow.
  for (int frame = 0; frame < 60; ++frame) {
    for (std::size_t i = 0; i < soup.size(); i += 3) {
      const Float3 drift = {-0.1F * soup[i][1] * soup[i][2], 0.1F * soup[i][0] * soup[i][2], 0};
      for (std::size_t k = i; k < i + 3; ++k) soup[k] = step(soup[k], 3, drift);
    }
    tree.move_vertices(call, {soup}, 0);
  }
  expect_good_tree(TreeAudit(call, tree, soup).boxes, soup, 1.8);

  for (std::size_t i = 0; i < soup.size() / 2; i += 3) soup[i][1] = NAN;
  tree.move_vertices(call, {soup}, 0);
  EXPECT_LE(TreeAudit(call, tree, soup).levels, detail::most_levels);
  EXPECT_EQ(tree.non_finite(), 2400U);
}

// Audits the tree after optimize(), and returns its boxes' area over that of the first tree's.
double optimized_area(const Soup& soup) {
  detail::Call call = call_on(context());
  detail::TriangleTree tree(call, {soup}, nullptr, Purpose::query);
  const double first = tree_costs(TreeAudit(call, tree, soup).boxes, soup)[0];
  tree.optimize(call);
  return tree_costs(TreeAudit(call, tree, soup).boxes, soup)[0] / first;
}

TEST(TreeSmall, IsBetterOnceOptimized) {
  EXPECT_LT(optimized_area(shuffled(workloads::torus_soup(14, 10))), 0.97);
}

TEST(Tree, IsBetterOnceOptimizedForPartsOfManySizes) {
  Dice dice(5);
  Soup heap;
  for (int part = 0; part < 30; ++part) {
    append(heap, placed(workloads::torus_soup(10 + 3 * part, 12), dice.real(0.02F, 1),
                        {dice.real(-2, 2), dice.real(-2, 2), dice.real(-1, 1)}));
  }
  EXPECT_LT(optimized_area(heap), 0.9);
  EXPECT_LT(optimized_area(workloads::torus_soup(120, 100)), 0.92);
}

TEST(Tree, StaysSoundWhenOptimizedOverStraysCopiesAndAllScales) {
  for (const float far : {100.0F, 1e15F, FLT_MAX, endless, NAN}) {
    Soup soup = shuffled(workloads::torus_soup(40, 30));
    for (std::size_t i = 0; i < soup.size(); i += 101) soup[i][i % 3] = i % 2 == 0 ? far : -far;
    for (int copy = 0; copy < 30; ++copy) append(soup, sheets(2));
    EXPECT_FALSE(optimized_area(soup) > 1) << far;  // Both areas may be infinite.
  }
  for (const Soup& scene :
       {shrinking_clusters(14, 300, 0x1p-12F), shrinking_clusters(160, 30, 0.5F),
        shrinking_clusters(5000, 1, 0.995F)}) {
    EXPECT_LE(optimized_area(shuffled(scene)), 1);
  }
}

TEST(Tree, IsRefittedAfterItWasOptimized) {
  Soup soup = workloads::torus_soup(60, 40);
  detail::Call call = call_on(context());
  detail::TriangleTree tree(call, {soup}, nullptr, Purpose::query);
  EXPECT_TRUE(tree.optimize(call));
  EXPECT_FALSE(tree.optimize(call));
  for (Float3& p : soup) p[2] = 1.1F * p[2] + 3;
  tree.move_vertices(call, {soup}, 0);
  expect_good_tree(TreeAudit(call, tree, soup).boxes, soup);
}

}  // namespace
}  // namespace kerf::test
