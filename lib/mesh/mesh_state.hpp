#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "arrays/results.hpp"
#include "kerf/mesh.hpp"
#include "mesh/boundary.hpp"
#include "mesh/host_mesh.hpp"
#include "mesh/mesh_view.hpp"
#include "mesh/open_edges.hpp"
#include "mesh/surface_state.hpp"

namespace kerf::detail {

struct NumberedTriangle {
  std::uint32_t number = miss;
  std::array<Double3, 3> corners{};
};

/// See collisions/shell_survey.hpp.
struct ShellSurvey {
  std::vector<NumberedTriangle> samples;  ///< One of each connected piece, in order.
  bool has_strays = false;                ///< Whether one of those is a segment or a point.
};

/// How to take each triangle so that it faces out of the material: 1 as written, -1 reversed, or 0
/// not at all. Both lists are empty if all are 1. See solids/outward.hpp.
struct SolidFaces {
  std::vector<std::int8_t> every{};  ///< 0 only for one with material on both sides.
  std::vector<std::int8_t> once{};   ///< 0 also for a face's later copies.
  bool solid = false;                ///< Whether those of `once` are closed.
};

/// What is known so far of a mesh as a solid, for one mask. See solids/solid.hpp.
struct Solidity {
  std::optional<Boundary> boundary{};
  bool examined = false;     ///< Whether the next two are known.
  bool solid = false;        ///< As Mesh::is_solid().
  bool needs_turns = false;  ///< Without `turns`, winding numbers would be wrong.
  bool faces_out = false;    ///< With `turns` the triangles face outwards, or cannot be made to.
  std::vector<std::uint8_t> turns{};  ///< See cl/mesh/turns.h. Empty if all are as written.
  std::optional<ShellSurvey> survey{};
  std::optional<std::vector<std::uint32_t>> bodies{};  ///< See find_bodies().
  std::optional<SolidFaces> faces{};
  bool open_edges_sought = false;
  std::optional<std::vector<DirectedEdge>> open_edges{};  ///< Unset if there are many.
};

/// What a Mesh is behind its handle. Its triangles are on the device or, while they do not fit, out
/// of core: on the host, and built piece by piece for each query. Queries see only MeshViews, and
/// never ask which.
class MeshState final : public SurfaceState {
 public:
  /// `triangles` is unset for a soup.
  MeshState(const Context& context, const View& vertices, const std::optional<View>& triangles,
            const MeshOptions& options);

  /// A part of an assembly, built within the assembly's call. It is refused if it does not fit on
  /// the device. `earlier` is for vertices that were computed from the caller's.
  MeshState(Call& call, std::shared_ptr<Runtime> context, const View& vertices,
            const std::optional<View>& triangles, const std::optional<Double3>& origin,
            const std::optional<EarlierRounding>& earlier = {});

  /// For a part. See TriangleTree::replace().
  [[nodiscard]] const TriangleTree& tree() const { return tree_; }
  void replace_buffers(TriangleTree::Buffers buffers);

  // Each of the next three functions runs its own Call.
  void assign(const View& vertices, const std::optional<View>& triangles);
  void set_masks(const View& masks);

  /// Moves the vertices from number `first` on; without `first`, all of them. `given` is the
  /// caller's type of number, which an upload may have changed.
  void update(std::optional<std::size_t> first, const Column& vertices, Scalar given);

  [[nodiscard]] Precision precision() const { return options_.precision; }

  /// The type of the kernels' `real`.
  [[nodiscard]] Scalar real_scalar() const;

  /// A column that converts the caller's points to or from the coordinates that kernels use.
  [[nodiscard]] Column coordinates(const View& points) const;

  // The functions below are for use within a Call; those that take one, within run_query().

  [[nodiscard]] std::size_t non_finite() const;
  [[nodiscard]] std::uint64_t bytes() const override {
    return tree_.bytes() + moments_.size() + turns_.size();
  }
  [[nodiscard]] double reach(Call& call) override;

  /// As TriangleTree::bounds().
  [[nodiscard]] const Bounds& bounds();

  using ViewWork = std::function<void(const MeshView&)>;

  /// Calls `work` with views that together hold each triangle once, in the triangles' order.
  void for_each_view(Call& call, std::uint32_t mask, const ViewWork& work);

  /// The same for triangles `first` to `first + count - 1`. A view may hold others as well.
  void for_each_view(Call& call, std::uint32_t mask, std::size_t first, std::size_t count,
                     const ViewWork& work);

  /// The same from triangle `first` on, for as long as `goes_on`, with pieces that leave room for
  /// another. The views have no mask and nothing derived.
  void for_each_half_view(Call& call, std::size_t first, const bool& goes_on, const ViewWork& work);

  /// Answers a query of `count` items, given `search(view, query)`, which answers it for one view.
  ///
  /// A mesh on the device is one view, which writes straight to the query's results. Out of core,
  /// each piece answers the Merger's `partial()` query, and the Merger combines those answers and
  /// writes the results at the end.
  template <class Merger, class Query, class Search>
  void answer(Call& call, std::uint32_t mask, std::size_t count, const Query& query,
              const Search& search) {
    if (!out_of_core_ || count == 0) return search(whole_view(call, mask), query);
    Merger merger(*out_of_core_, query);
    for_each_view(call, mask, [&](const MeshView& view) {
      search(view, merger.partial());
      call.finish();
      merger.add(view.first_triangle);
    });
    merger.deliver(call);
  }

  /// For a query of several steps: where to keep the arrays between them, and how many items to
  /// take through them at once if the widest array has `item_bytes` for each.
  [[nodiscard]] Memory scratch_memory() const;
  [[nodiscard]] std::uint64_t scratch_items(const Call& call, std::uint64_t item_bytes) const;

  /// What was found for another mask is forgotten, and so is all when the mesh changes.
  [[nodiscard]] Solidity& solidity(std::uint32_t mask);
  [[nodiscard]] const Boundary& boundary(Call& call, std::uint32_t mask);

  void cast(Call& call, const RayQuery& query) override;
  void expect_rays(Call& call, std::uint64_t rays) override;
  void optimize(Call& call);

 private:
  void prepare_and_run(Call& call, bool first_try, const std::function<void(Call&)>& work) override;
  [[nodiscard]] bool is_prepared() const override { return !out_of_core_ && !tree_.is_stale(); }
  void move_to_device_for(Call& call, const std::function<void(Call&)>& work);
  void build(Call& call, const View& given, std::optional<View> triangles);
  [[nodiscard]] bool fits(const Call& call, std::uint64_t vertices, std::uint64_t triangles) const;
  [[nodiscard]] MeshView whole_view(Call& call, std::uint32_t mask);
  [[nodiscard]] Buffer upload_turns(Call& call, std::uint32_t mask, std::size_t first,
                                    std::size_t count) const;
  void forget_derived();

  const MeshOptions options_;
  TriangleTree tree_;  // Empty while the mesh is out of core.
  std::optional<HostMesh> out_of_core_;

  // Worked out on demand, for the last mask that needed them.
  std::uint32_t derived_mask_ = 0;
  Solidity solidity_;
  Buffer moments_;
  Buffer turns_;

  std::optional<Bounds> bounds_;
  std::uint64_t rays_ = 0;  // Those expected since the mesh last moved.
};

inline MeshState& mesh_of(const std::shared_ptr<SurfaceState>& state) {
  return static_cast<MeshState&>(*state);
}

}  // namespace kerf::detail
