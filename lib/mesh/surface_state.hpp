#pragma once

#include <cstdint>
#include <memory>

#include "rays/cast.hpp"

namespace kerf::detail {

/// What a Surface is behind its handle. Only a Call changes it.
struct SurfaceState {
  explicit SurfaceState(std::shared_ptr<Runtime> context) : runtime(std::move(context)) {}
  SurfaceState(const SurfaceState&) = delete;
  SurfaceState& operator=(const SurfaceState&) = delete;
  virtual ~SurfaceState() = default;

  virtual void cast(Call& call, const RayQuery& query) = 0;
  [[nodiscard]] virtual std::size_t triangle_count() const = 0;
  [[nodiscard]] virtual std::uint64_t bytes() const = 0;

  const std::shared_ptr<Runtime> runtime;
  Double3 origin{};
  std::uint64_t spill_hint = 0;  ///< See RayTarget.
};

}  // namespace kerf::detail
