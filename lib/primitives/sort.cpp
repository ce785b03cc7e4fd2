#include "primitives/sort.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "runtime/arithmetic.hpp"

namespace kerf::detail {
namespace {

constexpr std::uint32_t digit_bits = 8;
constexpr std::uint32_t digits = 1U << digit_bits;

// Up to this many tiles, each adds up the others' tallies itself, which saves a launch.
constexpr std::uint32_t few_tiles = 40;

// Enough to share among the cores of a CPU.
constexpr std::uint32_t serial_tiles = 64;

constexpr Switch<std::uint32_t> sort_items{"SORT_ITEMS"};

struct SortPass {
  const Buffer& keys;
  const Buffer& values;
  const Buffer& keys_out;
  const Buffer& values_out;
  std::uint32_t count;
  std::uint32_t shift;
};

void serial_pass(Call& call, const SortPass& pass) {
  const auto kernel = [](std::string_view name) {
    // The work is marked uneven because the size of a tile grows with the count.
    return Kernel{"primitives/serial_sort.cl", name, Unit::tile, {}, 1, Work::uneven};
  };
  const auto tile_keys =
      static_cast<std::uint32_t>(round_up(divide_up(pass.count, serial_tiles), 16384));
  const auto tiles = static_cast<std::uint32_t>(divide_up(pass.count, tile_keys));
  const Buffer tallies = call.allocate(std::uint64_t{tiles} * digits * 4);
  const ProgressScope scope(call.advance(), 0.05);
  call.launch(kernel("serial_sort_count"), tiles,
              {pass.keys, pass.count, pass.shift, tile_keys, tallies});
  call.launch(kernel("serial_sort_scatter"), tiles,
              {pass.keys, pass.values, pass.count, pass.shift, tile_keys, tallies, tiles,
               pass.keys_out, pass.values_out});
}

void group_pass(Call& call, const SortPass& pass) {
  // As many as fit in local memory, so that a tile writes many keys of each digit together.
  constexpr std::uint32_t items = 24;
  const auto kernel = [](std::string_view name) {
    return Kernel{"primitives/sort.cl", name, Unit::tile, Variant().with(sort_items, items)};
  };
  const std::uint64_t tile_keys = std::uint64_t{call.tile_group(kernel("sort_scatter"))} * items;
  const auto tiles = static_cast<std::uint32_t>(divide_up(pass.count, tile_keys));
  const std::uint32_t scanned = tiles > few_tiles ? 1 : 0;
  const Buffer tallies = call.allocate((std::uint64_t{tiles} + 1) * digits * 4);
  call.launch(kernel("sort_count"), tiles,
              {pass.keys, pass.count, pass.shift, tiles, scanned, tallies});
  if (scanned != 0) call.launch(kernel("sort_scan"), digits, {tallies, tiles});
  call.launch(kernel("sort_scatter"), tiles,
              {pass.keys, pass.values, pass.count, pass.shift, tallies, tiles, scanned,
               pass.keys_out, pass.values_out});
}

// Merging takes fewer launches than the radix sort and more work, so it suits only as many keys as
// leave the device nearly idle. `few_rays` is the measure of that.
bool has_few_keys(const Call& call, std::uint32_t count) {
  return !call.choices().serial_tiles &&
         count / 16 < std::min<std::uint64_t>(call.choices().few_rays, 1U << 14);
}

void merge_sort(Call& call, Buffer& keys, Buffer& values, std::uint32_t count, std::uint32_t mask) {
  constexpr std::uint32_t first_run_length = 1024;  // As in cl/primitives/merge_sort.cl.
  constexpr std::uint32_t ways = 32;
  const auto kernel = [](std::string_view name) {
    return Kernel{"primitives/merge_sort.cl", name, Unit::tile};
  };
  Buffer other_keys = call.allocate(std::uint64_t{count} * 4);
  Buffer other_values = call.allocate(std::uint64_t{count} * 4);
  call.launch(kernel("sort_runs"), divide_up(count, first_run_length),
              {keys, values, count, mask, other_keys, other_values});
  for (std::uint32_t length = first_run_length;; length *= ways) {
    std::swap(keys, other_keys);
    std::swap(values, other_values);
    if (length >= count) return;
    if (!other_values) other_values = call.allocate(std::uint64_t{count} * 4);
    const Kernel merging = kernel("merge_runs");
    call.launch(merging, divide_up(count, call.tile_group(merging) / 4),
                {keys, values, count, mask, length, length * ways, other_keys, other_values});
  }
}

}  // namespace

void sort_pairs(Call& call, Buffer& keys, Buffer& values, std::uint32_t count, std::uint32_t bits,
                std::uint32_t ignored) {
  if (has_few_keys(call, count)) return merge_sort(call, keys, values, count, ~0U << ignored);
  Buffer other_keys = call.allocate(std::uint64_t{count} * 4);
  Buffer other_values;
  for (std::uint32_t shift = ignored; shift < std::max(bits, 1U); shift += digit_bits) {
    if (!other_values) other_values = call.allocate(std::uint64_t{count} * 4);
    const SortPass pass{keys, values, other_keys, other_values, count, shift};
    if (call.choices().serial_tiles) {
      serial_pass(call, pass);
    } else {
      group_pass(call, pass);
    }
    std::swap(keys, other_keys);
    std::swap(values, other_values);
  }
}

}  // namespace kerf::detail
