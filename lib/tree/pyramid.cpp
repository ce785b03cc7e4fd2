#include "tree/pyramid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/arithmetic.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view pyramid_program = "tree/pyramid.cl";

// A CPU is quickest with one work-item to a tile.
Kernel pyramid_kernel(const Call& call, std::string_view name, Unit unit = Unit::item) {
  return {pyramid_program, name, unit, {}, call.choices().serial_tiles ? 1U : 256U};
}

// One launch fits this many levels: each group takes 32 by 32 blocks of the lowest.
constexpr std::uint32_t stage_levels = 6;

}  // namespace

Pyramid::Pyramid(Call& call, std::uint32_t columns, std::uint32_t rows)
    : columns_(columns), rows_(rows), heights_(call.allocate(std::uint64_t{columns} * rows * 4)) {
  if (columns < 2 || rows < 2) return;
  cells_ = {columns - 1, rows - 1};
  top_level_ = std::max<std::uint32_t>(std::bit_width(std::max(columns, rows) - 2), 1);
  std::vector<std::uint32_t> starts(2, 0);
  for (std::uint32_t level = 1; level <= top_level_; ++level) {
    starts.push_back(starts.back() + (((columns - 2) >> level) + 1) * (((rows - 2) >> level) + 1));
  }
  top_block_ = starts.back() - 1;
  ranges_ = call.allocate(std::uint64_t{starts.back()} * 8);
  level_starts_ = call.allocate(starts.size() * 4);
  call.write(level_starts_, 0, starts.data(), starts.size() * 4);
}

std::uint32_t Pyramid::stage_top(std::uint32_t bottom) const {
  return std::min(bottom + stage_levels - 1, top_level_);
}

// A sample is a corner of the cells on both sides of it, so the range starts one cell earlier.
Pyramid::Blocks Pyramid::blocks_over(const GridRegion& region, std::uint32_t level) const {
  const auto block = [&](std::size_t cell, std::size_t axis) {
    return std::min(static_cast<std::uint32_t>(cell), cells_.at(axis) - 1) >> level;
  };
  return {{block(std::max<std::size_t>(region.first_column, 1) - 1, 0),
           block(std::max<std::size_t>(region.first_row, 1) - 1, 1)},
          {block(region.first_column + region.columns - 1, 0),
           block(region.first_row + region.rows - 1, 1)}};
}

void Pyramid::fit_stage(Call& call, std::uint32_t bottom, const Blocks& tiles,
                        const Span& given) const {
  const std::uint32_t across = tiles.last[0] - tiles.first[0] + 1;
  call.launch(pyramid_kernel(call, "fit_pyramid", Unit::tile),
              std::uint64_t{across} * (tiles.last[1] - tiles.first[1] + 1),
              {cells_, level_starts_, given, heights_, ranges_, bottom, stage_top(bottom),
               tiles.first, across});
}

void Pyramid::fit_from(Call& call, std::uint32_t bottom, const GridRegion& region) const {
  for (; bottom <= top_level_; bottom += stage_levels) {
    fit_stage(call, bottom, blocks_over(region, stage_top(bottom)));
  }
}

void Pyramid::store(Call& call, const GridRegion& region, const Column& heights) {
  if (heights.view.empty()) return;
  check_context(call, heights.view);
  repair(call);
  stale_ = true;
  height_range_.reset();
  const auto narrow = [](std::uint64_t number) { return static_cast<std::uint32_t>(number); };
  const std::array corner = {narrow(region.first_column), narrow(region.first_row)};
  const std::uint64_t width = heights.view.width();
  const std::uint32_t level = stage_top(1);
  Blocks waiting = top_level_ != 0 ? blocks_over(region, level) : Blocks{};

  stream(call, {.count = heights.view.size(), .inputs = {heights}}, [&](const Batch& batch) {
    if (top_level_ != 0 && !call.choices().serial_tiles && batch.inputs[0].step == width &&
        batch.count * width == std::uint64_t{columns_} * rows_) {
      return fit_stage(call, 1, waiting, batch.inputs[0]);
    }
    const std::uint32_t stretch = call.choices().serial_tiles ? 4096 : 1;
    call.launch(pyramid_kernel(call, "store_heights"), divide_up(batch.count * width, stretch),
                {batch.inputs[0], narrow(batch.count * width), stretch, narrow(width),
                 narrow(batch.first * width), corner, narrow(region.columns), columns_, heights_});
    if (top_level_ == 0) return;
    // The lowest stage is fitted as its rows arrive, while later ones are still on their way.
    const std::uint64_t rows = (batch.first + batch.count) * width / region.columns;
    const std::uint32_t end =
        rows == region.rows
            ? waiting.last[1] + 1
            : narrow(std::max<std::uint64_t>(region.first_row + rows, 1) - 1) >> level;
    if (end <= waiting.first[1]) return;
    fit_stage(call, 1, {waiting.first, {waiting.last[0], end - 1}});
    waiting.first[1] = end;
  });
  fit_from(call, 1 + stage_levels, region);
  call.finish();
  stale_ = false;
}

void Pyramid::repair(Call& call) {
  if (!stale_) return;
  fit_from(call, 1, {0, 0, columns_, rows_});
  call.finish();
  stale_ = false;
}

std::array<float, 2> Pyramid::height_range(Call& call) {
  if (top_level_ == 0) return {NAN, NAN};
  if (!height_range_) height_range_ = call.read<std::array<float, 2>>(ranges_, 8 * top_block_);
  return *height_range_;
}

std::uint32_t Pyramid::count_holes(Call& call) const {
  constexpr std::uint32_t stretch = 64;
  const std::uint32_t count = columns_ * rows_;
  const Buffer holes = call.allocate(4);
  call.fill(holes, 1, 0);
  call.launch(pyramid_kernel(call, "count_holes"), divide_up(count, stretch),
              {heights_, count, stretch, holes});
  return call.read<std::uint32_t>(holes);
}

}  // namespace kerf::detail
