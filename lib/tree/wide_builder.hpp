#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "arrays/bounds.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

/// An ordinary tree, on the host.
struct WideSource {
  std::span<const std::uint32_t> nodes;
  bool oriented = false;
  bool of_instances = false;    ///< Its leaves then stay as they are.
  std::uint32_t triangles = 0;  ///< Where a part's arrays start in their buffers.
  std::uint32_t vertices = 0;
};

/// Collapses ordinary trees into the wide ones of cl/tree/wide_node.h.
class WideBuilder {
 public:
  /// For trees numbered below `trees`.
  WideBuilder(std::uint32_t lanes, std::size_t trees);

  void add(std::size_t tree, const WideSource& source);

  /// Returns nothing if the trees would take much of the memory that is left.
  [[nodiscard]] Buffer finish(Call& call, const Buffer& triangles, const Buffer& vertices);

 private:
  struct Child;
  using Children = std::vector<Child>;

  [[nodiscard]] const std::uint32_t* words_of(std::uint32_t link) const;
  [[nodiscard]] float number(std::uint32_t link, std::size_t word) const;
  [[nodiscard]] Bounds own_box(std::uint32_t node) const;
  bool gather(std::uint32_t link, Child& pack) const;
  void open(std::uint32_t node, Children& children) const;
  void write_box(std::size_t word, const Child& child);
  std::uint32_t write_node(std::uint32_t node);

  std::uint32_t lanes_;
  std::vector<std::uint32_t> words_;     // The roots and the nodes. The packs will follow them.
  std::vector<std::uint32_t> plans_;     // A PackPlan of cl/tree/wide_packs.cl for each pack.
  std::vector<std::size_t> pack_links_;  // The word that leads to each.

  // The tree that is being added.
  std::span<const std::uint32_t> nodes_;
  bool oriented_ = false;
  bool of_instances_ = false;
  std::array<std::uint32_t, 2> places_{};
  Double3 anchor_{};
};

}  // namespace kerf::detail
