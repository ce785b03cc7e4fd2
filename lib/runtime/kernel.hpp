#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "runtime/buffer.hpp"
#include "runtime/programs/variant.hpp"

namespace kerf::detail {

/// What one number of a launch's range stands for. See cl/common.h.
enum class Unit {
  item,  ///< FOR_EACH_ITEM: work for one work-item.
  tile,  ///< TILE_KERNEL: work for one whole group.
};

/// Whether an item takes about the same time in every call.
enum class Work {
  even,
  uneven,  ///< As in a traversal: the data changes the time by orders of magnitude.
};

/// Uneven work is first timed on a sample of its items, which the launcher picks unless it is
/// given.
enum class Sampling {
  none,
  sample,  ///< The items are a fair sample of the kernel's next launch, or heavier.
  rest,    ///< That next launch.
};

/// Names a kernel and says how to launch it. `file` and `name` must be string literals.
struct Kernel {
  std::string_view file;  ///< Its path below cl/.
  std::string_view name;  ///< As it stands in that file, and in the trace.
  Unit unit = Unit::item;
  Variant variant{};

  /// A cap on GROUP_SIZE: a power of two. Below 256 it also keeps an item kernel's groups within
  /// GROUP_SIZE, so that the kernel can size local memory by that.
  std::uint32_t largest_group = 256;
  Work work = Work::even;
  bool in_doubles = false;  ///< A cap on registers that suits floats is then too low.
  Sampling sampling = Sampling::none;

  /// The name of its setting in a tuning file. The tile kernels of a file share one group size.
  [[nodiscard]] std::string_view tuning_key() const { return unit == Unit::tile ? file : name; }
};

/// Items on the device, as a kernel's SPAN parameter takes them.
struct Span {
  const Buffer* buffer = nullptr;
  std::uint64_t at = 0;    ///< The offset of the first item, in scalars.
  std::uint32_t step = 0;  ///< The stride between items, in scalars.

  // These two give the trace the bytes used. If they are 0, it counts the whole buffer.
  std::uint32_t item_bytes = 0;
  std::uint64_t count = 0;

  /// The same items, from number `first` on.
  [[nodiscard]] Span from(std::uint64_t first) const {
    return {buffer, at + first * step, step, item_bytes, count - first};
  }
};

/// Stands for the runtime's counter, as the argument for TURNS of cl/tree/next_turn.h.
struct TurnCounter {};

/// One argument of a kernel: a buffer (null if empty), a span, a small value, or the counter.
struct Argument {
  enum class Kind { buffer, span, value, counter };

  // NOLINTBEGIN(google-explicit-constructor)
  Argument(const Buffer& buffer) : kind(Kind::buffer), span{&buffer} {}
  Argument(const Span& items) : kind(Kind::span), span(items) {}
  Argument(TurnCounter /*tag*/) : kind(Kind::counter) {}

  template <class T>
  requires std::is_trivially_copyable_v<T> &&
      (!std::is_pointer_v<T>)&&(!std::is_same_v<T, bool>)Argument(const T& number)
      : kind(Kind::value), size(sizeof(T)) {
    static_assert(sizeof(T) <= sizeof(value));
    std::memcpy(value.data(), &number, sizeof(T));
  }
  // NOLINTEND(google-explicit-constructor)

  Kind kind;
  Span span;
  std::size_t size = 0;
  std::array<std::byte, 32> value{};
};

}  // namespace kerf::detail
