#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "kerf/array.hpp"
#include "kerf/export.hpp"
#include "kerf/hits.hpp"
#include "kerf/pending.hpp"
#include "kerf/view.hpp"

namespace kerf {

namespace detail {
struct SurfaceState;
}

/// The fields of Hits to fill, besides `triangle`.
struct HitFields {
  bool t = true;
  bool uv = true;
  bool side = true;
  bool point = true;
};

/// A triangle that is ignored or not seen is treated as if the surface did not have it.
struct RayOptions {
  HitFields fields{};

  /// Empty, or a 32-bit or 64-bit triangle number for each ray, which that ray passes through;
  /// kerf::miss for none. An asynchronous call borrows it as it does the rays.
  View ignore{};

  /// The rays see a triangle if its mask shares a bit with this one. See Mesh::set_masks().
  std::uint32_t mask = 0xFFFFFFFF;
};

/// Triangles that rays can be cast at: a Mesh or a HeightField.
///
/// Rays are floats or doubles, of width 6 (origin, direction) or 8 (then t_min, t_max), or
/// SplitRays. Which triangles a ray's line meets is decided exactly. Both sides are hit, and edges
/// and vertices belong to the triangle. A ray with a NaN, no direction or t_min > t_max misses.
///
/// Each query has three forms: one returns new results in host memory, one fills the caller's
/// results wherever they live, and one does so asynchronously.
class KERF_API Surface {
 public:
  /// For each ray, the first of all_hits() or a miss.
  [[nodiscard]] Hits closest_hits(View rays, const RayOptions& options = {}) const;
  void closest_hits(View rays, Hits& hits, const RayOptions& options = {}) const;
  Pending closest_hits_async(BorrowedView rays, Hits& hits, const RayOptions& options = {}) const;

  /// For each ray, 1 if all_hits() has a hit and otherwise 0.
  [[nodiscard]] Array<std::uint8_t> any_hits(View rays, const RayOptions& options = {}) const;
  void any_hits(View rays, Array<std::uint8_t>& hit, const RayOptions& options = {}) const;
  Pending any_hits_async(BorrowedView rays, Array<std::uint8_t>& hit,
                         const RayOptions& options = {}) const;

  /// Every hit, by t and then by triangle. Triangles met from the same side at a shared edge or
  /// vertex are one hit, under the lowest number.
  [[nodiscard]] HitLists all_hits(View rays, const RayOptions& options = {}) const;
  void all_hits(View rays, HitLists& lists, const RayOptions& options = {}) const;
  Pending all_hits_async(BorrowedView rays, HitLists& lists, const RayOptions& options = {}) const;

  /// As all_hits(), with every triangle at such an edge or vertex listed.
  [[nodiscard]] HitLists touched_hits(View rays, const RayOptions& options = {}) const;
  void touched_hits(View rays, HitLists& lists, const RayOptions& options = {}) const;
  Pending touched_hits_async(BorrowedView rays, HitLists& lists,
                             const RayOptions& options = {}) const;

  [[nodiscard]] std::size_t triangle_count() const;

  /// What is subtracted from coordinates before they are rounded to float. Updates keep it.
  [[nodiscard]] Double3 local_origin() const;

  /// The device memory that the surface keeps between calls.
  [[nodiscard]] std::uint64_t device_bytes() const;

  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  virtual ~Surface();

 protected:
  explicit Surface(std::shared_ptr<detail::SurfaceState> state);
  Surface(Surface&& other) noexcept;
  Surface& operator=(Surface&& other) noexcept;

  /// Throws if the surface was moved from.
  [[nodiscard]] const std::shared_ptr<detail::SurfaceState>& state() const;

 private:
  friend struct detail::Access;

  std::shared_ptr<detail::SurfaceState> state_;
};

}  // namespace kerf
