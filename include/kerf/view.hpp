#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include "kerf/detail/containers.hpp"
#include "kerf/detail/lifetime.hpp"
#include "kerf/export.hpp"
#include "kerf/types.hpp"

namespace kerf {

namespace detail {
struct Access;
class Buffer;
}  // namespace detail

enum class Scalar { int8, uint8, int32, uint32, int64, uint64, float32, float64, int16, uint16 };

namespace detail {
constexpr std::size_t scalar_size(Scalar scalar) {
  switch (scalar) {
    case Scalar::int8:
    case Scalar::uint8:
      return 1;
    case Scalar::int16:
    case Scalar::uint16:
      return 2;
    case Scalar::int32:
    case Scalar::uint32:
    case Scalar::float32:
      return 4;
    default:
      return 8;
  }
}
}  // namespace detail

/// Tells kerf that a T is `width` numbers of type `scalar`. Specialise it for your own vector
/// types, and containers of them become views.
template <class T, class = void>
struct Layout {};

template <class T>
struct Layout<T, std::enable_if_t<std::is_same_v<T, float> || std::is_same_v<T, double>>> {
  static constexpr Scalar scalar = sizeof(T) == 4 ? Scalar::float32 : Scalar::float64;
  static constexpr std::size_t width = 1;
};

template <class T>
struct Layout<T, std::enable_if_t<std::is_integral_v<T>>> {
  static constexpr Scalar scalar =
      sizeof(T) == 1   ? (std::is_signed_v<T> ? Scalar::int8 : Scalar::uint8)
      : sizeof(T) == 2 ? (std::is_signed_v<T> ? Scalar::int16 : Scalar::uint16)
      : sizeof(T) == 4 ? (std::is_signed_v<T> ? Scalar::int32 : Scalar::uint32)
                       : (std::is_signed_v<T> ? Scalar::int64 : Scalar::uint64);
  static constexpr std::size_t width = 1;
};

template <class T, std::size_t N>
struct Layout<std::array<T, N>> {
  static constexpr Scalar scalar = Layout<T>::scalar;
  static constexpr std::size_t width = N * Layout<T>::width;
};

template <class Real>
struct Layout<BasicRay<Real>> {
  static constexpr Scalar scalar = Layout<Real>::scalar;
  static constexpr std::size_t width = 8;
};

/// The one kind of array argument: `size()` items of `width()` numbers each, `stride()` bytes
/// apart, in the caller's memory or in a kerf::Array. A view owns nothing.
///
/// Where only one width makes sense (vertices, triangles), a flat packed array of numbers is
/// taken as items of that width.
class KERF_API View {
 public:
  View() = default;

  /// `count` items whose first number is at `first`, such as one member of an array of structs.
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  View(const Number* first, std::size_t count, std::size_t width, std::size_t stride)
      : View(first, Layout<Number>::scalar, count, width, stride) {}

  /// The same, where the type of the numbers is known only at run time.
  View(const void* first, Scalar scalar, std::size_t count, std::size_t width, std::size_t stride);

  template <class T, class = decltype(Layout<T>::width)>
  View(const T* items, std::size_t count)
      : View(items, Layout<T>::scalar, count, Layout<T>::width, sizeof(T)) {}

  /// A std::vector, a std::span or any other contiguous container; or a vector, a row-major matrix
  /// or a block of one from Eigen, xtensor or pybind11.
  ///
  /// A column-major matrix is taken only where its columns must be the items, as in a Matrix3Xf.
  /// If its rows could be, it does not compile; where only its size tells, this throws.
  template <class Container, class = decltype(Layout<typename Container::value_type>::width)>
  View(const Container& items)  // NOLINT(google-explicit-constructor)
      : View(of_runs(detail::first_element(items), detail::runs_of(items))) {}

  /// A view of a temporary container lasts to the end of the statement, which is enough for a call
  /// that is not asynchronous. Clang warns if the view is kept.
  template <class Container, class = decltype(Layout<typename Container::value_type>::width),
            class = std::enable_if_t<detail::owns_items<Container>>>
  View(const Container&& items KERF_LIFETIME_BOUND)  // NOLINT(google-explicit-constructor)
      : View(items) {}

  /// Warns that a view which is assigned a temporary container dangles.
  template <class Container, class = detail::IfOwnerOf<Container, View>>
  KERF_ASSIGNS_TEMPORARY View& operator=(const Container&& items) {
    *this = items;
    return *this;
  }

  [[nodiscard]] std::size_t size() const noexcept { return count_; }
  [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
  [[nodiscard]] std::size_t width() const noexcept { return width_; }
  [[nodiscard]] std::size_t stride() const noexcept { return stride_; }
  [[nodiscard]] Scalar scalar() const noexcept { return scalar_; }

  /// The first number, or null if the items live on a device.
  [[nodiscard]] const void* data() const noexcept { return host_; }

  /// Items `first` to `first + count - 1`.
  [[nodiscard]] View slice(std::size_t first, std::size_t count) const;

  /// Numbers `first` to `first + width - 1` of every item: one attribute of interleaved data.
  [[nodiscard]] View columns(std::size_t first, std::size_t width) const;

 private:
  friend struct detail::Access;
  friend class MutableView;

  template <class T>
  static View of_runs(const T* first, const detail::Runs& runs) {
    return {first, Layout<T>::scalar, runs.count, runs.length * Layout<T>::width,
            runs.step * sizeof(T)};
  }

  const std::byte* host_ = nullptr;
  const detail::Buffer* buffer_ = nullptr;  // Set for a pinned or device Array.
  std::size_t offset_ = 0;                  // Bytes into buffer_.
  std::size_t count_ = 0;
  std::size_t width_ = 1;
  std::size_t stride_ = sizeof(float);
  Scalar scalar_ = Scalar::float32;
};

/// A view that is used after the call returns, and so cannot be made from a temporary container.
class BorrowedView : public View {
 public:
  template <class Items, class = std::enable_if_t<std::is_convertible_v<Items, View> &&
                                                  (std::is_lvalue_reference_v<Items> ||
                                                   std::is_base_of_v<View, std::decay_t<Items>>)>>
  // NOLINTNEXTLINE(google-explicit-constructor, bugprone-forwarding-reference-overload)
  BorrowedView(Items&& items) : View(as_view(items)) {}

 private:
  static View as_view(View view) { return view; }
};

/// A view that kerf writes to.
class MutableView : public View {
 public:
  MutableView() = default;

  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  MutableView(Number* first, std::size_t count, std::size_t width, std::size_t stride)
      : View(first, count, width, stride) {
    static_assert(!std::is_const_v<Number>);
  }

  template <class T, class = decltype(Layout<T>::width)>
  MutableView(T* items, std::size_t count) : View(items, count) {
    static_assert(!std::is_const_v<T>);
  }

  template <class Container, class = decltype(Layout<typename Container::value_type>::width)>
  MutableView(Container& items)  // NOLINT(google-explicit-constructor)
      : View(of_runs(detail::first_element(items), detail::runs_of(items))) {
    static_assert(!std::is_const_v<std::remove_pointer_t<decltype(std::data(items))>>);
  }

  /// Warns that a view which is assigned a temporary array dangles.
  template <class Container, class = std::enable_if_t<
                                 !std::is_reference_v<Container> && detail::owns_items<Container> &&
                                 std::is_convertible_v<Container, MutableView>>>
  KERF_ASSIGNS_TEMPORARY MutableView& operator=(Container&& items) {
    *this = items;
    return *this;
  }

  [[nodiscard]] MutableView slice(std::size_t first, std::size_t count) const {
    return MutableView(View::slice(first, count));
  }
  [[nodiscard]] MutableView columns(std::size_t first, std::size_t width) const {
    return MutableView(View::columns(first, width));
  }

 private:
  friend struct detail::Access;

  explicit MutableView(const View& view) : View(view) {}
};

}  // namespace kerf
