#include "neighbors/neighbor_search.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "primitives/scan.hpp"
#include "runtime/access.hpp"

namespace kerf::detail {
namespace {

// Each power of two between these is a program of its own.
constexpr std::uint32_t fewest_slots = 4;
constexpr std::uint32_t most_slots = 32;

// As in cl/neighbors/key.h.
constexpr std::uint32_t first_run = 32;
constexpr std::uint64_t key_bytes = 8;

// Enough to fill a device, and few enough that a launch is short.
constexpr std::uint64_t most_collected_pairs = 1U << 26;

// Two keys and an owner while it is sorted, and its fields in a batch's lists.
constexpr std::uint64_t pair_bytes = 32;

// A list's count and end, and the end once more on its way to the host.
constexpr std::uint64_t list_bytes = 20;

}  // namespace

NeighborSearch::NeighborSearch(Call& call, PointQueries queries, std::uint64_t k,
                               NeighborLists& lists, const NeighborFields& fields,
                               std::optional<std::uint64_t> batch_size)
    : queries_(std::move(queries)),
      k_(static_cast<std::uint32_t>(std::min<std::uint64_t>(k, queries_.candidates()))),
      lists_(lists),
      fields_(fields),
      batch_size_(batch_size) {
  Access::resize(call, lists_.offsets, 0);
  resize(call, 0, 0);
  if (batch_size_) return;
  Access::resize(call, lists_.offsets, queries_.size() + 1);
  if (queries_.all_in_reach()) expect(call, queries_.size(), queries_.size() * k_);
  if (done()) write(call, {}, {}, 0);
}

void NeighborSearch::step(Call& call) {
  if (k_ == 0) {
    write(call, {static_cast<std::uint32_t>(queries_.batch_size(call, next_, 0))}, {}, 0);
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
      queries_.batch_size(call, next_, slots * key_bytes + list_bytes + batch_bytes);
  if (batch_size_) rows = std::clamp<std::uint64_t>(*batch_size_ / k_, 1, rows);
  const ProgressScope scope(call.advance(), queries_.share(next_, rows));

  const Buffer records = call.allocate(rows * slots * key_bytes);
  const Buffer counts = queries_.all_in_reach() ? Buffer() : call.allocate(rows * 4);
  QueryBatch(call, queries_, next_, rows)
      .launch("neighbors/nearest.cl", "find_nearest", {queries_.tree().count, k_, records, counts},
              " -DSLOTS=" + std::to_string(slots) +
                  (call.choices().quick_doubles ? " -DDEVICE_QUICK_DOUBLES" : ""));

  Piece piece{static_cast<std::uint32_t>(rows), rows * k_};
  Buffer ends;
  if (counts) {
    ends = call.allocate(rows * 8);
    const Buffer sum = call.allocate(8);
    scan(call, counts, rows, {.totals = {&ends, 0, 1}, .sum = &sum});
    piece.pairs = call.read<std::uint64_t>(sum);
    if (piece.pairs != rows * k_) piece.ends = {&ends, 0, 1};
  }
  expect(call, rows, piece.pairs);
  write(call, piece, records, slots);
}

void NeighborSearch::step_in_lists(Call& call) {
  std::optional<QueryBatch> batch;
  if (next_ == counted_.first + counted_.rows) {
    counted_ = {};
    const std::uint64_t rows = queries_.batch_size(call, next_, list_bytes);
    const ProgressScope counting(call.advance(), queries_.share(next_, rows) / 10);
    count(call, batch.emplace(call, queries_, next_, rows), rows);
    expect(call, rows, counted_.pairs);
  }
  const Piece piece = cut(call);
  const ProgressScope scope(call.advance(), queries_.share(next_, piece.rows));
  Buffer keys;
  if (piece.pairs != 0) {
    if (piece.rows != counted_.rows) batch.emplace(call, queries_, next_, piece.rows);
    keys = call.allocate(piece.pairs * key_bytes);
    batch->launch(neighbor_lists_program, "collect_neighbors", {k_, piece.ends, piece.base, keys});
    batch.reset();
    sort(call, piece, keys);
  }
  write(call, piece, keys, 0);
}

void NeighborSearch::count(Call& call, const QueryBatch& batch, std::uint64_t rows) {
  const Buffer counts = call.allocate(rows * 4);
  const Buffer longest = call.allocate(4);
  const Buffer sum = call.allocate(8);
  counted_.ends = call.allocate(rows * 8);
  call.fill(longest, 1, 0);
  batch.count(k_, {&counts, 0, 1}, longest);
  scan(call, counts, rows, {.totals = {&counted_.ends, 0, 1}, .sum = &sum});
  counted_.first = next_;
  counted_.rows = rows;
  counted_.pairs = call.read<std::uint64_t>(sum);
  counted_.longest = call.read<std::uint32_t>(longest);
}

// As many of the counted lists as there is room for, and at least one.
NeighborSearch::Piece NeighborSearch::cut(Call& call) {
  const std::uint64_t most =
      std::min({call.available() / 2 / pair_bytes, call.device().largest_buffer / key_bytes,
                batch_size_.value_or(most_collected_pairs), most_collected_pairs});
  const std::uint64_t row = next_ - counted_.first;
  const Span on_device{&counted_.ends, row, 1};
  if (row == 0 && counted_.pairs <= most) {
    return {static_cast<std::uint32_t>(counted_.rows), counted_.pairs, on_device};
  }
  std::vector<std::uint64_t>& ends = counted_.host_ends;
  if (ends.empty()) {
    ends.resize(counted_.rows);
    call.read(counted_.ends, 0, ends.data(), ends.size() * 8);
  }
  const std::uint64_t base = row == 0 ? 0 : ends[row - 1];
  const auto first = ends.begin() + static_cast<std::ptrdiff_t>(row);
  const auto end = std::upper_bound(first + 1, ends.end(), base + most);
  return {static_cast<std::uint32_t>(end - first), *(end - 1) - base, on_device, base};
}

void NeighborSearch::sort(Call& call, const Piece& piece, Buffer& keys) const {
  const std::uint64_t longest = std::min<std::uint64_t>(counted_.longest, piece.pairs);
  Buffer other = call.allocate(piece.pairs * key_bytes);
  const Buffer owners = longest > first_run ? call.allocate(piece.pairs * 4) : Buffer();
  call.launch({neighbor_pairs_program, "sort_neighbor_runs"}, piece.pairs,
              {piece.ends, piece.base, piece.rows, keys, other, owners});
  std::swap(keys, other);
  for (std::uint32_t width = first_run; width < longest; width *= 2) {
    call.launch({neighbor_pairs_program, "merge_neighbor_runs"}, piece.pairs,
                {piece.ends, piece.base, piece.rows, keys, other, owners, width});
    std::swap(keys, other);
  }
}

// Makes the fields hold `pairs` after those of earlier steps, and returns that part of each.
std::vector<Column> NeighborSearch::resize(Call& call, std::uint64_t pairs,
                                           std::uint64_t reserve) const {
  const auto column = [&](UntypedArray& array, bool wanted) {
    Access::resize(call, array, wanted ? pairs_ : 0);
    if (!wanted) return Column{};
    Access::resize(call, array, pairs_ + pairs, reserve);
    const View view = std::as_const(array);
    return Column{view.slice(pairs_, pairs), view.scalar()};
  };
  Neighbors& neighbors = lists_.neighbors;
  return {column(neighbors.point, true), column(neighbors.distance, fields_.distance),
          column(neighbors.squared_distance, fields_.squared_distance)};
}

// Makes room in lists that keep the whole answer for the `pairs` of the next `rows` queries. If
// they must grow while more queries are to come, they at most double.
void NeighborSearch::expect(Call& call, std::uint64_t rows, std::uint64_t pairs) const {
  if (batch_size_ || rows == 0) return;
  const double growth = static_cast<double>(queries_.size()) / static_cast<double>(next_ + rows);
  const double share = growth == 1 ? 1 : std::min(1.05 * growth, 2.0);
  resize(call, pairs, static_cast<std::uint64_t>(static_cast<double>(pairs_ + pairs) * share));
}

void NeighborSearch::write(Call& call, const Piece& piece, const Buffer& keys,
                           std::uint32_t slots) {
  const std::uint64_t starts = std::uint64_t{piece.rows} + 1;
  if (batch_size_) {
    pairs_ = 0;
    Access::resize(call, lists_.offsets, 0);
    Access::resize(call, lists_.offsets, starts);
  }
  const View offsets = View(lists_.offsets).slice(batch_size_ ? 0 : next_, starts);
  stream(call, {.count = starts, .outputs = {{offsets, Scalar::uint64}}}, [&](const Batch& batch) {
    call.launch({neighbor_pairs_program, "write_neighbor_offsets"}, batch.count,
                {piece.ends, piece.base, piece.rows, k_, static_cast<std::uint32_t>(batch.first),
                 pairs_, batch.outputs[0]});
  });
  // Batches differ a little in size, and should not each make the fields grow.
  const std::uint64_t reserve = batch_size_ ? piece.pairs + piece.pairs / 16 : 0;
  stream(call, {.count = piece.pairs, .outputs = resize(call, piece.pairs, reserve)},
         [&](const Batch& batch) {
           call.launch({neighbor_pairs_program, "write_neighbors"}, batch.count,
                       {piece.ends, piece.base, piece.rows, keys, slots, k_,
                        static_cast<std::uint32_t>(batch.first), batch.outputs[0], batch.outputs[1],
                        batch.outputs[2]});
         });
  next_ += piece.rows;
  pairs_ += piece.pairs;
}

void count_neighbors(Call& call, PointQueries& queries, Array<std::uint32_t>& counts) {
  Access::resize(call, counts, 0);
  Access::resize(call, counts, queries.size());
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
