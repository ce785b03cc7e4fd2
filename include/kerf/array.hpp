#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "kerf/context.hpp"
#include "kerf/export.hpp"
#include "kerf/view.hpp"

namespace kerf {

enum class Memory {
  host,    ///< Ordinary memory.
  pinned,  ///< Host memory that the device copies to and from at the full speed of the bus.
  device,  ///< The device's own memory. The host reaches it only by copying.
};

/// Copies between any two kinds of memory. The views have the same size, width and scalar.
KERF_API void copy(View from, MutableView to);

/// The part of Array<T> that does not depend on T.
class KERF_API UntypedArray {
 public:
  UntypedArray(const UntypedArray&) = delete;
  UntypedArray& operator=(const UntypedArray&) = delete;

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] Memory memory() const noexcept { return memory_; }

  /// Keeps the first items and leaves new ones unset. Storage is never given up, so a size that
  /// was reached before allocates nothing. Growing invalidates views and pointers.
  void resize(std::size_t count);

  operator View() const KERF_LIFETIME_BOUND;   // NOLINT(google-explicit-constructor)
  operator MutableView() KERF_LIFETIME_BOUND;  // NOLINT(google-explicit-constructor)

  // Without this, a non-const array would become a View by way of MutableView, and GCC warns.
  // NOLINTNEXTLINE(google-explicit-constructor)
  operator View() KERF_LIFETIME_BOUND { return std::as_const(*this); }

 protected:
  UntypedArray(const Context* context, Memory memory, Scalar scalar, std::size_t width);
  UntypedArray(UntypedArray&& other) noexcept;
  UntypedArray& operator=(UntypedArray&& other) noexcept;
  ~UntypedArray();

  /// Throws for device memory.
  [[nodiscard]] void* host_data() const;

 private:
  friend struct detail::Access;
  struct Storage;

  std::shared_ptr<detail::Runtime> runtime_;
  std::unique_ptr<Storage> storage_;
  std::size_t size_ = 0;
  std::size_t width_;
  Scalar scalar_;
  Memory memory_;
};

/// Items in host, pinned or device memory. It can be passed wherever a view is asked for.
template <class T>
class Array : public UntypedArray {
  static_assert(sizeof(T) == Layout<T>::width * detail::scalar_size(Layout<T>::scalar),
                "an Array's items are packed, so T must have no padding");

 public:
  /// An empty array in host memory.
  Array() : UntypedArray(nullptr, Memory::host, Layout<T>::scalar, Layout<T>::width) {}

  /// `count` unset items.
  Array(const Context& context, Memory memory, std::size_t count = 0)
      : UntypedArray(&context, memory, Layout<T>::scalar, Layout<T>::width) {
    resize(count);
  }

  /// A copy of `items`.
  Array(const Context& context, Memory memory, View items) : Array(context, memory, items.size()) {
    copy(items, *this);
  }

  /// A copy on the host, wherever the items are.
  [[nodiscard]] std::vector<T> to_vector() const {
    std::vector<T> items(size());
    copy(*this, items);
    return items;
  }

  // Direct access throws for device memory.
  [[nodiscard]] T* data() KERF_LIFETIME_BOUND { return static_cast<T*>(host_data()); }
  [[nodiscard]] const T* data() const KERF_LIFETIME_BOUND {
    return static_cast<const T*>(host_data());
  }
  [[nodiscard]] T& operator[](std::size_t i) KERF_LIFETIME_BOUND { return data()[i]; }
  [[nodiscard]] const T& operator[](std::size_t i) const KERF_LIFETIME_BOUND { return data()[i]; }
  [[nodiscard]] T* begin() KERF_LIFETIME_BOUND { return data(); }
  [[nodiscard]] T* end() KERF_LIFETIME_BOUND { return data() + size(); }
  [[nodiscard]] const T* begin() const KERF_LIFETIME_BOUND { return data(); }
  [[nodiscard]] const T* end() const KERF_LIFETIME_BOUND { return data() + size(); }
};

namespace detail {
template <class T>
inline constexpr bool owns_items<Array<T>> = true;
}

}  // namespace kerf
