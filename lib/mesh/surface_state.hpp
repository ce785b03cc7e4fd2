#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>

#include "arrays/bounds.hpp"
#include "arrays/rounding.hpp"
#include "kerf/types.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

struct RayQuery;

/// Properties that change only when a surface is rebuilt. No asynchronous call does that, so they
/// can be read without waiting.
struct SurfaceFacts {
  std::size_t triangle_count = 0;
  std::size_t vertex_count = 0;
  Double3 origin{};
  double most_reach = Bounds::infinity;  ///< As in LocalOrigin.
  EarlierRounding earlier_rounding{};    ///< For a mesh.
};

/// What a Surface is behind its handle. Only a Call changes it.
struct SurfaceState {
  explicit SurfaceState(std::shared_ptr<Runtime> context) : runtime(std::move(context)) {}
  SurfaceState(const SurfaceState&) = delete;
  SurfaceState& operator=(const SurfaceState&) = delete;
  virtual ~SurfaceState() = default;

  /// run_call() for a query of this surface, which first completes what earlier calls could not.
  virtual void run_query(std::string_view operation, const std::function<void(Call&)>& work) = 0;

  /// Defined in rays/.
  virtual void cast(Call& call, const RayQuery& query) = 0;

  /// The largest size of a coordinate of a finite triangle, from the local origin. It is 0 for a
  /// surface whose rays are not rounded.
  [[nodiscard]] virtual double reach(Call& call) = 0;

  [[nodiscard]] virtual std::uint64_t bytes() const = 0;
  [[nodiscard]] SurfaceFacts facts() const;

  const std::shared_ptr<Runtime> runtime;
  std::uint64_t spill_hint = 0;  ///< See RayTarget.

 protected:
  void set_facts(const SurfaceFacts& facts);

 private:
  mutable std::mutex facts_mutex_;
  SurfaceFacts facts_;
};

}  // namespace kerf::detail
