#include "neighbors/query_batch.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "arrays/views.hpp"
#include "primitives/sort.hpp"
#include "runtime/fail.hpp"
#include "tree/spatial_order.hpp"

namespace kerf::detail {
namespace {

constexpr std::uint64_t most_batched_queries = 1U << 27;

// With no more, a batch's keys can be counted in 31 bits.
constexpr std::uint64_t most_batched_bytes = std::uint64_t{1} << 34;

// Device bytes for each query: its coordinates, its radius, and scratch for sorting it.
constexpr std::uint64_t query_bytes = 40;

// With fewer queries than this, sorting them takes longer than it saves.
constexpr std::uint32_t fewest_sorted_queries = 1U << 14;

void check_radii(Call& call, const View& radii) {
  const Buffer first_bad = call.allocate(4);
  const auto words = static_cast<std::uint32_t>(scalar_size(radii.scalar()) / 4);
  stream(call,
         {.count = radii.size(), .inputs = {{radii, radii.scalar()}}, .largest_batch = 1U << 30},
         [&](const Batch& batch) {
           call.fill(first_bad, 1, miss);
           call.launch({neighbor_pairs_program, "check_radii"}, batch.count,
                       {batch.inputs[0], words, first_bad});
           if (const auto bad = call.read<std::uint32_t>(first_bad); bad != miss) {
             refuse("the radius of query {} is negative or NaN", batch.first + bad);
           }
         });
}

Column part_of(Column column, std::uint64_t first, std::uint64_t count) {
  if (!column.view.empty()) column.view = column.view.slice(first, count);
  return column;
}

}  // namespace

PointQueries::PointQueries(Call& call, std::shared_ptr<const PointTree> tree, const Double3& origin,
                           const Queries& queries, const Radius& radius)
    : tree_(std::move(tree)) {
  if (queries.own) {
    source_ = *queries.own == itself ? QuerySource::by_number : QuerySource::in_z_order;
    size_ = tree_->count;
  } else {
    points_ = {real_items(queries.points, tree_->dimensions, "queries"), Scalar::float32, origin};
    check_context(call, points_.view);
    size_ = points_.view.size();
  }
  if (radius.for_each) {
    radii_ = real_items(*radius.for_each, 1, "radii");
    if (radii_.size() != size_) refuse("there are {} queries, but {} radii", size_, radii_.size());
    check_radii(call, radii_);
  } else if (radius.for_all >= 0) {
    radius_ = static_cast<float>(radius.for_all);
  } else {
    refuse("the radius must be zero or more, not {}", radius.for_all);
  }
}

std::uint32_t PointQueries::candidates() const {
  return source_ == QuerySource::separate ? tree_->finite : std::max(tree_->finite, 1U) - 1;
}

bool PointQueries::all_in_reach() const {
  return source_ != QuerySource::separate && tree_->finite == tree_->count && std::isinf(radius_);
}

std::uint64_t PointQueries::batch_size(const Call& call, std::uint64_t first,
                                       std::uint64_t scratch) const {
  const std::uint64_t room =
      std::min({call.available() / 2, call.device().largest_buffer, most_batched_bytes});
  return std::clamp<std::uint64_t>(room / (query_bytes + scratch), 1,
                                   std::min(size_ - first, most_batched_queries));
}

QueryBatch::QueryBatch(Call& call, PointQueries& all, std::uint64_t first, std::uint64_t count)
    : call_(call),
      all_(all),
      first_(first),
      count_(static_cast<std::uint32_t>(count)),
      points_(call, part_of(all.points_, first, count)),
      radii_(call, part_of({all.radii_}, first, count)) {
  if (all.source_ == QuerySource::separate && count >= fewest_sorted_queries) schedule_separate();
  if (all.source_ == QuerySource::by_number && count != all.size_) {
    schedule_by_number(all.positions_);
  }
}

void QueryBatch::schedule_separate() {
  const Buffer status = new_status(call_);
  const SpatialOrder order(call_, points_.span(), all_.tree_->dimensions, count_, status);
  schedule_ = call_.allocate(std::uint64_t{count_} * 4);
  call_.copy(order.order(), 0, schedule_, 0, std::uint64_t{count_} * 4);
}

void QueryBatch::schedule_by_number(Buffer& positions) {
  const PointTree& tree = all_.tree();
  if (!positions) {
    positions = call_.allocate(std::uint64_t{tree.count} * 4);
    call_.launch({neighbor_pairs_program, "invert_order"}, tree.count, {tree.numbers, positions});
  }
  schedule_ = call_.allocate(std::uint64_t{count_} * 4);
  call_.copy(positions, first_ * 4, schedule_, 0, std::uint64_t{count_} * 4);
  if (count_ < fewest_sorted_queries) return;
  Buffer rows;
  sort_pairs(call_, schedule_, rows, count_, std::bit_width(tree.count));
}

void QueryBatch::launch(std::string_view file, std::string_view name, const Variant& variant,
                        const std::vector<Argument>& more) const {
  const PointTree& tree = all_.tree();
  // `first` is used only when the queries are the set's own points, and then it fits 32 bits.
  std::vector<Argument> arguments = {tree.nodes,   tree.lowest,
                                     tree.points,  tree.numbers,
                                     all_.source_, static_cast<std::uint32_t>(first_),
                                     schedule_,    points_.span(),
                                     all_.radius_, radii_.span()};
  arguments.insert(arguments.end(), more.begin(), more.end());
  call_.launch({file, name, Unit::item, variant, 256, Work::uneven}, count_, arguments);
}

void QueryBatch::count(std::uint32_t most, const Span& counts, const Buffer& longest) const {
  launch(neighbor_lists_program, "count_neighbors", all_.tree().variant(),
         {all_.tree().sizes, most, counts, longest});
}

}  // namespace kerf::detail
