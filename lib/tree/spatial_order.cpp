#include "tree/spatial_order.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

#include "primitives/scan.hpp"
#include "primitives/sort.hpp"
#include "runtime/arithmetic.hpp"

namespace kerf::detail {
namespace {

// As in cl/tree/spatial_order.cl. More than `long_run` equal Morton codes are a long run.
constexpr std::uint32_t long_run = 64;

constexpr std::uint32_t most_rounds = 8;

}  // namespace

Kernel SpatialOrder::kernel(std::string_view name, Unit unit) const {
  return {"tree/spatial_order.cl", name, unit, variant_};
}

// All groups update the same six words by atomics, so there are only enough to fill a device.
std::uint32_t points_to_bound(std::uint32_t count, std::uint32_t group) {
  return std::clamp(count / group / 4096, group == 1 ? 1024U : 1U, 16384 / group);
}

void SpatialOrder::bound(Call& call, const Members& points, const Buffer& runs,
                         const Buffer& bounds, std::uint32_t bounds_at) const {
  const Kernel bounding = kernel("bound_runs", Unit::tile);
  const std::uint32_t group = call.tile_group(bounding);
  const std::uint32_t items = points_to_bound(points.count, group);
  call.launch(bounding, divide_up(points.count, std::uint64_t{group} * items),
              {points_, points.order, runs, points.count, items, bounds, bounds_at});
}

Buffer SpatialOrder::code(Call& call, const Members& points, const Buffer& runs,
                          const Buffer& bounds, std::uint32_t bounds_at) const {
  Buffer codes = call.allocate(std::uint64_t{points.count} * 4);
  const std::uint32_t stretch = call.choices().serial_tiles ? 32 : 1;
  call.launch(kernel("code_points"), divide_up(points.count, stretch),
              {points_, points.order, runs, bounds, bounds_at, points.count, stretch, codes});
  return codes;
}

bool SpatialOrder::has_long_run(Call& call) const {
  if (count_ <= long_run) return false;
  const bool all = unsettled_.count == 0;
  const std::uint32_t count = all ? count_ : unsettled_.count;
  call.launch(kernel("find_long_runs"), divide_up(count - 1, long_run / 2),
              {points_, all ? order_ : unsettled_.order, all ? keys_ : unsettled_.keys, count,
               all ? rounds_ : 2, status_});
  return call.read<BuildStatus>(status_).has_long_run != 0;
}

SpatialOrder::SpatialOrder(Call& call, const Span& points, std::uint32_t dimensions,
                           std::uint32_t count, const Buffer& status, bool bounded,
                           Unsorted /*tag*/)
    : points_(points),
      variant_(Variant().with(dimensions_switch, dimensions)),
      count_(count),
      status_(status) {
  constexpr std::uint32_t bounds_at = offsetof(BuildStatus, bounds) / 4;
  if (!bounded) bound(call, {count}, {}, status, bounds_at);
  keys_ = code(call, {count}, {}, status, bounds_at);
}

SpatialOrder::SpatialOrder(Call& call, const Span& points, std::uint32_t dimensions,
                           std::uint32_t count, const Buffer& status, bool bounded)
    : SpatialOrder(call, points, dimensions, count, status, bounded, Unsorted{}) {
  sort_pairs(call, keys_, order_, count);
}

// 24 bits give each of a million points 16 cells, and save a pass of the sort.
Buffer SpatialOrder::of_queries(Call& call, const Span& points, std::uint32_t dimensions,
                                std::uint32_t count) {
  const Buffer status = new_status(call);
  SpatialOrder order(call, points, dimensions, count, status, false, Unsorted{});
  sort_pairs(call, order.keys_, order.order_, count, 32, count <= 1U << 20 ? 8 : 0);
  return std::move(order.order_);
}

// The members of long runs, as yet with no keys. `runs` gets a number for the run of each.
SpatialOrder::Members SpatialOrder::list_members(Call& call, Buffer& runs) const {
  const bool all = unsettled_.count == 0;
  const std::uint32_t count = all ? count_ : unsettled_.count;
  const std::uint64_t bytes = std::uint64_t{count} * 4;
  const Buffer before = call.allocate(bytes);
  const Buffer flags = call.allocate(bytes);
  const Buffer totals = call.allocate(bytes);
  call.launch(kernel("find_runs"), count,
              {all ? keys_ : unsettled_.keys, count, all ? rounds_ : 2, before, flags});
  scan(call, flags, count, {{&totals, 0, 1}, Scalar::uint32});
  const auto size = call.read<std::uint32_t>(totals, bytes - 4);
  if (size == 0) return {};
  const auto words = [&] { return call.allocate(std::uint64_t{size} * 4); };
  Members members{size, words(), words()};
  runs = words();
  call.launch(kernel("list_members"), count,
              {before, flags, totals, unsettled_.positions, all ? order_ : unsettled_.order,
               members.positions, members.order, runs});
  return members;
}

bool SpatialOrder::refine(Call& call) {
  Buffer runs;
  Members members =
      rounds_ != most_rounds && has_long_run(call) ? list_members(call, runs) : Members();
  unsettled_ = {};
  const std::uint32_t size = members.count;
  if (size == 0) return false;
  const std::uint64_t bound_words = (size / long_run + 1) * std::uint64_t{6};
  const Buffer bounds = call.allocate(bound_words * 4);
  call.fill(bounds, bound_words, 0);
  bound(call, members, runs, bounds, 0);
  const Buffer codes = code(call, members, runs, bounds, 0);

  // Sort them by their new code and then, stably, by run.
  const std::uint64_t member_bytes = std::uint64_t{size} * 4;
  Buffer words = call.allocate(member_bytes);
  Buffer sorted;
  const auto gather = [&](const Buffer& from) {
    call.launch(kernel("gather_words"), size, {from, sorted, words});
  };
  call.copy(codes, 0, words, 0, member_bytes);
  sort_pairs(call, words, sorted, size);
  gather(runs);
  sort_pairs(call, words, sorted, size, std::bit_width(size / long_run));

  const std::uint64_t bytes = std::uint64_t{count_} * 4;
  Buffer keys = call.allocate(bytes * (rounds_ + 1));
  call.fill(keys, std::uint64_t{count_} * (rounds_ + 1), 0);
  call.copy(keys_, 0, keys, 0, bytes * rounds_);
  keys_ = std::move(keys);
  gather(codes);
  call.launch(kernel("scatter_words"), size,
              {words, members.positions, Span{&keys_, std::uint64_t{count_} * rounds_, 1}});
  // Looking only at them again is worth their memory if they are few.
  if (size <= count_ / 2) {
    members.keys = call.allocate(2 * member_bytes);
    call.copy(runs, 0, members.keys, 0, member_bytes);
    call.copy(words, 0, members.keys, member_bytes, member_bytes);
  }
  gather(members.order);
  call.launch(kernel("scatter_words"), size, {words, members.positions, Span{&order_, 0, 1}});
  members.order = std::move(words);
  if (members.keys) unsettled_ = std::move(members);
  ++rounds_;

  call.fill(status_, offsetof(BuildStatus, has_long_run) / 4 + 1, 0);
  return true;
}

void SpatialOrder::break_ties(Call& call, Buffer words) {
  const std::uint64_t bytes = std::uint64_t{count_} * 4;
  Buffer positions;
  Buffer sorted = call.allocate(bytes);
  const auto gather = [&](const Buffer& from) {
    call.launch(kernel("gather_words"), count_, {from, positions, sorted});
  };
  call.copy(words, 0, sorted, 0, bytes);
  sort_pairs(call, sorted, positions, count_);
  for (std::uint32_t round = rounds_; round-- > 0;) {
    const Buffer of_round = call.allocate(bytes);
    call.copy(keys_, bytes * round, of_round, 0, bytes);
    gather(of_round);
    sort_pairs(call, sorted, positions, count_);
  }

  Buffer keys = call.allocate(bytes * (rounds_ + 1));
  call.copy(keys_, 0, keys, 0, bytes * rounds_);
  gather(words);
  call.launch(kernel("mark_repeats"), count_,
              {sorted, Span{&keys, std::uint64_t{count_} * rounds_, 1}});
  gather(order_);
  order_ = std::move(sorted);
  keys_ = std::move(keys);
  ++rounds_;
}

void SpatialOrder::lead_with(Call& call, const Buffer& codes) {
  const std::uint64_t bytes = std::uint64_t{count_} * 4;
  Buffer positions;
  Buffer words = call.allocate(bytes);
  const auto gather = [&](const Buffer& from, const Buffer& at) {
    call.launch(kernel("gather_words"), count_, {from, at, words});
  };
  gather(codes, order_);
  sort_pairs(call, words, positions, count_);
  Buffer keys = call.allocate(bytes * (rounds_ + 1));
  call.copy(words, 0, keys, 0, bytes);
  const Buffer of_round = call.allocate(bytes);
  for (std::uint32_t round = 0; round < rounds_; ++round) {
    call.copy(keys_, bytes * round, of_round, 0, bytes);
    gather(of_round, positions);
    call.copy(words, 0, keys, bytes * (round + 1), bytes);
  }
  gather(order_, positions);
  order_ = std::move(words);
  keys_ = std::move(keys);
  ++rounds_;
}

}  // namespace kerf::detail
