#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <nanoflann.hpp>
#include <vector>

namespace kerf::bench {

/// nanoflann's k-d tree over points that are std::arrays, as a peer and as a reference for tests.
template <class Point>
class NanoflannTree {
 public:
  using Real = typename Point::value_type;
  static constexpr int dimensions = std::tuple_size_v<Point>;
  using Index =
      nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<Real, NanoflannTree>,
                                          NanoflannTree, dimensions, std::uint32_t>;

  /// `points` must outlive the tree, which the index's constructor builds.
  explicit NanoflannTree(const std::vector<Point>& points)
      : points_(points), index_(dimensions, *this) {}

  [[nodiscard]] const Index& index() const { return index_; }

  // What nanoflann asks of a data set.
  [[nodiscard]] std::size_t kdtree_get_point_count() const { return points_.size(); }
  [[nodiscard]] Real kdtree_get_pt(std::size_t i, std::size_t k) const { return points_[i][k]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }

 private:
  const std::vector<Point>& points_;
  Index index_;
};

}  // namespace kerf::bench
