#include "neighbors/neighbor_search.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/access.hpp"

namespace kerf::detail {
namespace {

// The search in registers is compiled for each power of two of slots in this range.
constexpr std::uint32_t fewest_slots = 4;
constexpr std::uint32_t most_slots = 32;

constexpr Switch<std::uint32_t> slots_switch{"SLOTS"};
constexpr Switch<bool> quick_doubles_switch{"DEVICE_QUICK_DOUBLES"};

// As in cl/neighbors/key.h.
constexpr std::uint32_t first_run = 32;
constexpr std::uint64_t key_bytes = 8;

// Enough to fill a device, and few enough that a launch is short.
constexpr std::uint64_t most_collected_pairs = 1U << 26;

// Bytes for each neighbour: two keys and an owner while it is sorted, and its result fields.
constexpr std::uint64_t pair_bytes = 32;

// Bytes for each list: its count, its end offset, and a copy of that offset for the host.
constexpr std::uint64_t list_bytes = 20;

}  // namespace

Fields neighbor_fields(Neighbors& neighbors, const NeighborFields& wanted) {
  return {{&neighbors.point},
          {&neighbors.distance, wanted.distance},
          {&neighbors.squared_distance, wanted.squared_distance}};
}

NeighborSearch::NeighborSearch(Call& call, PointQueries queries, std::uint64_t k,
                               NeighborLists& lists, const NeighborFields& fields,
                               std::optional<std::uint64_t> batch_size)
    : queries_(std::move(queries)),
      k_(static_cast<std::uint32_t>(std::min<std::uint64_t>(k, queries_.candidates()))),
      batch_size_(batch_size),
      writer_(call, lists.offsets, neighbor_fields(lists.neighbors, fields), queries_.size(),
              batch_size ? ListWriter::Keep::last_write : ListWriter::Keep::all) {
  if (queries_.all_in_reach()) writer_.expect(call, queries_.size(), queries_.size() * k_);
}

void NeighborSearch::step(Call& call) {
  if (k_ == 0) {
    write(call, {static_cast<std::uint32_t>(queries_.batch_size(call, next(), 0))}, {}, 0);
  } else if (k_ <= most_slots) {
    step_in_registers(call);
  } else {
    step_in_lists(call);
  }
}

// Each query fills a record of whole cache lines. Writing its few numbers straight to the results,
// which are not in Z-order, would make the memory read and patch a line for each field.
void NeighborSearch::step_in_registers(Call& call) {
  const std::uint32_t slots = std::max(std::bit_ceil(k_), fewest_slots);
  const std::uint64_t batch_bytes = batch_size_ ? std::uint64_t{k_} * 12 : 0;
  std::uint64_t rows =
      queries_.batch_size(call, next(), slots * key_bytes + list_bytes + batch_bytes);
  if (batch_size_) rows = std::clamp<std::uint64_t>(*batch_size_ / k_, 1, rows);
  const ProgressScope scope(call.advance(), queries_.share(next(), rows));

  const Buffer records = call.allocate(rows * slots * key_bytes);
  const Buffer counts = queries_.all_in_reach() ? Buffer() : call.allocate(rows * 4);
  const Variant variant = queries_.tree()
                              .variant()
                              .with(slots_switch, slots)
                              .with(quick_doubles_switch, call.choices().quick_doubles);
  QueryBatch(call, queries_, next(), rows)
      .launch("neighbors/nearest.cl", "find_nearest", variant,
              {queries_.tree().count, k_, records, counts});

  Lists lists{static_cast<std::uint32_t>(rows), rows * k_};
  if (counts) {
    writer_.take_counts(call, counts, rows);
    // If every list has k items, the writing kernel need not search for an item's list.
    const Lists counted = writer_.cut(call, lists.items);
    if (counted.items != lists.items) lists = counted;
  }
  write(call, lists, records, slots);
}

void NeighborSearch::step_in_lists(Call& call) {
  std::optional<QueryBatch> batch;
  std::uint64_t batch_rows = 0;
  if (writer_.needs_counts()) {
    batch_rows = queries_.batch_size(call, next(), list_bytes);
    const ProgressScope counting(call.advance(), queries_.share(next(), batch_rows) / 10);
    batch.emplace(call, queries_, next(), batch_rows);
    const Buffer counts = call.allocate(batch_rows * 4);
    const Buffer longest = call.allocate(4);
    call.fill(longest, 1, 0);
    batch->count(k_, {&counts, 0, 1}, longest);
    writer_.take_counts(call, counts, batch_rows);
    longest_ = call.read<std::uint32_t>(longest);
  }
  const Lists lists = writer_.cut(
      call, std::min({call.available() / 2 / pair_bytes, call.device().largest_buffer / key_bytes,
                      batch_size_.value_or(most_collected_pairs), most_collected_pairs}));
  const ProgressScope scope(call.advance(), queries_.share(next(), lists.rows));
  Buffer keys;
  if (lists.items != 0) {
    if (lists.rows != batch_rows) batch.emplace(call, queries_, next(), lists.rows);
    keys = call.allocate(lists.items * key_bytes);
    batch->launch(neighbor_lists_program, "collect_neighbors", queries_.tree().variant(),
                  lists.arguments({k_, keys}));
    batch.reset();
    sort(call, lists, keys);
  }
  write(call, lists, keys, 0);
}

void NeighborSearch::sort(Call& call, const Lists& lists, Buffer& keys) const {
  const std::uint64_t longest = std::min<std::uint64_t>(longest_, lists.items);
  Buffer other = call.allocate(lists.items * key_bytes);
  const Buffer owners = longest > first_run ? call.allocate(lists.items * 4) : Buffer();
  call.launch({neighbor_pairs_program, "sort_neighbor_runs"}, lists.items,
              lists.arguments({keys, other, owners}));
  std::swap(keys, other);
  for (std::uint32_t width = first_run; width < longest; width *= 2) {
    call.launch({neighbor_pairs_program, "merge_neighbor_runs"}, lists.items,
                lists.arguments({keys, other, owners, width}));
    std::swap(keys, other);
  }
}

void NeighborSearch::write(Call& call, const Lists& lists, const Buffer& keys,
                           std::uint32_t slots) {
  writer_.write(call, lists, [&](const Batch& batch) {
    call.launch({neighbor_pairs_program, "write_neighbors"}, batch.count,
                lists.arguments({keys, slots, k_, static_cast<std::uint32_t>(batch.first),
                                 batch.outputs[0], batch.outputs[1], batch.outputs[2]}));
  });
}

void count_neighbors(Call& call, PointQueries& queries, Array<std::uint32_t>& counts) {
  size_fields(call, {{&counts}}, queries.size());
  for (std::uint64_t first = 0; first < queries.size();) {
    const std::uint64_t rows = queries.batch_size(call, first, 4);
    const ProgressScope scope(call.advance(), queries.share(first, rows));
    const Buffer found = call.allocate(rows * 4);
    QueryBatch(call, queries, first, rows).count(queries.candidates(), {&found, 0, 1}, {});
    copy_items(call, Access::view(found, Scalar::uint32, rows, 1),
               MutableView(counts).slice(first, rows));
    first += rows;
  }
}

}  // namespace kerf::detail
