#include "model/box_tree.hpp"

#include <utility>

namespace kerf::cli {

BoxTree::BoxTree(const std::vector<Box>& boxes) {
  for (std::uint32_t i = 0; i < boxes.size(); ++i) {
    if (boxes[i].finite()) order_.push_back(i);
  }
  if (order_.empty()) return;
  nodes_.resize(2 * order_.size() - 1);
  build(boxes, 0, 0, order_.size());
}

void BoxTree::build(const std::vector<Box>& boxes, std::size_t node, std::size_t first,
                    std::size_t end) {
  Box corners;
  for (std::size_t i = first; i < end; ++i) {
    nodes_[node].add(boxes[order_[i]]);
    corners.add(boxes[order_[i]].low);
  }
  if (end - first == 1) return;
  const std::size_t middle = (first + end) / 2;
  std::nth_element(order_.data() + first, order_.data() + middle, order_.data() + end,
                   [&boxes, axis = corners.longest_axis()](std::uint32_t a, std::uint32_t b) {
                     return boxes[a].low[axis] < boxes[b].low[axis];
                   });
  build(boxes, node + 1, first, middle);
  build(boxes, node + 2 * (middle - first), middle, end);
}

void BoxTree::visit_near(const Box& box, const double& reach, const Visit& visit) const {
  if (order_.empty() || !box.finite()) return;
  struct Subtree {
    std::size_t node, first, end;
    double gap;
  };
  const auto subtree = [&](std::size_t node, std::size_t first, std::size_t end) {
    return Subtree{node, first, end, box.gap_to(nodes_[node])};
  };
  std::vector<Subtree> stack = {subtree(0, 0, order_.size())};
  while (!stack.empty()) {
    const auto [node, first, end, gap] = stack.back();
    stack.pop_back();
    if (gap > reach) continue;
    if (end - first == 1) {
      visit(order_[first]);
      continue;
    }
    const std::size_t middle = (first + end) / 2;
    Subtree nearer = subtree(node + 1, first, middle);
    Subtree further = subtree(node + 2 * (middle - first), middle, end);
    if (further.gap < nearer.gap) std::swap(nearer, further);
    stack.insert(stack.end(), {further, nearer});
  }
}

}  // namespace kerf::cli
