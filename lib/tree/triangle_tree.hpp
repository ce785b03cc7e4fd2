#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "arrays/bounds.hpp"
#include "arrays/stream.hpp"
#include "kerf/mesh.hpp"
#include "tree/mesh_arrays.hpp"
#include "tree/oriented_tree.hpp"
#include "tree/wide_tree.hpp"

namespace kerf::detail {

[[noreturn]] void refuse_index(std::uint64_t triangle, std::uint64_t vertex_count);

/// The rest of a traversal's stack is for the tree over an assembly's instances.
inline constexpr std::uint32_t most_part_levels = 18;

/// A mesh as the device keeps it, with its tree. See cl/tree/triangle_tree.cl.
class TriangleTree {
 public:
  enum class Lifetime {
    kept,
    one_query,  ///< Such a tree is not worth sorting by spans.
    part,       ///< An assembly will copy it. It has `most_part_levels` at most.
  };

  /// What the queries of a mesh of floats read.
  struct Buffers {
    Buffer nodes;
    Buffer oriented;
    Buffer triangles;
    Buffer vertices;
  };

  TriangleTree() = default;

  /// Whether such a mesh can be built on the device in `available` bytes.
  static bool fits(const Call& call, std::uint64_t vertices, std::uint64_t triangles,
                   std::uint64_t available, Precision precision = Precision::float32);

  /// The mesh must pass fits(). `triangles` is null for a soup. Refuses an index out of range.
  /// Vertices that are doubles on the device are kept, and the tree is over a copy rounded about
  /// `tree_origin`. See cl/mesh/vertices.h.
  TriangleTree(Call& call, const Column& vertices, const View* triangles, Purpose purpose,
               const Double3& tree_origin = {}, Lifetime lifetime = Lifetime::kept);

  /// Overwrites vertices from number `first` on, and refits.
  void move_vertices(Call& call, const Column& vertices, std::uint64_t first);

  /// Completes a move_vertices() that an error cut short, so that boxes and vertices agree.
  void repair(Call& call);
  [[nodiscard]] bool is_stale() const { return stale_; }

  /// Fits oriented nodes that were freed to make room, if there is room again. It follows repair().
  void restore_oriented(Call& call);

  /// Tries once to link a better tree, and returns whether it kept that. See tree/regrow.hpp.
  bool optimize(Call& call);

  /// Takes a 32-bit integer for each triangle, or none. See cl/mesh/mask.h.
  void set_masks(Call& call, const View& masks);

  /// Fits oriented nodes that are not kept. Unless `always`, they are empty if they would gain too
  /// little.
  [[nodiscard]] Buffer try_oriented(Call& call, bool always = false) const;

  /// The wide tree for a query of so many rays, or an empty buffer.
  [[nodiscard]] const Buffer& wide(Call& call, std::uint64_t rays) const;

  /// MeshView::fitted for `searches` more of the nearest triangle. The ball round a point cuts many
  /// aligned boxes where it touches a tilted face, and few oriented ones. So those are fitted
  /// whatever the triangles' shape, and kept, once there have been enough searches to pay for it.
  /// If they are freed to make room, they are not fitted again until the mesh changes.
  [[nodiscard]] const Buffer* nodes_for_distances(Call& call, std::uint64_t searches) const;

  /// For a part: frees its buffers for copies of them, or for none. It can no longer be updated.
  void replace(Buffers buffers);

  /// Appends VERTEX_ARGUMENTS, for a program whose DOUBLES is keeps_doubles().
  void add_vertices(std::vector<Argument>& arguments) const;

  /// Of the finite triangles, in the tree's coordinates.
  [[nodiscard]] Bounds bounds() const;

  [[nodiscard]] bool keeps_doubles() const { return keeps_doubles_; }
  [[nodiscard]] const Buffer& masks() const { return masks_; }
  [[nodiscard]] const Buffer& nodes() const { return tree_.nodes(); }
  [[nodiscard]] const Buffer& oriented_nodes() const { return *oriented_; }  ///< Or empty.
  [[nodiscard]] const Buffer& triangles() const { return arrays_.triangles; }
  [[nodiscard]] const Buffer& vertices() const { return arrays_.vertices; }
  [[nodiscard]] const Buffer& doubles() const { return arrays_.doubles; }
  [[nodiscard]] bool shares_vertices() const { return sharing_ != Sharing::none; }
  [[nodiscard]] std::uint32_t triangle_count() const { return triangle_count_; }
  [[nodiscard]] std::uint32_t vertex_count() const { return vertex_count_; }
  [[nodiscard]] std::uint32_t stored_vertex_count() const {
    return sharing_ == Sharing::shared ? shared_count_ : vertex_count_;
  }
  [[nodiscard]] std::uint32_t node_count() const { return tree_.node_count(); }
  [[nodiscard]] const std::vector<std::uint32_t>& level_sizes() const {
    return tree_.level_sizes();
  }
  [[nodiscard]] std::uint32_t non_finite() const { return non_finite_; }
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct Source;
  struct Linked;

  void store(Call& call, const Column& vertices, std::uint64_t first,
             const Buffer& status = {}) const;
  void build(Call& call, const Span& given, bool numbered, Buffer status);
  [[nodiscard]] Linked link(Call& call, const Source& source, const Buffer& status,
                            bool sample = false) const;
  void try_spans(Call& call, const Source& source, Buffer& status, Linked& linked,
                 OrientedFit& fit) const;
  [[nodiscard]] bool try_regrowth(Call& call);
  void keep(Call& call, Linked linked, Buffer status, Buffer oriented);
  [[nodiscard]] OrientedFit fit_boxes(Call& call, const Tree& tree, const Buffer& triangles) const;
  void forget_derived_nodes();
  void keep_oriented(Call& call, Buffer nodes);
  [[nodiscard]] Leaves leaves(const Buffer& triangles) const;

  Purpose purpose_ = Purpose::query;
  Lifetime lifetime_ = Lifetime::kept;
  std::uint32_t vertex_count_ = 0;
  std::uint32_t triangle_count_ = 0;
  MeshArrays arrays_;
  enum class Sharing { none, shared, spread } sharing_ = Sharing::none;  ///< See tree/soup.hpp.
  std::uint32_t shared_count_ = 0;
  Buffer masks_;
  bool keeps_doubles_ = false;
  std::array<double, 4> tree_origin_{};
  Buffer status_;
  Tree tree_;
  std::shared_ptr<Buffer> oriented_ = std::make_shared<Buffer>();  // See keep_as_spare().
  std::uint64_t oriented_bytes_ = 0;  // Their size before any call freed them.
  mutable WideTree wide_;
  mutable std::shared_ptr<Buffer> for_distances_ = std::make_shared<Buffer>();  // Also a spare.
  mutable std::optional<std::uint64_t> searches_ = 0;  // Counted until that is fitted.
  std::uint32_t non_finite_ = 0;
  std::array<float, 6> root_{};
  float least_decay_ = 0;  ///< The lowest BuildStatus::decay since the last build.
  float least_overlap_ = 0;
  bool stale_ = false;
  bool may_regrow_ = false;
};

}  // namespace kerf::detail
