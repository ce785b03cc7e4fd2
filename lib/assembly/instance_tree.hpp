#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "assembly/instance_nodes.hpp"
#include "assembly/instance_order.hpp"
#include "runtime/threads.hpp"

namespace kerf::detail {

/// A four-wide BVH over the hulls of instances, with one to a leaf. The host keeps it, so that a
/// change of one instance refits only the nodes above it. An instance is the index of its entry.
class InstanceTree {
 public:
  /// Makes room for instances numbered below `count`.
  void number_up_to(std::size_t count);

  /// Gives an instance a hull, or none. Threads may do so for different instances at once.
  void set_hull(std::uint32_t instance, const Hull* hull);

  /// Follows such changes: one by one if they are few, and otherwise with a new tree.
  void update(std::span<const std::uint32_t> changed, Workers& workers);

  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] bool oriented() const { return oriented_; }

  /// Calls `found` with each instance that `is_wanted` and whose hull may come within `gap` of that
  /// of `instance`, which must be in the tree. Threads may do so at once.
  void find_near(std::uint32_t instance, double gap,
                 const std::function<bool(std::uint32_t)>& is_wanted,
                 const std::function<void(std::uint32_t)>& found) const;

  /// What is taken from the world's coordinates to give the tree's.
  [[nodiscard]] const Float3& origin() const { return origin_; }

  /// The nodes as the device takes them.
  [[nodiscard]] const std::vector<std::uint32_t>& words() const { return words_; }
  [[nodiscard]] std::size_t node_words() const { return oriented_ ? 24 : 16; }

  /// What has changed since the last forget_changes(): all, or else the nodes listed, each once.
  [[nodiscard]] bool is_new() const { return new_; }
  [[nodiscard]] const std::vector<std::uint32_t>& changed_nodes() const { return changed_nodes_; }
  void forget_changes();

 private:
  struct Leaf {
    Hull hull;
    std::uint32_t node = miss;  // Its parent, if it is in the tree.
    bool wanted = false;
  };

  struct Branch {
    std::array<std::uint32_t, 4> links{miss, miss, miss, miss};
    std::uint32_t parent = miss;
    bool changed = false;
    Bounds box;
    double area = 0;
  };

  // One that a thread links by itself.
  struct Subtree {
    std::span<InstanceKey> keys;
    std::uint32_t level;
    std::uint32_t parent;
    std::size_t place;  // Among its parent's links.
    std::vector<Branch> nodes{};
  };

  void rebuild(Workers& workers);
  void choose_frame(const std::vector<std::uint32_t>& instances);
  void build(std::span<InstanceKey> keys, Workers& workers);
  std::uint32_t link(std::vector<Branch>& nodes, std::span<InstanceKey> keys, std::uint32_t level,
                     std::vector<Subtree>* later = nullptr, std::size_t longest_left = 0) const;
  void settle(std::size_t first, std::size_t end);
  [[nodiscard]] bool follow(std::uint32_t instance);
  [[nodiscard]] bool insert(std::uint32_t instance);
  void resize_nodes(std::size_t count);
  [[nodiscard]] Hull hull_in_tree(std::uint32_t instance) const;
  [[nodiscard]] NodeChild child(std::uint32_t link) const;
  void fit(std::uint32_t node);
  void refit_from(std::uint32_t node);

  std::vector<Leaf> leaves_;
  std::vector<Branch> branches_;
  std::vector<Hull> branch_hulls_;  // Only if the tree is oriented.
  std::vector<std::uint32_t> words_;
  Float3 origin_{};
  bool oriented_ = false;

  // What says when refitting has made the tree slow.
  double area_ = 0;  // Of all nodes.
  double built_area_ = 0;
  std::size_t built_count_ = 0;  // Also 0 while the tree is unsound, after an error.
  std::size_t followed_ = 0;

  bool new_ = false;
  std::vector<std::uint32_t> changed_nodes_;
};

}  // namespace kerf::detail
