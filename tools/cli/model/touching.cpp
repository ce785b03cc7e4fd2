#include "model/touching.hpp"

#include <algorithm>

#include "runtime/disjoint_sets.hpp"

namespace kerf::cli {
namespace {

/// Union-find, with a tree of boxes to find the pairs. A subtree that is known to be one set is
/// passed over by that set's items, so a heap of overlapping boxes does not take quadratic time.
class Linker {
 public:
  explicit Linker(const std::vector<Toucher>& items) : items_(items), sets_(items.size()) {
    for (std::uint32_t i = 0; i < items.size(); ++i) {
      if (items[i].box.finite()) order_.push_back(i);
    }
    if (order_.empty()) return;
    nodes_.resize(2 * order_.size() - 1);
    build(0, 0, order_.size());
    for (const std::uint32_t item : order_) {
      if (std::isfinite(items[item].least_size)) link(item, 0, 0, order_.size());
    }
  }

  /// The lowest item of a set.
  std::uint32_t root(std::uint32_t item) { return sets_.find(item); }

 private:
  /// Nodes are in depth-first order, and a leaf has one item.
  struct Node {
    Box box;
    bool one_set = false;
  };

  void build(std::size_t node, std::size_t first, std::size_t end) {
    Box corners;
    for (std::size_t i = first; i < end; ++i) {
      nodes_[node].box.add(items_[order_[i]].box);
      corners.add(items_[order_[i]].box.low);
    }
    nodes_[node].one_set = end - first == 1;
    if (end - first == 1) return;
    const std::size_t middle = (first + end) / 2;
    std::nth_element(order_.data() + first, order_.data() + middle, order_.data() + end,
                     [this, axis = corners.longest_axis()](std::uint32_t a, std::uint32_t b) {
                       return items_[a].box.low[axis] < items_[b].box.low[axis];
                     });
    build(node + 1, first, middle);
    build(node + 2 * (middle - first), middle, end);
  }

  void link(std::uint32_t item, std::size_t node, std::size_t first, std::size_t end) {
    Node& here = nodes_[node];
    if (!here.box.touches(items_[item].box) || here.box.size() < items_[item].least_size) return;
    const std::uint32_t own = root(item);
    const std::uint32_t other = root(order_[first]);
    if (here.one_set && own == other) return;
    if (end - first == 1) {
      sets_.join(own, other);
      return;
    }
    const std::size_t middle = (first + end) / 2;
    const std::size_t second = node + 2 * (middle - first);
    link(item, node + 1, first, middle);
    link(item, second, middle, end);
    here.one_set = nodes_[node + 1].one_set && nodes_[second].one_set &&
                   root(order_[first]) == root(order_[middle]);
  }

  const std::vector<Toucher>& items_;
  detail::DisjointSets sets_;
  std::vector<std::uint32_t> order_;
  std::vector<Node> nodes_;
};

}  // namespace

std::vector<std::vector<std::uint32_t>> touching_sets(const std::vector<Toucher>& items) {
  Linker linker(items);
  std::vector<std::vector<std::uint32_t>> sets;
  std::vector<std::size_t> set_of(items.size());
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    const std::uint32_t root = linker.root(i);
    if (root == i) {
      set_of[i] = sets.size();
      sets.emplace_back();
    }
    sets[set_of[root]].push_back(i);
  }
  return sets;
}

}  // namespace kerf::cli
