#pragma once

// The options and results of the ray queries of an Assembly.

#include <cstddef>
#include <cstdint>
#include <limits>

#include "kerf/array.hpp"
#include "kerf/detail/gathered.hpp"
#include "kerf/detail/later_fields.hpp"
#include "kerf/surface.hpp"
#include "kerf/types.hpp"

namespace kerf {

struct InstanceRayOptions {
  /// The fields to fill, besides `instance` and `triangle`.
  HitFields fields{};
  bool with_normal = false;

  /// Empty, or a 32-bit or 64-bit instance number for each ray, which that ray passes through;
  /// kerf::miss for none. An asynchronous call borrows it as it does the rays.
  View ignore_instance{};

  /// Empty, or likewise the one triangle of that instance which the ray passes through.
  View ignore_triangle{};

  /// The rays see an instance if its mask shares a bit with this one.
  std::uint32_t mask = 0xFFFFFFFF;

  detail::LaterFields later{};
};

/// One hit of an assembly, or a miss.
struct InstanceHit {
  std::uint32_t instance = miss;
  std::uint32_t triangle = miss;  ///< The part's own number.
  double t = std::numeric_limits<double>::infinity();
  float u = 0;  ///< The hit point is (1 - u - v) a + u b + v c.
  float v = 0;
  int side = 0;     ///< 1 for the front, -1 for the back. A mirrored instance keeps its front.
  Double3 point{};  ///< In the world's frame. A query gives NaN for a miss.
  Float3 normal{};  ///< Of the front, in the world's frame: a unit vector, or zero for a miss.

  explicit operator bool() const noexcept { return instance != miss; }
};

/// Hits, as one array for each field. A field that was not asked for is empty. Passing the same
/// object to another query reuses its storage.
struct InstanceHits {
  Array<std::uint32_t> instance;
  Array<std::uint32_t> triangle;
  Array<double> t;
  Array<float> u;
  Array<float> v;
  Array<std::int8_t> side;
  Array<Double3> point;
  Array<Float3> normal;
  detail::LaterFields later{};

  /// Results in host memory.
  InstanceHits() = default;
  InstanceHits(const Context& context, Memory memory)
      : instance(context, memory),
        triangle(context, memory),
        t(context, memory),
        u(context, memory),
        v(context, memory),
        side(context, memory),
        point(context, memory),
        normal(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return instance.size(); }

  /// Gathers hit `i` from the fields that were filled. Throws for device memory.
  [[nodiscard]] InstanceHit operator[](std::size_t i) const {
    InstanceHit hit{instance[i], triangle[i]};
    if (!t.empty()) hit.t = t[i];
    if (!u.empty()) hit.u = u[i];
    if (!v.empty()) hit.v = v[i];
    if (!side.empty()) hit.side = side[i] > 0 ? 1 : side[i] < 0 ? -1 : 0;
    if (!point.empty()) hit.point = point[i];
    if (!normal.empty()) hit.normal = normal[i];
    return hit;
  }

  using Iterator = detail::GatheringIterator<InstanceHits, InstanceHit>;
  [[nodiscard]] Iterator begin() const KERF_LIFETIME_BOUND { return {*this, 0}; }
  [[nodiscard]] Iterator end() const KERF_LIFETIME_BOUND { return {*this, size()}; }
};

/// The hits of one ray, with `size()`, `empty()`, `[]` and iterators. It refers to its lists, which
/// must outlive it.
using InstanceHitRange = detail::GatheredRange<InstanceHits, InstanceHit>;

/// A list of hits for each ray: ray i owns hits `offsets[i]` to `offsets[i + 1] - 1`.
struct InstanceHitLists {
  Array<std::uint64_t> offsets;
  InstanceHits hits;
  detail::LaterFields later{};

  /// Results in host memory.
  InstanceHitLists() = default;
  InstanceHitLists(const Context& context, Memory memory)
      : offsets(context, memory), hits(context, memory) {}

  /// The number of rays.
  [[nodiscard]] std::size_t size() const noexcept {
    return offsets.empty() ? 0 : offsets.size() - 1;
  }

  /// Throws for device memory.
  [[nodiscard]] InstanceHitRange operator[](std::size_t ray) const& KERF_LIFETIME_BOUND {
    return {hits, static_cast<std::size_t>(offsets[ray]),
            static_cast<std::size_t>(offsets[ray + 1])};
  }

  /// The same for temporary lists, as in HitLists.
  [[nodiscard]] detail::RangeOfTemporary<InstanceHitRange> operator[](
      std::size_t ray) const&& KERF_LIFETIME_BOUND {
    return detail::RangeOfTemporary<InstanceHitRange>((*this)[ray]);
  }
};

}  // namespace kerf
