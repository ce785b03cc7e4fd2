#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/kernel.hpp"

namespace kerf::detail {

/// What is kept of a ray's hits: PURPOSE in cl/rays/ray.h.
enum class Search { closest, any, list };

inline constexpr Switch<Search> purpose_switch{"PURPOSE"};
inline constexpr Switch<bool> fast_path_switch{"FAST_PATH"};

/// How rays are spread over work-items. See cl/rays/visit.h.
enum class Schedule {
  per_item,     ///< One work-item per ray.
  fast_path,    ///< The same without the exact test. A ray that needs it is deferred.
  cooperative,  ///< One work-group per ray, so that even a few rays fill a GPU.
};

/// Which ray program to run. Its kernels' names, switches and shapes all follow from this.
struct RayVariant {
  std::string_view file;  ///< The surface's, which includes cl/rays/cast.h.
  Search search = Search::closest;
  Schedule schedule = Schedule::per_item;
  bool doubles = false;
  bool filtered = false;  ///< These two as in cl/rays/ray_filter.h.
  bool from_behind = false;
  bool oriented = false;
  std::uint32_t wave = 0;  ///< The size of a cooperative group.

  [[nodiscard]] Kernel search_kernel() const;

  // The later steps of a list. The fast path's program has neither.
  [[nodiscard]] Kernel order_kernel() const;
  [[nodiscard]] Kernel write_kernel() const;

 private:
  [[nodiscard]] Kernel kernel(std::string_view name, Unit unit, Work work) const;
};

}  // namespace kerf::detail
