#pragma once

#include <cstdint>
#include <mutex>

#include "arrays/bounds.hpp"
#include "arrays/rounding.hpp"
#include "kerf/types.hpp"
#include "runtime/queried_state.hpp"

namespace kerf::detail {

struct RayQuery;

/// Properties that change only when a surface is rebuilt. No asynchronous call does that, so they
/// can be read without waiting. Only `earlier_rounding` may also grow with an update.
struct SurfaceFacts {
  std::size_t triangle_count = 0;
  std::size_t vertex_count = 0;
  Double3 origin{};
  double most_reach = Bounds::infinity;  ///< As in LocalOrigin.
  EarlierRounding earlier_rounding{};    ///< For a mesh.
  bool was_rounded = false;  ///< Whether a mesh was built from doubles that its floats differ from.
};

/// What a Surface is behind its handle.
struct SurfaceState : QueriedState {
  using QueriedState::QueriedState;

  /// Defined in rays/.
  virtual void cast(Call& call, const RayQuery& query) = 0;

  /// Comes first in a call that casts so many rays, or does as much work in other searches.
  virtual void expect_rays(Call& /*call*/, std::uint64_t /*rays*/) {}

  /// The largest size of a coordinate of a finite triangle, from the local origin. It is 0 for a
  /// surface whose rays are not rounded.
  [[nodiscard]] virtual double reach(Call& call) = 0;

  [[nodiscard]] virtual std::uint64_t bytes() const = 0;
  [[nodiscard]] SurfaceFacts facts() const;

  std::uint64_t spill_hint = 0;  ///< See RayTarget.

 protected:
  void set_facts(const SurfaceFacts& facts);

 private:
  mutable std::mutex facts_mutex_;
  SurfaceFacts facts_;
};

}  // namespace kerf::detail
