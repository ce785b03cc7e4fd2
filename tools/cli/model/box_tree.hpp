#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "model/poses.hpp"

namespace kerf::cli {

/// Finds the boxes of a list that lie near another box. Empty ones are never found.
class BoxTree {
 public:
  using Visit = std::function<void(std::uint32_t number)>;

  explicit BoxTree(const std::vector<Box>& boxes);

  /// Visits those whose gap to `box` is at most `reach`, the nearer ones mostly first. A visit may
  /// lower `reach`.
  void visit_near(const Box& box, const double& reach, const Visit& visit) const;

 private:
  void build(const std::vector<Box>& boxes, std::size_t node, std::size_t first, std::size_t end);

  std::vector<std::uint32_t> order_;
  std::vector<Box> nodes_;  // In depth-first order. A leaf has one box.
};

}  // namespace kerf::cli
