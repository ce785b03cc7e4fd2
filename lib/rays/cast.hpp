#pragma once

// Ray queries against a surface that is on the device. See cl/rays/cast.h.

#include <initializer_list>
#include <vector>

#include "arrays/results.hpp"
#include "kerf/surface.hpp"
#include "mesh/mesh_view.hpp"
#include "rays/ray_variant.hpp"

namespace kerf::detail {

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

/// A surface as the kernels see it.
struct RayTarget {
  std::string_view program;         ///< The kernel file that includes cl/rays/cast.h.
  std::vector<Argument> arguments;  ///< Its SURFACE_ARGUMENTS.
  Double3 origin;

  /// The spill area, in records, that the last hit lists needed. The next query starts with it.
  std::uint64_t& spill_hint;

  const Buffer* masks = nullptr;   ///< See cl/mesh/mask.h.
  std::uint32_t first_number = 0;  ///< For a piece of a mesh: the caller's number of triangle 0.

  /// DOUBLES in the kernels. Rays and hits are then not moved by `origin`.
  bool doubles = false;

  const Buffer* turns = nullptr;  ///< As in MeshView. Only a query `from_behind` uses them.
  bool oriented = false;          ///< ORIENTED in the kernels.
};

RayTarget mesh_target(const MeshView& view, const Double3& origin, std::uint64_t& spill_hint);

/// The inputs of a batch of Cast::inputs().
struct RaySpans {
  Span rays;
  Span ignore;

  static RaySpans of(const Batch& batch, std::uint64_t first = 0) {
    return {batch.inputs[0].from(first), batch.inputs[1].from(first)};
  }
};

void cast_rays(Call& call, const RayTarget& target, const RayQuery& query);

/// The launches of one query.
class Cast {
 public:
  /// Refuses what checked_rays() does, and an `ignore` that does not match the rays.
  Cast(Call& call, const RayTarget& target, const RayQuery& query);

  [[nodiscard]] std::vector<Column> inputs() const { return {rays_, ignore_}; }

  [[nodiscard]] Fields results() const { return query_.results(target_.doubles, target_.origin); }

  /// Whether there are so few rays that each gets a whole group.
  [[nodiscard]] bool cooperative() const { return variant_.schedule == Schedule::cooperative; }

  /// Runs the search's kernel on `count` rays. `more` and `fields` follow its RAYS.
  void search(const RaySpans& rays, std::uint64_t count, std::initializer_list<Argument> more,
              const std::vector<Span>& fields = {}) const;

  /// Runs order_hits on `count` rays. A cooperative search has already sorted, and skips this.
  void order_hits(const RaySpans& rays, std::uint64_t count,
                  std::initializer_list<Argument> more) const;

  /// Runs write_hits on `count` hits.
  void write_hits(const RaySpans& rays, std::uint64_t count, const std::vector<Argument>& more,
                  const std::vector<Span>& fields) const;

 private:
  void launch(const Kernel& kernel, const RaySpans& rays, std::uint64_t count,
              std::span<const Argument> more, const std::vector<Span>& fields) const;

  Call& call_;
  const RayTarget& target_;
  const RayQuery& query_;
  Column rays_;
  Column ignore_;
  RayVariant variant_;
};

/// cast_rays() for a list.
void list_hits(Call& call, const RayTarget& target, const RayQuery& query);

}  // namespace kerf::detail
