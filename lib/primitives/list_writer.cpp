#include "primitives/list_writer.hpp"

#include <algorithm>
#include <utility>

#include "primitives/scan.hpp"

namespace kerf::detail {

std::vector<Argument> Lists::arguments(std::initializer_list<Argument> more) const {
  std::vector<Argument> all{ends, base, rows};
  all.insert(all.end(), more);
  return all;
}

ListWriter::ListWriter(Call& call, Array<std::uint64_t>& offsets, Fields fields, std::uint64_t rows,
                       Keep keep)
    : offsets_(offsets), fields_(std::move(fields)), rows_(rows), keep_(keep) {
  size_fields(call, {{&offsets}}, keep == Keep::last_write ? 0 : rows + 1);
  size_fields(call, fields_, 0);
  if (offsets.empty()) return;
  // On the device, the first offset is written with the first lists, if there are any.
  if (offsets.memory() != Memory::device) {
    offsets[0] = 0;
  } else if (rows == 0) {
    call.fill(*Access::buffer(offsets), 2, 0);
  }
}

void ListWriter::take_counts(Call& call, const Buffer& counts, std::uint64_t rows) {
  counted_ = {.first = next_};
  counted_.ends = call.allocate(rows * 8);
  const Buffer sum = call.allocate(8);
  scan(call, counts, rows, {.totals = {&counted_.ends, 0, 1}, .sum = &sum});
  counted_.items = call.read<std::uint64_t>(sum);
  counted_.rows = rows;
  expect(call, rows, counted_.items);
}

// Reserves room by extrapolating from the rows so far. If the estimate is wrong, it wastes about as
// much as doubling would.
void ListWriter::expect(Call& call, std::uint64_t rows, std::uint64_t items) {
  if (keep_ == Keep::last_write || rows == 0) return;
  const double growth = static_cast<double>(rows_) / static_cast<double>(next_ + rows);
  const auto foreseen =
      static_cast<std::uint64_t>(static_cast<double>(items_ + items) * std::min(growth, 2.0));
  std::uint64_t reserve = foreseen;
  if (keep_ == Keep::all_with_spare || growth > 1) reserve += foreseen / 16;
  if (keep_ == Keep::all_with_spare) {
    reserve += std::min<std::uint64_t>(std::max(foreseen, rows_), 1U << 16);
  }
  size_fields(call, fields_, items, items_, reserve);
}

Lists ListWriter::cut(Call& call, std::uint64_t most_items) {
  const std::uint64_t row = next_ - counted_.first;
  const Span on_device{&counted_.ends, row, 1};
  if (row == 0 && counted_.items <= most_items) {
    return {static_cast<std::uint32_t>(counted_.rows), counted_.items, on_device};
  }
  std::vector<std::uint64_t>& ends = counted_.host_ends;
  if (ends.empty()) {
    ends.resize(counted_.rows);
    call.read(counted_.ends, 0, ends.data(), ends.size() * 8);
  }
  const std::uint64_t base = row == 0 ? 0 : ends[row - 1];
  const auto first = ends.begin() + static_cast<std::ptrdiff_t>(row);
  const auto end = std::upper_bound(first + 1, ends.end(), base + most_items);
  return {static_cast<std::uint32_t>(end - first), *(end - 1) - base, on_device, base};
}

void ListWriter::write(Call& call, const Lists& lists, const Fill& fill) {
  const std::uint64_t count = std::uint64_t{lists.rows} + 1;
  const bool replacing = keep_ == Keep::last_write;
  if (replacing) {
    items_ = 0;
    size_fields(call, {{&offsets_}}, count);
    // Reserve some slack, so that writes of slightly different sizes do not each reallocate.
    size_fields(call, fields_, lists.items, 0, lists.items + lists.items / 16);
  }
  const View offsets = View(offsets_).slice(replacing ? 0 : next_, count);
  const auto each = static_cast<std::uint32_t>(lists.items / lists.rows);
  stream(call, {.count = count, .outputs = {{offsets, Scalar::uint64}}}, [&](const Batch& batch) {
    call.launch(
        {"primitives/lists.cl", "write_list_offsets"}, batch.count,
        lists.arguments({each, static_cast<std::uint32_t>(batch.first), items_, batch.outputs[0]}));
  });
  fill_items(call, lists.items, fill);
  accept(call, lists.rows, lists.items);
}

void ListWriter::restart_at(std::uint64_t first) {
  next_ = first;
  counted_ = {.first = first};
}

std::uint64_t ListWriter::room() const {
  std::uint64_t room = SIZE_MAX;
  for (const Field& field : fields_) {
    if (field.array != nullptr && field.wanted)
      room = std::min<std::uint64_t>(room, Access::capacity(*field.array));
  }
  return room - items_;
}

void ListWriter::fill_items(Call& call, std::uint64_t count, const Fill& fill) {
  StreamPlan plan{.count = count, .outputs = size_fields(call, fields_, count, items_)};
  // Repeated calls, as in a frame loop, then reuse buffers of one size whatever their counts.
  if (keep_ == Keep::all_with_spare && next_ == 0) plan.reserve = room();
  stream(call, plan, fill);
}

void ListWriter::accept(Call& call, std::uint64_t rows, std::uint64_t count) {
  next_ += rows;
  items_ += count;
  size_fields(call, fields_, 0, items_);
  if (next_ >= counted_.first + counted_.rows) counted_ = {.first = next_};
}

}  // namespace kerf::detail
