#pragma once

// The arrays that a query fills.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "arrays/stream.hpp"
#include "kerf/array.hpp"
#include "runtime/access.hpp"

namespace kerf::detail {

/// One array of a query's results.
struct Field {
  UntypedArray* array = nullptr;  ///< If null, the kernel gets a null span.
  bool wanted = true;             ///< If not, the array is emptied and the span is null too.

  // As in Column. Unset: the kernel writes the array's own type of number.
  std::optional<Scalar> on_device{};
  Double3 origin{};
};

using Fields = std::vector<Field>;

/// Sizes the wanted fields for `count` items after their first `kept`, and returns the columns of
/// the new items. A field that must grow makes room for `reserve` items in all.
std::vector<Column> size_fields(Call& call, const Fields& fields, std::size_t count,
                                std::size_t kept = 0, std::size_t reserve = 0);

/// Replaces the contents of `array`, in host or device memory, with `items`.
template <class T>
void put_result(Call& call, Array<T>& array, const std::vector<T>& items) {
  size_fields(call, {{&array}}, items.size());
  if (array.memory() == Memory::device) {
    copy_items(call, items, array);
  } else {
    std::copy(items.begin(), items.end(), array.begin());
  }
}

/// An array between two steps of a query, whose type of number is known only at run time.
class ScratchArray : public UntypedArray {
 public:
  ScratchArray(const Context& context, Memory memory, Scalar scalar, std::size_t width)
      : UntypedArray(&context, memory, scalar, width) {}
};

}  // namespace kerf::detail
