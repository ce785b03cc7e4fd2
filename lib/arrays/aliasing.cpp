#include "arrays/aliasing.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "arrays/split_rays.hpp"
#include "arrays/views.hpp"

namespace kerf::detail {
namespace {

// The bytes from a view's first number to its last. `space` is null for host memory.
struct ByteRange {
  const void* space = nullptr;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

ByteRange byte_range(const View& view, std::size_t count) {
  const Buffer::Address start =
      on_device(view) ? Access::buffer(view)->address(Access::offset(view))
                      : Buffer::Address{nullptr, std::bit_cast<std::uintptr_t>(view.data())};
  return {start.space, start.offset, start.offset + (count - 1) * view.stride() + item_size(view)};
}

}  // namespace

bool aliases(const View& input, const Fields& results, std::size_t most_written) {
  if (input.empty()) return false;
  if (is_split(input)) {
    return std::ranges::any_of(
        parts_of(input), [&](const View& part) { return aliases(part, results, most_written); });
  }
  const ByteRange read = byte_range(input, input.size());
  return std::ranges::any_of(results, [&](const Field& field) {
    if (field.array == nullptr) return false;
    const UntypedArray& array = *field.array;
    const bool attached = Access::limit(array) == Access::capacity(array);
    const std::size_t items = std::min(Access::capacity(array), attached ? most_written : SIZE_MAX);
    if (items == 0) return false;
    const ByteRange written = byte_range(array, items);
    return read.space == written.space && read.begin < written.end && written.begin < read.end;
  });
}

SafeInputs::SafeInputs(Runtime& runtime, Fields results) : results_(std::move(results)) {
  wait_for_earlier_calls(runtime, "a query", Overtaking::allowed);
}

View SafeInputs::operator()(const View& input) {
  if (!aliases(input, results_)) return input;
  const std::size_t item = item_size(input);
  const View aside(copies_.emplace_back(input.size() * item).data(), input.scalar(), input.size(),
                   input.width(), item);
  copy(input, Access::writable(aside));
  return aside;
}

}  // namespace kerf::detail
