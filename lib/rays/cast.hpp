#pragma once

// Ray queries against a surface that is on the device. See cl/rays/cast.h.

#include <vector>

#include "arrays/results.hpp"
#include "kerf/surface.hpp"
#include "mesh/mesh_view.hpp"
#include "rays/ray_variant.hpp"

namespace kerf::detail {

/// The kernels number the rays of a batch in 32 bits.
inline constexpr std::uint64_t most_cast_rays = 1U << 31;

/// One of the four queries, and where its answer goes.
struct RayQuery {
  Search search;
  View rays;
  HitFields fields{};
  Hits* hits = nullptr;                     ///< Unless the search is `any`.
  Array<std::uint64_t>* offsets = nullptr;  ///< For a list.
  bool merge = false;                       ///< For a list: all_hits() rather than touched_hits().

  /// For `any`, the answer. Otherwise it is optional, and gets each hit's barycentric mask (see
  /// cl/geometry/crossing.h).
  Array<std::uint8_t>* flags = nullptr;

  View ignore{};  ///< These two as in RayOptions.
  std::uint32_t mask = 0xFFFFFFFF;

  /// Only hits from within the material count, and not those of a triangle that the ray starts on.
  bool from_behind = false;

  /// With `from_behind`: a hit from outside the material counts too, as the triangle `blocked`.
  bool fronts_block = false;
  static constexpr std::uint32_t blocked = miss - 1;

  /// The rays are in the kernels' coordinates already, so no origin is taken from them.
  bool local = false;

  /// The one field of `any`, or else those of FIELD_PARAMETERS for a surface of floats or doubles.
  [[nodiscard]] Fields results(bool doubles = false, const Double3& origin = {}) const;
};

/// Refuses rays unless they are 6 or 8 floats or doubles each.
View checked_rays(const View& rays);

/// Refuses what rays are to ignore, as `what` ("triangles"), unless it is empty or a 32-bit or
/// 64-bit integer for each.
View checked_ignore(const View& ignore, std::size_t rays, std::string_view what);

/// A surface as the kernels see it.
struct RayTarget {
  std::string_view program;         ///< The kernel file that includes cl/rays/cast.h.
  std::vector<Argument> arguments;  ///< Its SURFACE_ARGUMENTS.
  Double3 origin;

  std::uint64_t& spill_hint;  ///< As in ListPlan.

  const Buffer* masks = nullptr;   ///< See cl/mesh/mask.h.
  std::uint32_t first_number = 0;  ///< For a piece of a mesh: the caller's number of triangle 0.

  /// DOUBLES in the kernels. Rays and hits are then not moved by `origin`.
  bool doubles = false;

  const Buffer* turns = nullptr;  ///< As in MeshView. Only a query `from_behind` uses them.
  bool oriented = false;          ///< ORIENTED in the kernels.

  const TriangleTree* tree = nullptr;  ///< A mesh's, which may offer a wide one.
};

RayTarget mesh_target(const MeshView& view, const Double3& origin, std::uint64_t& spill_hint);

void cast_rays(Call& call, const RayTarget& target, const RayQuery& query);

/// For DEFERRED in cl/rays/deferred.h: an empty list, or no buffer unless so many rays are worth
/// the fast path.
Buffer room_to_defer(Call& call, std::uint64_t rays);

/// The launches of one query.
class Cast {
 public:
  /// Refuses what checked_rays() does, and an `ignore` that does not match the rays.
  Cast(Call& call, const RayTarget& target, const RayQuery& query);

  [[nodiscard]] std::vector<Column> inputs() const { return {rays_, ignore_}; }

  [[nodiscard]] Fields results() const { return query_.results(target_.doubles, target_.origin); }

  /// Whether there are so few rays that each gets a whole group.
  [[nodiscard]] bool cooperative() const { return variant_.schedule == Schedule::cooperative; }

  /// Runs the search's kernel on `count` rays, given as a span for each input. `more` and `fields`
  /// follow its RAYS.
  void search(const std::vector<Span>& rays, std::uint64_t count, const std::vector<Argument>& more,
              const std::vector<Span>& fields = {}) const;

  /// Runs order_hits on `count` rays. A cooperative search has already sorted, and skips this.
  void order_hits(const std::vector<Span>& rays, std::uint64_t count,
                  const std::vector<Argument>& more) const;

  /// Runs write_hits on `count` hits.
  void write_hits(const std::vector<Span>& rays, std::uint64_t count,
                  const std::vector<Argument>& more, const std::vector<Span>& fields) const;

 private:
  void launch(const Kernel& kernel, const std::vector<Span>& rays, std::uint64_t count,
              std::span<const Argument> more, const std::vector<Span>& fields) const;

  Call& call_;
  const RayTarget& target_;
  const RayQuery& query_;
  Column rays_;
  Column ignore_;
  RayVariant variant_;
  const Buffer* wide_ = nullptr;
};

}  // namespace kerf::detail
