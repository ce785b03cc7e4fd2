#pragma once

// Properties of views, and the checks that operations make of their arguments.

#include <cstddef>
#include <string_view>

#include "kerf/view.hpp"

namespace kerf::detail {

constexpr bool is_real(Scalar scalar) {
  return scalar == Scalar::float32 || scalar == Scalar::float64;
}

inline std::size_t item_size(const View& view) { return view.width() * scalar_size(view.scalar()); }

/// Whether it is the view of a SplitRays, which only convert() and in_blocks() can read.
inline bool is_split(const View& view) { return view.stride() == 0; }

inline bool is_packed(const View& view) {
  if (is_split(view)) return false;
  return view.size() <= 1 || view.stride() == item_size(view);
}

/// The `width` numbers from number `first` on of each item of a host view.
inline View column_of(const View& view, std::size_t first, std::size_t width) {
  return {static_cast<const std::byte*>(view.data()) + first * scalar_size(view.scalar()),
          view.scalar(), view.size(), width, view.stride()};
}

bool on_device(const View& view);

/// `view` as items of `width` floats or doubles; a flat array is regrouped. Anything else is
/// refused, as `what` ("vertices", say).
View real_items(View view, std::size_t width, std::string_view what);

/// The same for integers of 16 to 64 bits.
View integer_items(View view, std::size_t width, std::string_view what);

}  // namespace kerf::detail
