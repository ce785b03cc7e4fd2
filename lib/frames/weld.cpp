#include "frames/weld.hpp"

#include <utility>

#include "kerf/types.hpp"
#include "primitives/scan.hpp"

namespace kerf::detail {

Welded weld(Call& call, const Span& rows, std::uint32_t width, std::uint32_t count) {
  constexpr std::string_view program = "frames/weld.cl";
  const std::uint32_t slots = 2 * count;
  const Buffer table = call.allocate(std::uint64_t{slots} * 4);
  Buffer numbers = call.allocate(std::uint64_t{count} * 4);
  const Buffer is_first = call.allocate(std::uint64_t{count} * 4);
  const Buffer distinct = call.allocate(8);
  call.fill(table, slots, miss);
  call.launch({program, "weld_insert"}, count, {rows, width, table, slots});
  call.launch({program, "weld_firsts"}, count, {rows, width, table, slots, numbers, is_first});
  // The hash table is no longer needed, so its buffer is reused for the running totals.
  scan(call, is_first, count, {{&table, 0, 1}, Scalar::uint32, 0, &distinct});
  call.launch({program, "weld_numbers"}, count, {table, numbers});
  return {std::move(numbers), static_cast<std::uint32_t>(call.read<std::uint64_t>(distinct))};
}

}  // namespace kerf::detail
