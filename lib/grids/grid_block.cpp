#include "grids/grid_block.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "arrays/views.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

// Each block's launches end by waiting for their slowest query, so light blocks are made larger.
constexpr std::uint64_t fewest_in_a_block = 1U << 24;
constexpr std::uint64_t block_scratch = 1U << 29;

double coordinate_at(const SampleGrid& grid, std::size_t axis, std::uint64_t index, double shift) {
  return grid.origin[axis] +
         grid.spacing[axis] * (static_cast<double>(grid.first[axis] + index) + shift);
}

// The largest block that starts at sample number `at`, has no more than `count` samples, and has
// no side above `longest`.
SampleGrid block_from(const SampleGrid& grid, std::uint64_t at, std::uint64_t count,
                      std::uint64_t longest) {
  SampleGrid block{grid.origin, grid.spacing, {1, 1, 1}, grid.first};
  bool may_grow = true;
  for (std::size_t axis = 3; axis-- > 0;) {
    const std::uint64_t side = grid.shape[axis];
    block.first[axis] += at % side;
    if (may_grow) block.shape[axis] = std::min({side - at % side, count, longest});
    may_grow = may_grow && block.shape[axis] == side;
    at /= side;
    count /= side;
  }
  return block;
}

}  // namespace

std::array<std::uint32_t, 4> GridBlock::shape(std::uint32_t length) const {
  return {static_cast<std::uint32_t>(grid.shape[0]), static_cast<std::uint32_t>(grid.shape[1]),
          static_cast<std::uint32_t>(grid.shape[2]), length};
}

std::uint64_t GridBlock::runs(std::uint32_t length) const {
  return grid.shape[0] * grid.shape[1] * divide_up(grid.shape[2], length);
}

std::uint32_t GridBlock::cell_run_length() const {
  const std::uint64_t enough = std::min<std::uint64_t>(256 * call.cores(), call.available() / 256);
  std::uint32_t length = longest_grid_run;
  while (length > 1 && runs(length) < enough) length /= 2;
  return length;
}

Buffer GridBlock::table(double shift) const {
  std::vector<Double3> points(std::ranges::max(grid.shape) + 1);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::uint64_t index = 0; index <= grid.shape[axis]; ++index) {
      points[index][axis] = coordinate_at(grid, axis, index, shift);
    }
  }
  Buffer table = call.allocate(points.size() * 3 * scalar_size(coordinates.on_device));
  upload(call, {points, coordinates.on_device, coordinates.origin}, table);
  return table;
}

PlacedSamples GridBlock::place() const {
  const auto words = static_cast<std::uint32_t>(scalar_size(coordinates.on_device) / 4);
  PlacedSamples placed{call.allocate(count() * 12 * words), call.allocate(count() * 4)};
  call.launch({"grids/samples.cl", "place_samples"}, count(),
              {shape(brick_side), samples(), words, placed.points, placed.schedule});
  return placed;
}

View GridBlock::points(const PlacedSamples& placed) const {
  return Access::view(placed.points, coordinates.on_device, count(), 3);
}

void GridBlock::unpack_runs(std::uint32_t length, const Buffer& bits, const Span& flags) const {
  call.launch({"grids/samples.cl", "unpack_runs"}, count(), {shape(length), bits, flags});
}

void GridBlock::keep_distances(const Buffer& found, const Span& inside, bool resumes, Scalar type,
                               const Span& to) const {
  const bool doubles = type == Scalar::float64;
  call.launch({"grids/samples.cl", "keep_distances"}, count(),
              {found, inside, resumes ? 1U : 0U, doubles ? Span() : to, doubles ? to : Span()});
}

std::uint64_t check_grid(const SampleGrid& grid, const Column& coordinates, Scalar range) {
  constexpr std::uint64_t most_indices = std::uint64_t{1} << 52;  // Halves are exact below this.
  const double largest = range == Scalar::float64 ? 0x1p1020 : 0x1p124;
  double count = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const char name = "xyz"[axis];
    if (!std::isfinite(grid.origin[axis])) {
      refuse("the grid's origin must be finite, but its {} is {}", name, grid.origin[axis]);
    }
    if (!std::isfinite(grid.spacing[axis]) || grid.spacing[axis] < 0) {
      refuse("the grid's spacing along {} must be finite and zero or more, not {}", name,
             grid.spacing[axis]);
    }
    if (grid.first[axis] > most_indices || grid.shape[axis] > most_indices - grid.first[axis]) {
      refuse("the grid's indices along {} must be below 2^52, but it has {} from {} on", name,
             grid.shape[axis], grid.first[axis]);
    }
    for (const std::uint64_t index : {std::uint64_t{0}, grid.shape[axis]}) {
      const double border = coordinate_at(grid, axis, index, -0.5);
      if (std::abs(border - coordinates.origin[axis]) > largest) {
        refuse("the grid reaches {} along {}, which is too far for the device's numbers", border,
               name);
      }
    }
    count *= static_cast<double>(grid.shape[axis]);
  }
  if (count > 0x1p40) {
    refuse("a grid of {} by {} by {} has more than 2^40 samples: take it in blocks", grid.shape[0],
           grid.shape[1], grid.shape[2]);
  }
  return static_cast<std::uint64_t>(count);
}

std::uint64_t bytes_for_runs(const SampleGrid& grid, std::uint64_t run_bytes) {
  const std::uint64_t row = std::max<std::uint64_t>(grid.shape[2], 1);
  return divide_up(divide_up(row, longest_grid_run) * run_bytes, row);
}

void for_each_block(Call& call, const SampleGrid& grid, const Column& coordinates,
                    const Column& values, std::uint64_t scratch,
                    const std::function<void(const GridBlock&, const Span&)>& work) {
  if (values.view.empty()) return;
  const std::uint64_t most_in_a_block = std::max(block_scratch / (scratch + 4), fewest_in_a_block);
  // A batch of whole slices is one block, and one of whole rows is few. So those are the stream's
  // items, if several fit.
  const std::uint64_t room = std::min(call.available(), call.device().largest_buffer);
  const std::uint64_t widest =
      std::min(room / 4 / (scratch + 6 * item_size(values.view)), most_in_a_block / 4);
  const std::uint64_t row = grid.shape[2];
  const std::uint64_t slice = grid.shape[1] * row;
  const std::uint64_t width = slice <= widest ? slice : row <= widest ? row : 1;
  // This keeps a block's table small.
  const std::uint64_t longest = std::clamp<std::uint64_t>(room / 1024, 16, 1U << 20);
  stream(call,
         {.count = values.view.size() / width,
          .outputs = {{Access::regroup(values.view, width), values.on_device}},
          .scratch = scratch * width,
          .largest_batch = most_in_a_block / width},
         [&](const Batch& batch) {
           const Span& to = batch.outputs[0];
           const std::uint64_t count = batch.count * width;
           for (std::uint64_t done = 0; done < count;) {
             const GridBlock block{
                 call, block_from(grid, batch.first * width + done, count - done, longest),
                 coordinates};
             const ProgressScope scope(call.advance(), static_cast<double>(block.count()) /
                                                           static_cast<double>(count - done));
             work(block, {to.buffer, to.at + done, 1});
             done += block.count();
           }
         });
}

}  // namespace kerf::detail
