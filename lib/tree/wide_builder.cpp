#include "tree/wide_builder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/arithmetic.hpp"
#include "tree/oriented_tree.hpp"
#include "tree/wide_tree.hpp"

namespace kerf::detail {
namespace {

// As in cl/tree/node.h and wide_node.h.
constexpr std::uint32_t link_bits = 28;
constexpr std::uint32_t link_targets = (1U << link_bits) - 1;
constexpr std::uint32_t repeat_bit = 0x80000000;
constexpr std::uint32_t oriented_kind = 1U << link_bits;
constexpr std::uint32_t pack_kind = 2U << link_bits;
constexpr std::size_t aligned_rows = 7;
constexpr std::size_t oriented_rows = 13;
constexpr std::size_t pack_rows = 11;

// As in cl/rays/wide_tests.h. The second is the most that 5 PADDING can be.
constexpr double aligned_padding = 0x1p-17;
constexpr double oriented_padding = 5 * 0x1p-18;

constexpr std::uint32_t leaf_size_of(std::uint32_t link) { return link >> link_bits & 7; }

std::uint32_t word_of_float(double number) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

}  // namespace

// A node, an instance, or the triangles of one or more small subtrees.
struct WideBuilder::Child {
  Bounds box;
  double area = 0;
  std::uint32_t frame = 0;  // The node along whose axes the box lies.
  std::uint32_t link = 0;
  std::uint32_t size = 0;  // Of a pack.
  std::array<std::uint32_t, 16> slots{};

  [[nodiscard]] bool is_node() const { return size == 0 && leaf_size_of(link) == 0; }
};

WideBuilder::WideBuilder(std::uint32_t lanes, std::size_t trees)
    : lanes_(lanes), words_(round_up(4 * trees, lanes)) {}

const std::uint32_t* WideBuilder::words_of(std::uint32_t link) const {
  return &nodes_[(link & link_targets) * (oriented_ ? oriented_node_bytes : node_bytes) / 4];
}

float WideBuilder::number(std::uint32_t link, std::size_t word) const {
  return std::bit_cast<float>(words_of(link)[word]);
}

Bounds WideBuilder::own_box(std::uint32_t node) const {
  const std::uint32_t* words = words_of(node);
  Bounds box;
  for (std::size_t k = 0; k < 3; ++k) {
    box.low[k] = std::bit_cast<float>(words[oriented_ ? 4 * k + 3 : k]);
    box.high[k] = oriented_ ? box.low[k] + 255.0 * std::bit_cast<float>(words[8 + k])
                            : std::bit_cast<float>(words[4 + k]);
  }
  return box;
}

// Adds the triangles below a link to a pack. Returns false if they do not fit.
bool WideBuilder::gather(std::uint32_t link, Child& pack) const {
  if (link == miss) return true;
  if (const std::uint32_t size = leaf_size_of(link); size != 0) {
    if (of_instances_ || pack.size + size > lanes_) return false;
    for (std::uint32_t i = 0; i < size; ++i) pack.slots[pack.size++] = (link & link_targets) + i;
    return true;
  }
  const std::uint32_t* links = words_of(link) + (oriented_ ? 20 : 12);
  return !of_instances_ && gather(links[0], pack) && gather(links[1], pack) &&
         gather(links[2], pack) && gather(links[3], pack);
}

// Appends a node's children. Two packs become one where fewer rays would then test one.
void WideBuilder::open(std::uint32_t node, Children& children) const {
  const std::uint32_t* words = words_of(node);
  const Bounds whole = own_box(node);
  if (!(whole.low[0] <= whole.high[0])) return;
  const std::size_t first = children.size();
  for (std::size_t i = 0; i < 4; ++i) {
    Child child{.frame = node, .link = words[(oriented_ ? 20 : 12) + i]};
    if (child.link == miss) continue;
    for (std::size_t k = 0; k < 3; ++k) {
      const std::size_t lows = oriented_ ? 12 + 2 * k : k == 0 ? 3 : 6 + 2 * k;
      const std::size_t highs = lows == 3 ? 7 : lows + 1;
      // The planes hold the child up to a few roundings of the node's size.
      const double step = (whole.high[k] - whole.low[k]) / 255;
      child.box.low[k] = whole.low[k] + step * ((words[lows] >> 8 * i & 255) - 0x1p-12);
      child.box.high[k] = whole.low[k] + step * ((words[highs] >> 8 * i & 255) + 0x1p-12);
    }
    if (child.box.low[0] > child.box.high[0]) continue;
    child.area = child.box.half_area();
    if (!gather(child.link, child)) child.size = 0;
    bool merged = false;
    for (std::size_t j = first; j < children.size() && child.size != 0 && !merged; ++j) {
      Child& other = children[j];
      if (other.size == 0 || other.size + child.size > lanes_) continue;
      Bounds both = other.box;
      both.add(child.box);
      merged = both.half_area() <= other.area + child.area;
      if (!merged) continue;
      std::copy_n(child.slots.begin(), child.size, other.slots.begin() + other.size);
      other.size += child.size;
      other.box = both;
      other.area = both.half_area();
      other.link = 1U << link_bits | (other.link & child.link & repeat_bit);
    }
    if (!merged) children.push_back(child);
  }
  for (Child& child : std::span(children).subspan(first)) {
    if (leaf_size_of(child.link) != 0) continue;
    const Bounds own = own_box(child.link);
    if (const double area = own.half_area(); area < child.area) {
      child.box = own;
      child.area = area;
      child.frame = child.link;
    }
  }
}

// `word` is the child's link, and the rows of its box follow.
void WideBuilder::write_box(std::size_t word, const Child& child) {
  const auto put = [&](std::size_t row, double value) {
    words_[word + row * lanes_] = word_of_float(value);
  };
  const auto& [low, high] = child.box;
  if (oriented_) {
    double padding = number(child.frame, 19);
    for (std::size_t k = 0; k < 3; ++k) {
      padding += (high[k] - low[k]) * oriented_padding + std::abs(high[k] + low[k]) * 0x1p-24;
    }
    for (std::size_t k = 0; k < 3; ++k) {
      put(1 + k, number(child.frame, k));
      put(4 + k, number(child.frame, 4 + k));
      put(7 + k, (high[k] + low[k]) / 2);
      put(10 + k, (high[k] - low[k]) / 2 + padding);
    }
    return;
  }
  Bounds box;
  for (std::size_t k = 0; k < 3; ++k) {
    box.low[k] = low[k] - anchor_[k];
    box.high[k] = high[k] - anchor_[k];
  }
  const double common = box.size() * aligned_padding + box.reach() * 0x1p-48;
  for (std::size_t k = 0; k < 3; ++k) {
    const double padding = common + std::max(-box.low[k], box.high[k]) * aligned_padding;
    put(1 + 2 * k, box.low[k] - padding);
    put(2 + 2 * k, box.high[k] + padding);
  }
}

// Opens the largest of a node's descendants for as long as their children fit. Returns its link.
std::uint32_t WideBuilder::write_node(std::uint32_t node) {
  Children children;
  children.reserve(lanes_ + 4);
  open(node, children);
  while (children.size() < lanes_) {
    Child* largest = nullptr;
    for (Child& child : children) {
      if (child.is_node() && (largest == nullptr || child.area > largest->area)) largest = &child;
    }
    if (largest == nullptr) break;
    const std::size_t before = children.size();
    open(largest->link, children);
    if (children.size() > lanes_ + 1) {
      children.resize(before);
      break;
    }
    *largest = children.back();
    children.pop_back();
  }
  const std::size_t first = words_.size();
  words_.resize(first + (oriented_ ? oriented_rows : aligned_rows) * lanes_);
  std::fill_n(&words_[first], lanes_, miss);
  for (std::size_t lane = 0; lane < children.size(); ++lane) {
    const Child& child = children[lane];
    write_box(first + lane, child);
    std::uint32_t link = child.link;
    if (child.is_node()) {
      link = write_node(child.link) | (link & repeat_bit);
    } else if (child.size != 0) {
      link = pack_kind | (link & repeat_bit);
      pack_links_.push_back(first + lane);
      plans_.insert(plans_.end(), child.slots.begin(), child.slots.begin() + child.size);
      plans_.insert(plans_.end(), lanes_ - child.size, miss);
      plans_.insert(plans_.end(), places_.begin(), places_.end());
    }
    words_[first + lane] = link;
  }
  return (oriented_ ? oriented_kind : 0) | static_cast<std::uint32_t>(first / lanes_);
}

// Boxes are measured from the point of the root's that is nearest to zero, which keeps the padding
// small for a mesh that lies far away.
void WideBuilder::add(std::size_t tree, const WideSource& source) {
  nodes_ = source.nodes;
  oriented_ = source.oriented;
  of_instances_ = source.of_instances;
  places_ = {source.triangles, source.vertices};
  const Bounds box = own_box(0);
  for (std::size_t k = 0; k < 3; ++k) {
    anchor_[k] = box.low[k] <= box.high[k] ? std::clamp(0.0, box.low[k], box.high[k]) : 0;
    words_[4 * tree + k] = word_of_float(anchor_[k]);
  }
  const std::uint32_t root = write_node(0);
  words_[4 * tree + 3] = root;
}

Buffer WideBuilder::finish(Call& call, const Buffer& triangles, const Buffer& vertices) {
  const std::uint64_t first_row = words_.size() / lanes_;
  const std::uint64_t rows = first_row + pack_rows * pack_links_.size();
  const std::uint64_t bytes = rows * lanes_ * 4;
  if (rows > link_targets || bytes > room_for_wide_tree(call)) return {};
  for (std::size_t i = 0; i < pack_links_.size(); ++i) {
    words_[pack_links_[i]] |= static_cast<std::uint32_t>(first_row + pack_rows * i);
  }
  Buffer wide = call.allocate(bytes);
  call.write(wide, 0, words_.data(), words_.size() * 4);
  if (plans_.empty()) return wide;
  const Buffer plans = call.allocate(plans_.size() * 4);
  call.write(plans, 0, plans_.data(), plans_.size() * 4);
  call.launch(
      {"tree/wide_packs.cl", "fill_packs", Unit::item, Variant().with(lanes_switch, lanes_)},
      pack_links_.size(),
      {plans, triangles, vertices, wide, static_cast<std::uint32_t>(first_row)});
  call.finish();
  return wide;
}

}  // namespace kerf::detail
