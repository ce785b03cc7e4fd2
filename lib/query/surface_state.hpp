#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "kerf/types.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

/// What a Surface is behind its handle. All but `runtime` and `origin` is guarded by a Call.
struct SurfaceState {
  explicit SurfaceState(std::shared_ptr<Runtime> context) : runtime(std::move(context)) {}
  SurfaceState(const SurfaceState&) = delete;
  SurfaceState& operator=(const SurfaceState&) = delete;
  virtual ~SurfaceState() = default;

  /// The kernel file that includes cl/query/cast.h for this kind of surface.
  [[nodiscard]] virtual std::string_view ray_program() const = 0;

  /// Its SURFACE_ARGUMENTS, ready to be used.
  [[nodiscard]] virtual std::vector<Argument> arguments(Call& call) = 0;

  [[nodiscard]] virtual std::size_t triangle_count() const = 0;
  [[nodiscard]] virtual std::uint64_t bytes() const = 0;

  const std::shared_ptr<Runtime> runtime;
  Double3 origin{};

  /// The spill area that the last list of hits needed, in records: a frame loop finds it once.
  std::uint64_t spill_hint = 0;
};

}  // namespace kerf::detail
