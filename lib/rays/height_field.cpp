#include "kerf/height_field.hpp"

#include <algorithm>
#include <cmath>

#include "arrays/async.hpp"
#include "arrays/local_origin.hpp"
#include "arrays/views.hpp"
#include "mesh/surface_state.hpp"
#include "rays/cast.hpp"
#include "runtime/access.hpp"
#include "runtime/fail.hpp"
#include "runtime/retry.hpp"
#include "tree/pyramid.hpp"

namespace kerf {
namespace detail {
namespace {

// With this limit, triangle numbers leave the top bit free, and a block's column fits below the
// marker bit of a Link in cl/rays/height_surface.h.
constexpr std::size_t most_samples = std::size_t{1} << 30;

const Grid& checked_grid(const Grid& grid) {
  if (std::max(grid.columns, grid.rows) > most_samples || grid.columns * grid.rows > most_samples) {
    refuse("a height field can have {} samples at most, not {} by {}", most_samples, grid.columns,
           grid.rows);
  }
  for (std::size_t k = 0; k < 2; ++k) {
    if (!std::isfinite(grid.spacing[k]) || grid.spacing[k] == 0) {
      refuse("the grid's spacing must be finite and not zero, but is {}", grid.spacing[k]);
    }
    if (!std::isfinite(grid.origin[k])) refuse("the grid's origin must be finite");
  }
  return grid;
}

// One item to a sample where the heights allow it, and otherwise one to a row.
View checked_heights(const View& heights, const GridRegion& region) {
  const bool fits = heights.width() == 1 || heights.width() == region.columns || heights.empty();
  if (!fits || heights.size() * heights.width() != region.columns * region.rows) {
    refuse("{} rows of {} heights are needed, but {} items of {} were given", region.rows,
           region.columns, heights.size(), heights.width());
  }
  const View reals = real_items(heights, heights.width(), "heights");
  return is_packed(reals) ? Access::regroup(reals, 1) : reals;
}

struct HeightState final : SurfaceState {
  HeightState(const Context& context, const View& heights, const Grid& layout,
              const HeightFieldOptions& options)
      : SurfaceState(Access::runtime(context)), grid(checked_grid(layout)) {
    const View samples = checked_heights(heights, whole());
    run_call(*runtime, "build_height_field", [&](Call& call) {
      pyramid = {};
      // A sample takes 4 bytes, plus 8/3 in the pyramid. A row or column takes its coordinate and
      // the pyramid's partial blocks at the border.
      const std::uint64_t count = grid.columns * grid.rows;
      const std::uint64_t lines = grid.columns + grid.rows;
      require_memory(call,
                     fmt::format("a height field of {} by {} samples", grid.columns, grid.rows),
                     7 * count + 7 * lines, 4 * std::max(count, lines));
      const LocalOrigin chosen = options.local_origin ? local_origin(call, options.local_origin, {})
                                                      : choose_origin(call, samples);
      origin = chosen.point;
      store_places(call);
      pyramid = Pyramid(call, static_cast<std::uint32_t>(grid.columns),
                        static_cast<std::uint32_t>(grid.rows));
      pyramid.store(call, whole(), column(samples, whole()));
      set_facts({std::size_t{2} * pyramid.cells()[0] * pyramid.cells()[1], count, origin,
                 chosen.most_reach});
    });
  }

  [[nodiscard]] GridRegion whole() const { return {0, 0, grid.columns, grid.rows}; }

  [[nodiscard]] double place(std::size_t axis, std::size_t i) const {
    return grid.origin.at(axis) + static_cast<double>(i) * grid.spacing.at(axis);
  }

  [[nodiscard]] LocalOrigin choose_origin(Call& call, const View& samples) const {
    if (samples.empty()) return {};
    Bounds bounds;
    for (std::size_t k = 0; k < 2; ++k) {
      const double last = place(k, (k == 0 ? grid.columns : grid.rows) - 1);
      bounds.low[k] = std::min(grid.origin[k], last);
      bounds.high[k] = std::max(grid.origin[k], last);
    }
    // Heights that are floats are used as they are.
    const bool doubles = samples.scalar() == Scalar::float64;
    const OnHost on_host(call, doubles ? samples : View());
    const View& heights = on_host.view();
    std::vector<Double3> sample;
    if (doubles) {
      const Bounds range = bounds_of_doubles(call, heights, 1);
      bounds.low[2] = range.low[0];
      bounds.high[2] = range.high[0];
      for (const std::size_t i : sample_numbers(grid.columns * grid.rows)) {
        const double z =
            point_at(column_of(heights, i % heights.width(), 1), i / heights.width())[0];
        if (std::isfinite(z))
          sample.push_back({place(0, i % grid.columns), place(1, i / grid.columns), z});
      }
    }
    return origin_for(bounds, sample);
  }

  void store_places(Call& call) {
    std::vector<float> numbers;
    bool merged = false;
    places_reach = 0;
    for (std::size_t k = 0; k < 2; ++k) {
      for (std::size_t i = 0; i < (k == 0 ? grid.columns : grid.rows); ++i) {
        numbers.push_back(static_cast<float>(place(k, i) - origin[k]));
        if (!std::isfinite(numbers.back())) refuse("the grid reaches beyond the range of a float");
        merged = merged || (i != 0 && numbers.back() == numbers[numbers.size() - 2]);
        places_reach = std::max(places_reach, std::abs(numbers.back()));
      }
    }
    if (merged) {
      call.log(LogLevel::warning,
               fmt::format(
                   "rounding to floats about the local origin {},{},{} merges lines of the grid; "
                   "an origin near them keeps them apart",
                   origin[0], origin[1], origin[2]));
    }
    places = call.allocate(numbers.size() * 4);
    upload(call, {numbers}, places);
  }

  [[nodiscard]] Column column(const View& heights, const GridRegion& region) const {
    return {checked_heights(heights, region), Scalar::float32, {0, 0, origin[2]}, true};
  }

  void update(const GridRegion& region, const Column& heights) {
    run_call(*runtime, "update_heights", [&](Call& call) {
      const Changing changing(*this);
      pyramid.store(call, region, heights);
    });
  }

  void prepare_and_run(Call& call, bool /*first_try*/,
                       const std::function<void(Call&)>& work) override {
    {
      const Changing changing(*this);
      pyramid.repair(call);
    }
    work(call);
  }

  [[nodiscard]] bool is_prepared() const override { return !pyramid.is_stale(); }

  void cast(Call& call, const RayQuery& query) override {
    cast_rays(call,
              {"rays/height_rays.cl",
               {pyramid.cells(), pyramid.level_starts(), pyramid.top_level(), places,
                pyramid.heights(), pyramid.ranges()},
               origin,
               spill_hint},
              query);
  }

  [[nodiscard]] double reach(Call& call) override {
    const auto [low, high] = pyramid.height_range(call);
    return std::fmax(places_reach, std::fmax(-low, high));
  }

  [[nodiscard]] std::uint64_t bytes() const override {
    return places.size() + pyramid.level_starts().size() + pyramid.heights().size() +
           pyramid.ranges().size();
  }

  const Grid grid;
  Double3 origin{};
  Buffer places;
  float places_reach = 0;
  Pyramid pyramid;
};

HeightState& field_of(const std::shared_ptr<SurfaceState>& state) {
  return static_cast<HeightState&>(*state);
}

}  // namespace
}  // namespace detail

HeightField::HeightField(const Context& context, View heights, const Grid& grid,
                         const HeightFieldOptions& options)
    : Surface(std::make_shared<detail::HeightState>(context, heights, grid, options)) {}

void HeightField::update_heights(View heights) {
  update_heights(detail::field_of(state()).whole(), heights);
}

Pending HeightField::update_heights_async(BorrowedView heights) {
  auto& field = detail::field_of(state());
  return detail::run_after_upload(
      *field.runtime, "update_heights", field.column(heights, field.whole()),
      [&field](const detail::Column& uploaded) { field.update(field.whole(), uploaded); });
}

void HeightField::update_heights(const GridRegion& region, View heights) {
  auto& field = detail::field_of(state());
  const Grid& all = field.grid;
  if (region.first_column > all.columns || region.columns > all.columns - region.first_column ||
      region.first_row > all.rows || region.rows > all.rows - region.first_row) {
    detail::refuse("the region of {} by {} samples at ({}, {}) leaves the grid of {} by {}",
                   region.columns, region.rows, region.first_column, region.first_row, all.columns,
                   all.rows);
  }
  field.update(region, field.column(heights, region));
}

Grid HeightField::grid() const { return detail::field_of(state()).grid; }

std::size_t HeightField::holes() const {
  detail::Call call(*state()->runtime, "holes");
  return detail::field_of(state()).pyramid.count_holes(call);
}

}  // namespace kerf
