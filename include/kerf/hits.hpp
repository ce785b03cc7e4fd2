#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>

#include "kerf/array.hpp"
#include "kerf/types.hpp"

namespace kerf {

/// One hit, or a miss.
struct Hit {
  std::uint32_t triangle = miss;
  float t = std::numeric_limits<float>::infinity();
  float u = 0;  ///< The hit point is (1 - u - v) a + u b + v c.
  float v = 0;
  int side = 0;     ///< 1 for the front (against the normal), -1 for the back.
  Double3 point{};  ///< In the caller's coordinates. A query gives NaN for a miss.

  /// `t` before it was rounded to a float, from a mesh of Precision::float64. Otherwise it is `t`.
  double t_double = t;

  explicit operator bool() const noexcept { return triangle != miss; }
};

/// Hits, as one array for each field. A field that was not asked for is empty. Passing the same
/// object to another query reuses its storage.
struct Hits {
  Array<std::uint32_t> triangle;
  Array<float> t;
  Array<float> u;
  Array<float> v;
  Array<std::int8_t> side;
  Array<Double3> point;
  Array<double> t_double;  ///< Filled along with `t`, but only by a mesh of Precision::float64.

  /// Results in host memory.
  Hits() = default;
  Hits(const Context& context, Memory memory)
      : triangle(context, memory),
        t(context, memory),
        u(context, memory),
        v(context, memory),
        side(context, memory),
        point(context, memory),
        t_double(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return triangle.size(); }

  /// Gathers hit `i` from the fields that were filled. Throws for device memory.
  [[nodiscard]] Hit operator[](std::size_t i) const {
    Hit hit;
    hit.triangle = triangle[i];
    if (!t.empty()) hit.t = t[i];
    if (!u.empty()) hit.u = u[i];
    if (!v.empty()) hit.v = v[i];
    if (!side.empty()) hit.side = side[i] > 0 ? 1 : side[i] < 0 ? -1 : 0;
    if (!point.empty()) hit.point = point[i];
    hit.t_double = t_double.empty() ? hit.t : t_double[i];
    return hit;
  }

  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Hit;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Hit;

    Iterator(const Hits& hits, std::size_t i) : hits_(&hits), i_(i) {}
    Hit operator*() const { return (*hits_)[i_]; }
    Iterator& operator++() {
      ++i_;
      return *this;
    }
    Iterator operator++(int) { return {*hits_, i_++}; }
    bool operator==(const Iterator& other) const { return i_ == other.i_; }
    bool operator!=(const Iterator& other) const { return i_ != other.i_; }

   private:
    const Hits* hits_;
    std::size_t i_;
  };

  [[nodiscard]] Iterator begin() const KERF_LIFETIME_BOUND { return {*this, 0}; }
  [[nodiscard]] Iterator end() const KERF_LIFETIME_BOUND { return {*this, size()}; }
};

/// The hits of one ray, by t and then by triangle. It refers to its HitLists, which must outlive
/// it.
class HitRange {
 public:
  HitRange(const Hits& hits KERF_LIFETIME_BOUND, std::size_t first, std::size_t end)
      : hits_(&hits), first_(first), end_(end) {}

  [[nodiscard]] std::size_t size() const noexcept { return end_ - first_; }
  [[nodiscard]] bool empty() const noexcept { return end_ == first_; }
  [[nodiscard]] Hit operator[](std::size_t i) const { return (*hits_)[first_ + i]; }
  [[nodiscard]] Hits::Iterator begin() const { return {*hits_, first_}; }
  [[nodiscard]] Hits::Iterator end() const { return {*hits_, end_}; }

 private:
  const Hits* hits_;
  std::size_t first_;
  std::size_t end_;
};

/// A list of hits for each ray: ray i owns hits `offsets[i]` to `offsets[i + 1] - 1`.
struct HitLists {
  Array<std::uint64_t> offsets;
  Hits hits;

  /// Results in host memory.
  HitLists() = default;
  HitLists(const Context& context, Memory memory)
      : offsets(context, memory), hits(context, memory) {}

  /// The number of rays.
  [[nodiscard]] std::size_t size() const noexcept {
    return offsets.empty() ? 0 : offsets.size() - 1;
  }

  /// Throws for device memory.
  [[nodiscard]] HitRange operator[](std::size_t ray) const& KERF_LIFETIME_BOUND {
    return {hits, static_cast<std::size_t>(offsets[ray]),
            static_cast<std::size_t>(offsets[ray + 1])};
  }

  /// The same for temporary lists, which end with the statement. The compiler warns if the range
  /// is kept for longer, as in a range-based `for`.
  [[nodiscard]] detail::RangeOfTemporary<HitRange> operator[](
      std::size_t ray) const&& KERF_LIFETIME_BOUND {
    return detail::RangeOfTemporary<HitRange>((*this)[ray]);
  }
};

}  // namespace kerf
