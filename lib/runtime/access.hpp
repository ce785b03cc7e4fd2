#pragma once

#include <cstddef>
#include <memory>

#include "kerf/array.hpp"
#include "kerf/context.hpp"
#include "kerf/pending.hpp"
#include "kerf/split_rays.hpp"
#include "kerf/surface.hpp"
#include "kerf/view.hpp"

namespace kerf::detail {

class Call;

/// The library's way into the private parts of its public classes.
struct Access {
  static const std::shared_ptr<Runtime>& runtime(const Context& context) {
    return context.runtime_;
  }

  static Context context(std::shared_ptr<Runtime> runtime) { return {{}, std::move(runtime)}; }

  /// Null for an array in host memory.
  static Runtime* runtime(const UntypedArray& array) { return array.runtime_.get(); }

  /// Throws if the surface was moved from.
  static const std::shared_ptr<SurfaceState>& state(const Surface& surface) {
    return surface.state();
  }

  static Pending pending(std::future<void> done) { return Pending(std::move(done)); }

  /// The buffer of a pinned or device Array, or null.
  static const Buffer* buffer(const View& view) { return view.buffer_; }
  static std::size_t offset(const View& view) { return view.offset_; }

  /// Packed items from the start of `buffer`.
  static MutableView view(const Buffer& buffer, Scalar scalar, std::size_t count,
                          std::size_t width);
  static MutableView writable(const View& view) { return MutableView(view); }

  /// See arrays/split_rays.hpp.
  static View split_view(const SplitRays* rays, Scalar scalar, std::size_t count,
                         std::size_t width);
  static const std::array<View, 4>& parts(const SplitRays& rays) { return rays.parts_; }

  /// The numbers of a packed view as items of another width, which divides their count.
  static View regroup(View view, std::size_t width);

  /// Items `first`, `first + step` and so on, where `step` divides the size.
  static View every(View view, std::size_t first, std::size_t step);

  /// Array::resize() from inside a call. If it must allocate, it makes room for `reserve` items.
  static void resize(Call& call, UntypedArray& array, std::size_t count, std::size_t reserve = 0);

  /// The items that the array can hold without allocating.
  static std::size_t capacity(const UntypedArray& array);

  /// The most items that the array can ever hold: unlimited, unless it uses the application's
  /// cl_mem.
  static std::size_t limit(const UntypedArray& array);

  /// Makes the application's buffer the storage of a device array.
  static void attach(UntypedArray& array, Buffer buffer, bool read_only);

 private:
  friend class kerf::UntypedArray;

  static void grow(Call* call, UntypedArray& array, std::size_t capacity);
};

}  // namespace kerf::detail
