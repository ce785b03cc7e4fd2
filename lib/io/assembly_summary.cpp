#include <algorithm>
#include <cmath>
#include <limits>

#include "io/assembly_checks.hpp"
#include "io/placement.hpp"
#include "runtime/default_floats.hpp"

namespace kerf::io {
namespace {

/// A tree of boxes over the corners of a part, which finds its furthest one in any direction
/// without placing them all.
class CornerTree {
 public:
  explicit CornerTree(const MeshData& mesh) {
    std::vector<bool> taken(mesh.vertices.size());
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
      if (!detail::is_finite_triangle(mesh, i)) continue;
      for (const std::uint32_t vertex : mesh.triangle(i)) {
        if (!taken[vertex]) points_.push_back(detail::position_of(mesh.vertices, vertex));
        taken[vertex] = true;
      }
    }
    if (!points_.empty()) build(0, 0, points_.size());
  }

  /// Raises `most` to the greatest coordinate that this row of a pose gives a corner.
  void raise(const Pose::value_type& row, double& most) const {
    if (!points_.empty()) search(0, 0, points_.size(), row, most);
  }

 private:
  static constexpr std::size_t leaf_size = 16;

  void build(std::size_t node, std::size_t first, std::size_t end) {
    MeshSummary::Bounds box{points_[first], points_[first]};
    std::size_t longest = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      for (std::size_t i = first; i < end; ++i) {
        box.min[k] = std::min(box.min[k], points_[i][k]);
        box.max[k] = std::max(box.max[k], points_[i][k]);
      }
      if (box.max[k] - box.min[k] > box.max[longest] - box.min[longest]) longest = k;
    }
    boxes_.resize(std::max(boxes_.size(), node + 1));
    boxes_[node] = box;
    if (end - first <= leaf_size) return;
    const std::size_t middle = (first + end) / 2;
    std::nth_element(
        points_.data() + first, points_.data() + middle, points_.data() + end,
        [longest](const Double3& a, const Double3& b) { return a[longest] < b[longest]; });
    build(2 * node + 1, first, middle);
    build(2 * node + 2, middle, end);
  }

  /// Rounding keeps order, so no point of the box comes out further than its furthest corner.
  [[nodiscard]] double reach(std::size_t node, const Pose::value_type& row) const {
    Double3 corner{};
    for (std::size_t k = 0; k < 3; ++k) {
      corner[k] = row[k] < 0 ? boxes_[node].min[k] : boxes_[node].max[k];
    }
    return detail::placed_along(row, corner);
  }

  void search(std::size_t node, std::size_t first, std::size_t end, const Pose::value_type& row,
              double& most) const {
    if (!(reach(node, row) > most)) return;
    if (end - first <= leaf_size) {
      for (std::size_t i = first; i < end; ++i) {
        most = std::max(most, detail::placed_along(row, points_[i]));
      }
      return;
    }
    const std::size_t middle = (first + end) / 2;
    const bool upper_first = reach(2 * node + 2, row) > reach(2 * node + 1, row);
    if (upper_first) search(2 * node + 2, middle, end, row, most);
    search(2 * node + 1, first, middle, row, most);
    if (!upper_first) search(2 * node + 2, middle, end, row, most);
  }

  std::vector<Double3> points_;
  std::vector<MeshSummary::Bounds> boxes_;  // The children of node n are 2n + 1 and 2n + 2.
};

std::optional<MeshSummary::Bounds> placed_bounds(const AssemblyData& data) {
  std::vector<CornerTree> trees;
  trees.reserve(data.parts.size());
  for (const PartData& part : data.parts) trees.emplace_back(part.mesh);
  MeshSummary::Bounds bounds;
  for (std::size_t k = 0; k < 3; ++k) {
    double ahead = -std::numeric_limits<double>::infinity();
    double behind = ahead;
    for (const InstanceData& instance : data.instances) {
      const auto& row = instance.pose[k];
      trees[instance.part].raise(row, ahead);
      trees[instance.part].raise({-row[0], -row[1], -row[2], -row[3]}, behind);
    }
    if (ahead < -behind) return std::nullopt;
    bounds.min[k] = 0 - behind;
    bounds.max[k] = ahead;
  }
  return bounds;
}

/// The factor by which all areas grow, or NaN if that depends on their direction.
double area_factor(const Pose& pose) {
  const auto dot = [&pose](std::size_t a, std::size_t b) {
    return pose[a][0] * pose[b][0] + pose[a][1] * pose[b][1] + pose[a][2] * pose[b][2];
  };
  const double mean = (dot(0, 0) + dot(1, 1) + dot(2, 2)) / 3;
  for (std::size_t k = 0; k < 3; ++k) {
    // Files round their rotations to floats, or to six digits.
    if (std::max(std::abs(dot(k, k) - mean), std::abs(dot(k, (k + 1) % 3))) > 1e-5 * mean) {
      return std::numeric_limits<double>::quiet_NaN();
    }
  }
  return mean;
}

}  // namespace

MeshSummary summarize_by_part(const AssemblyData& data) {
  const detail::DefaultFloats floats;
  detail::check_assembly_data(data);
  std::vector<MeshSummary> parts;
  parts.reserve(data.parts.size());
  for (const PartData& part : data.parts) parts.push_back(summarize(part.mesh));
  MeshSummary all;
  for (const InstanceData& instance : data.instances) {
    const MeshSummary& part = parts[instance.part];
    for (const auto count :
         {&MeshSummary::triangles, &MeshSummary::vertices, &MeshSummary::non_finite_triangles,
          &MeshSummary::open_edges, &MeshSummary::non_manifold_edges, &MeshSummary::clashing_edges,
          &MeshSummary::degenerate_triangles}) {
      all.*count += part.*count;
    }
    all.closed = all.closed || part.closed;
    all.area += part.area * area_factor(instance.pose);
    all.volume += part.volume * std::abs(detail::volume_factor(instance.pose));
  }
  all.closed = all.closed && all.open_edges == 0;
  all.bounds = placed_bounds(data);
  return all;
}

}  // namespace kerf::io
