#include "assembly/instance_tree.hpp"

#include <algorithm>
#include <utility>

#include "arrays/local_origin.hpp"
#include "tree/triangle_tree.hpp"

namespace kerf::detail {
namespace {

// As in cl/assembly/level.h.
constexpr std::uint32_t instance_link = 0x70000000;

// These hold every instance that a link can name.
constexpr std::uint32_t most_instance_levels = most_levels - most_part_levels;

// A thread is worth waking for so many.
constexpr std::size_t instances_to_a_thread = 1024;

bool is_branch(std::uint32_t link) { return link < instance_link; }

double area_of_hull(const Hull& hull) {
  double area = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    const Double3 face = cross3(hull.halves[k], hull.halves[(k + 1) % 3]);
    area += 4 * length3(face);
  }
  return area;
}

}  // namespace

void InstanceTree::number_up_to(std::size_t count) { leaves_.resize(count); }

void InstanceTree::set_hull(std::uint32_t instance, const Hull* hull) {
  leaves_[instance].wanted = hull != nullptr;
  if (hull != nullptr) leaves_[instance].hull = *hull;
}

// The margin grows for the rounding of a query's origin into the tree's coordinates.
Hull InstanceTree::hull_in_tree(std::uint32_t instance) const {
  Hull hull = leaves_[instance].hull;
  hull.centre = plus3(hull.centre, {origin_[0], origin_[1], origin_[2]}, -1);
  hull.margin += 0x1p-21 * sum_of_sizes3(hull.centre);
  return hull;
}

NodeChild InstanceTree::child(std::uint32_t link) const {
  if (link == miss) return {};
  if (is_branch(link)) {
    const Branch& branch = branches_[link];
    if (!oriented_) return {link, branch.box};
    const bool holds_one =
        !is_branch(branch.links[0]) && std::ranges::count(branch.links, miss) == 3;
    return {link, branch.box, branch_hulls_[link], holds_one ? branch.links[0] : miss, branch.area};
  }
  const Hull hull = hull_in_tree(link - instance_link);
  return {link, hull.box(), hull};
}

void InstanceTree::fit(std::uint32_t node) {
  Branch& branch = branches_[node];
  const NodeChildren children{child(branch.links[0]), child(branch.links[1]),
                              child(branch.links[2]), child(branch.links[3])};
  std::uint32_t* words = &words_[node * node_words()];
  if (oriented_) {
    const OrientedBox fitted = encode_oriented_node(children, words);
    branch.box = fitted.box;
    branch.area = fitted.area;
    branch_hulls_[node] = fitted.hull;
  } else {
    branch.box = encode_node(children, words);
    branch.area = box_area(branch.box);
  }
}

void InstanceTree::resize_nodes(std::size_t count) {
  branches_.resize(count);
  branch_hulls_.resize(oriented_ ? count : 0);
  words_.resize(count * node_words());
}

// The origin is the median of some centres, which strays do not move. The nodes are oriented if a
// tenth of the instances, by count or by area, are lost in their aligned boxes.
void InstanceTree::choose_frame(const std::vector<std::uint32_t>& instances) {
  const std::vector<std::size_t> sample = sample_numbers(instances.size());
  std::array<std::vector<double>, 3> centres;
  std::size_t lost = 0;
  double area = 0;
  double lost_area = 0;
  for (const std::size_t i : sample) {
    const Hull& hull = leaves_[instances[i]].hull;
    for (std::size_t k = 0; k < 3; ++k) centres[k].push_back(hull.centre[k]);
    const double aligned = box_area(hull.box());
    area += aligned;
    if (aligned > 5 * area_of_hull(hull)) {
      ++lost;
      lost_area += aligned;
    }
  }
  oriented_ = instances.size() > 4 && instances.size() <= most_primitives / 2 &&
              (10 * lost > sample.size() || 10 * lost_area > area);
  for (std::size_t k = 0; k < 3; ++k) {
    const auto middle = centres[k].begin() + static_cast<std::ptrdiff_t>(sample.size() / 2);
    std::ranges::nth_element(centres[k], middle);
    origin_[k] = static_cast<float>(std::clamp(*middle, -1e38, 1e38));
  }
}

// Links the nodes over some keys, parents first, and returns the number of the first in `nodes`.
// With `later`, runs of at most `longest_left` keys are listed there instead.
std::uint32_t InstanceTree::link(std::vector<Branch>& nodes, std::span<InstanceKey> keys,
                                 std::uint32_t level, std::vector<Subtree>* later,
                                 std::size_t longest_left) const {
  const auto node = static_cast<std::uint32_t>(nodes.size());
  nodes.emplace_back();
  if (keys.size() == 1) {
    nodes[node].links[0] = instance_link + keys[0].instance;
    return node;
  }
  const std::array<std::size_t, 4> ends =
      divide_instances(keys, std::size_t{1} << 2 * (most_instance_levels - 1 - level));
  for (std::size_t k = 0, first = 0; k < 4 && first < ends[k]; first = ends[k++]) {
    const std::span<InstanceKey> run = keys.subspan(first, ends[k] - first);
    // In an oriented tree each instance gets a node of its own, along its own axes. Nothing waits
    // on the stack at such a node, so its level does not count.
    if (run.size() == 1 && !oriented_) {
      nodes[node].links[k] = instance_link + run[0].instance;
    } else if (later != nullptr && run.size() <= longest_left) {
      later->push_back({run, level + 1, node, k});
    } else {
      const std::uint32_t below = link(nodes, run, level + 1, later, longest_left);
      nodes[node].links[k] = below;
    }
  }
  return node;
}

// Fits a range of new nodes, whose children are in it or are fitted already.
void InstanceTree::settle(std::size_t first, std::size_t end) {
  for (auto node = static_cast<std::uint32_t>(end); node-- > first;) {
    for (const std::uint32_t link : branches_[node].links) {
      if (link == miss) continue;
      (is_branch(link) ? branches_[link].parent : leaves_[link - instance_link].node) = node;
    }
    fit(node);
  }
}

// The top of the tree is made here, and the subtrees below it on all threads.
void InstanceTree::build(std::span<InstanceKey> keys, Workers& workers) {
  std::vector<Subtree> subtrees;
  link(branches_, keys, 0, &subtrees, keys.size() / 12);
  const std::size_t top_count = branches_.size();
  const std::size_t grain = 1 + subtrees.size() * instances_to_a_thread / keys.size();
  const auto for_each_subtree = [&](const auto& work) {
    workers.share(subtrees.size(), grain, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) work(subtrees[i]);
    });
  };
  for (Subtree& subtree : subtrees)
    subtree.nodes.reserve(subtree.keys.size() * (oriented_ ? 2 : 1));
  for_each_subtree([&](Subtree& subtree) { link(subtree.nodes, subtree.keys, subtree.level); });

  std::size_t count = top_count;
  for (const Subtree& subtree : subtrees) {
    branches_[subtree.parent].links[subtree.place] = static_cast<std::uint32_t>(count);
    count += subtree.nodes.size();
  }
  resize_nodes(count);
  for_each_subtree([&](const Subtree& subtree) {
    const std::uint32_t first = branches_[subtree.parent].links[subtree.place];
    for (std::size_t i = 0; i < subtree.nodes.size(); ++i) {
      std::ranges::transform(
          subtree.nodes[i].links, branches_[first + i].links.begin(),
          [&](std::uint32_t link) { return is_branch(link) ? first + link : link; });
    }
    settle(first, first + subtree.nodes.size());
  });
  settle(0, top_count);
}

void InstanceTree::rebuild(Workers& workers) {
  new_ = true;
  changed_nodes_.clear();
  resize_nodes(0);
  std::vector<std::uint32_t> instances;
  instances.reserve(leaves_.size());
  for (std::uint32_t i = 0; i < leaves_.size(); ++i) {
    leaves_[i].node = miss;
    if (leaves_[i].wanted) instances.push_back(i);
  }
  if (instances.empty()) return;
  choose_frame(instances);
  std::vector<InstanceKey> keys(instances.size());
  workers.share(keys.size(), 8 * instances_to_a_thread, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) keys[i] = {instances[i], hull_in_tree(instances[i])};
  });
  build(keys, workers);
  area_ = 0;
  for (const Branch& branch : branches_) area_ += branch.area;
  built_area_ = area_;
  built_count_ = instances.size();
  followed_ = 0;
}

void InstanceTree::refit_from(std::uint32_t node) {
  for (; node != miss; node = branches_[node].parent) {
    area_ -= branches_[node].area;
    fit(node);
    area_ += branches_[node].area;
    if (!std::exchange(branches_[node].changed, true)) changed_nodes_.push_back(node);
  }
}

// Goes down by the children that grow least, to a free link or to a leaf, which then shares a new
// node. Returns false if that would make the tree too deep.
bool InstanceTree::insert(std::uint32_t instance) {
  const Bounds box = hull_in_tree(instance).box();
  const auto growth = [&](std::uint32_t link) {
    if (link == miss) return -1.0;
    const Bounds before = child(link).box;
    Bounds after = before;
    after.add(box);
    return box_area(after) - box_area(before);
  };
  std::uint32_t node = 0;
  for (std::uint32_t level = 0; level < most_instance_levels; ++level) {
    std::uint32_t& best = *std::ranges::min_element(branches_[node].links, {}, growth);
    if (best == miss) {
      best = instance_link + instance;
      leaves_[instance].node = node;
      return true;
    }
    const std::uint32_t link = best;
    const auto below = static_cast<std::uint32_t>(is_branch(link) ? link : branches_.size());
    if (!is_branch(link)) {
      best = below;
      resize_nodes(below + 1);
      branches_[below] = {.links = {link, miss, miss, miss}, .parent = node};
      leaves_[link - instance_link].node = below;
    }
    node = below;
  }
  return false;
}

// Returns false if the tree must be built anew.
bool InstanceTree::follow(std::uint32_t instance) {
  Leaf& leaf = leaves_[instance];
  if (leaf.wanted && leaf.node == miss && !insert(instance)) return false;
  const std::uint32_t node = leaf.node;
  if (!leaf.wanted && node != miss) {
    *std::ranges::find(branches_[node].links, instance_link + instance) = miss;
    leaf.node = miss;
  }
  refit_from(node);
  return true;
}

// A tree is also renewed once it has followed as many changes as it has instances, which costs each
// of them little. Its origin and its kind of node then suit the instances again.
void InstanceTree::update(std::span<const std::uint32_t> changed, Workers& workers) {
  constexpr double tolerated_growth = 1.25;
  const std::size_t count = std::exchange(built_count_, 0);
  followed_ += changed.size();
  if (16 * changed.size() <= count && followed_ <= count &&
      std::ranges::all_of(changed, [&](std::uint32_t instance) { return follow(instance); }) &&
      area_ <= tolerated_growth * built_area_) {
    built_count_ = count;
  } else {
    rebuild(workers);
  }
}

void InstanceTree::find_near(std::uint32_t instance, double gap,
                             const std::function<bool(std::uint32_t)>& is_wanted,
                             const std::function<void(std::uint32_t)>& found) const {
  const Hull hull = hull_in_tree(instance);
  const Bounds box = hull.box();
  std::array<std::uint32_t, 3 * most_instance_levels + 4> stack{};
  for (std::size_t top = 1; top != 0;) {
    for (const std::uint32_t link : branches_[stack[--top]].links) {
      if (link == miss) continue;
      if (is_branch(link)) {
        if (box.meets(branches_[link].box, gap) &&
            !(oriented_ && hull.is_apart_from(branch_hulls_[link], gap))) {
          stack[top++] = link;
        }
      } else if (const std::uint32_t other = link - instance_link; is_wanted(other)) {
        const Hull near_by = hull_in_tree(other);
        if (box.meets(near_by.box(), gap) && !hull.is_apart_from(near_by, gap)) found(other);
      }
    }
  }
}

void InstanceTree::forget_changes() {
  for (const std::uint32_t node : changed_nodes_) branches_[node].changed = false;
  changed_nodes_.clear();
  new_ = false;
}

}  // namespace kerf::detail
