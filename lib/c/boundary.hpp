#pragma once

// What every function of the C API does with its arguments and with exceptions.

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>

#include "kerf/c/array.h"
#include "kerf/pending.hpp"
#include "kerf/pose.hpp"
#include "kerf/view.hpp"
#include "runtime/default_floats.hpp"
#include "runtime/fail.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct kerf_pending {
  /// If set, it hands the answer to the caller once the call has succeeded. It may own that answer,
  /// and so outlives `call`.
  std::function<void()> deliver{};
  kerf::Pending call;
};

namespace kerf::c {

using detail::refuse;

kerf_status succeed(kerf_error* error) noexcept;

/// Turns the current exception into a status. Call it from inside a catch block.
kerf_status translate_exception(kerf_error* error) noexcept;

/// The body of every function that can fail.
template <class Body>
kerf_status guard(kerf_error* error, const Body& body) noexcept {
  const detail::DefaultFloats floats;
  try {
    body();
    return succeed(error);
  } catch (...) {
    return translate_exception(error);
  }
}

template <class T>
T& required(T* pointer, std::string_view what) {
  if (pointer == nullptr) refuse("'{}' is null", what);
  return *pointer;
}

/// Puts the handle that `make` returns in `*handle`, which is null after a failure.
template <class Handle, class Make>
kerf_status create(Handle** handle, std::string_view what, kerf_error* error,
                   const Make& make) noexcept {
  return guard(error, [&] {
    required(handle, what) = nullptr;
    *handle = new Handle(make());
  });
}

/// Runs `body` and turns its exceptions into a status. `body` is told whether to be asynchronous,
/// and returns a Pending either way.
template <class Body>
kerf_status now_or_later(kerf_pending** pending, kerf_error* error, const Body& body) noexcept {
  if (pending == nullptr) return guard(error, [&] { body(false).wait(); });
  return create(pending, "pending", error, [&] { return kerf_pending{.call = body(true)}; });
}

// A struct grows only by members that start at or after its last sizeof, padding included.
void check_struct_size(std::size_t given, std::size_t known, std::size_t alignment,
                       std::string_view what);

/// The members that the caller's version of a struct has, and `defaults` for the others.
template <class T>
T read_struct(const T* given, T defaults, std::string_view what = "options") {
  if (given == nullptr) return defaults;
  check_struct_size(given->size, sizeof(T), alignof(T), what);
  std::memcpy(&defaults, given, given->size);
  return defaults;
}

/// Sets the members that the caller's version of a struct has.
template <class T>
void write_struct(T* to, T all, std::string_view what) {
  all.size = required(to, what).size;
  check_struct_size(all.size, sizeof(T), alignof(T), what);
  std::memcpy(to, &all, all.size);
}

/// The choice that a C enumerator stands for, where they are numbered from `first` on.
template <class T>
T choose(std::int32_t value, std::initializer_list<T> choices, std::string_view what,
         std::int32_t first = 0) {
  if (value < first || static_cast<std::size_t>(value - first) >= choices.size()) {
    refuse("there is no {} {}", what, value);
  }
  return choices.begin()[value - first];
}

/// Unset for a view that is left out.
std::optional<View> optional_view(const kerf_view& view, std::string_view what);
View required_view(const kerf_view& view, std::string_view what);

/// Empty for a view that is left out.
MutableView destination(const kerf_view& view, std::string_view what);

inline std::optional<Double3> optional_origin(const double* xyz) {
  if (xyz == nullptr) return std::nullopt;
  return Double3{xyz[0], xyz[1], xyz[2]};
}

inline Pose optional_pose(const double* numbers) {
  Pose pose = identity_pose;
  if (numbers != nullptr) std::memcpy(pose.data(), numbers, sizeof pose);
  return pose;
}

}  // namespace kerf::c
