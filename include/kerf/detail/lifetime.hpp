#pragma once

// Compiler warnings for views and ranges that outlive what they refer to.

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

// KERF_LIFETIME_BOUND says that a function's result refers to the marked parameter, or to `*this`.
// Clang then warns where the result outlives it.
#if defined(__clang__)
#define KERF_LIFETIME_BOUND [[clang::lifetimebound]]
#else
#define KERF_LIFETIME_BOUND
#endif

// Marks an assignment of a temporary container to a view, which dangles at the next semicolon.
#define KERF_ASSIGNS_TEMPORARY \
  [[deprecated("the view would outlive this temporary: keep the container in a variable")]]

namespace kerf::detail {

template <class T, class = void>
inline constexpr bool has_capacity = false;
template <class T>
inline constexpr bool has_capacity<T, std::void_t<decltype(std::declval<T&>().capacity())>> = true;

// Eigen's PlainObject is the matrix type that could hold an expression. It is the type itself only
// for a matrix that owns its items.
template <class T, class = void>
inline constexpr bool is_plain_matrix = false;
template <class T>
inline constexpr bool is_plain_matrix<T, std::void_t<typename T::PlainObject>> =
    std::is_same_v<typename T::PlainObject, T>;

/// Whether the items of a T are known to be destroyed with it, as a vector's do and a span's do
/// not.
template <class T>
inline constexpr bool owns_items = has_capacity<T> || is_plain_matrix<T>;
template <class T, std::size_t N>
inline constexpr bool owns_items<std::array<T, N>> = true;

/// Selects an overload for a container that owns its items and converts to `Target`.
template <class Container, class Target>
using IfOwnerOf =
    std::enable_if_t<std::conjunction_v<std::bool_constant<owns_items<Container>>,
                                        std::is_convertible<const Container&, Target>>>;

#if defined(__clang__)
template <class Range>
using RangeOfTemporary = Range;
#else
#define KERF_KEPT_RANGE \
  [[deprecated("this range refers to temporary lists: keep the lists in a variable")]]

/// One list out of temporary lists, for compilers that lack KERF_LIFETIME_BOUND. Within the same
/// expression it is safe to use, and an rvalue. A range-based `for` or an `auto` variable keeps it
/// for longer and makes it an lvalue, so reading from an lvalue gives a warning.
template <class Range>
class RangeOfTemporary : public Range {
 public:
  explicit RangeOfTemporary(const Range& range) : Range(range) {}

  [[nodiscard]] auto begin() const& { return Range::begin(); }
  [[nodiscard]] auto operator[](std::size_t i) const& { return Range::operator[](i); }

  KERF_KEPT_RANGE auto begin() & { return Range::begin(); }
  KERF_KEPT_RANGE auto operator[](std::size_t i) & { return Range::operator[](i); }
};
#undef KERF_KEPT_RANGE
#endif

}  // namespace kerf::detail
