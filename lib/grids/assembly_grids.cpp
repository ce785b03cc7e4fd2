// The grids of Assembly. A sample is rounded into each part's frame by itself, so a row of samples
// is no straight line there, and inside and distances take the point kernels.

#include <algorithm>
#include <cmath>

#include "assembly/point_launches.hpp"
#include "distances/point_search.hpp"
#include "grids/grid_block.hpp"
#include "kerf/assembly.hpp"
#include "runtime/arithmetic.hpp"

namespace kerf {
namespace detail {
namespace {

class AssemblyGrid {
 public:
  AssemblyGrid(Call& call, AssemblyState& assembly, const SampleGrid& grid,
               const GridOptions& options)
      : call_(call),
        assembly_(assembly),
        grid_(grid),
        options_(options),
        count_(check_grid(grid, coordinates_, Scalar::float32)) {}

  void fill_inside(Array<std::uint8_t>& inside) {
    const Column values = size_fields(call_, {{&inside}}, count_)[0];
    prepare_inside();
    for_each_block(
        call_, grid_, coordinates_, values, scratch_bytes,
        [&](const GridBlock& block, const Span& to) { find_inside(block, block.place(), to); });
  }

  void fill_surface(Array<std::uint8_t>& surface) {
    const Column values = size_fields(call_, {{&surface}}, count_)[0];
    for_each_block(call_, grid_, coordinates_, values, bytes_for_runs(grid_, 8),
                   [&](const GridBlock& block, const Span& to) { find_surface(block, to); });
  }

  void fill_distances(GridDistances& distances) {
    check_max_distance({.max_distance = options_.max_distance});
    const Column values =
        size_fields(call_, {{&distances.floats}, {&distances.doubles, false}}, count_)[0];
    if (options_.with_sign) prepare_inside();
    for_each_block(call_, grid_, coordinates_, values, scratch_bytes,
                   [&](const GridBlock& block, const Span& to) { find_distances(block, to); });
  }

 private:
  // For each sample: its point, its place in the schedule, and what the point kernels write.
  static constexpr std::uint64_t scratch_bytes = 48;

  [[nodiscard]] InstancePointLaunches launches(const GridBlock& block,
                                               const PlacedSamples& placed) const {
    const View points = block.points(placed);
    return {call_,           assembly_,     options_.mask,   Given(points),
            span_of(points), block.count(), &placed.schedule};
  }

  void prepare_inside() {
    if (count_ == 0) return;
    solids_ = &assembly_.solids(call_);
    const InstanceTable& instances = assembly_.instances();
    for (std::uint32_t index = 0; index < instances.entries().size(); ++index) {
      const InstanceTable::Entry& entry = instances.entries()[index];
      const Part* part = instances.findable_part(index);
      if (part == nullptr || (entry.mask & options_.mask) == 0) continue;
      // The margin bounds what posing, or taking a point into the part's frame, may change.
      rounding_ = solids_->is_solid(entry.part)
                      ? std::max(rounding_, 16 * part->hull_at(entry.pose).margin)
                      : Bounds::infinity;
    }
  }

  // A ball that meets no triangle of a solid is all inside it or all outside. So a brick within
  // such a ball takes the answer at its centre, and only the other samples get a query of their
  // own.
  void find_inside(const GridBlock& block, const PlacedSamples& placed, const Span& to) const {
    const SampleGrid& grid = block.grid;
    GridBlock bricks{call_, {}, coordinates_};
    Double3 halves{};
    double rounding = rounding_;
    for (std::size_t k = 0; k < 3; ++k) {
      const auto first = static_cast<double>(grid.first[k]);
      const auto side = static_cast<double>(grid.shape[k]);
      halves[k] = grid.spacing[k] * (std::min<double>(side, brick_side) - 1) / 2;
      bricks.grid.origin[k] = grid.origin[k] + grid.spacing[k] * first + halves[k];
      bricks.grid.spacing[k] = grid.spacing[k] * brick_side;
      bricks.grid.shape[k] = divide_up(grid.shape[k], brick_side);
      rounding += 0x1p-44 * (std::abs(grid.origin[k]) + grid.spacing[k] * (first + side));
    }
    const double radius = std::hypot(halves[0], halves[1], halves[2]);
    const Buffer holders = call_.allocate(block.count() * 4);
    InstancePointLaunches samples = launches(block, placed);
    Buffer unsettled;
    if (rounding < radius && bricks.count() * 8 <= block.count()) {
      unsettled = call_.allocate(block.count() * 4);
      samples.count = settle(block, bricks, radius * (1 + 0x1p-10) + rounding, unsettled, to);
      samples.schedule = &unsettled;
    }
    samples.find_holders(*solids_, {&holders, 0, 1}, to);
  }

  // Answers the samples of the bricks with no triangle within `radius` of their centres. Lists the
  // others, and returns their number.
  [[nodiscard]] std::uint32_t settle(const GridBlock& block, const GridBlock& bricks, double radius,
                                     const Buffer& unsettled, const Span& to) const {
    const ProgressScope scope(call_.advance(), 0.3);
    const PlacedSamples centres = bricks.place();
    const Buffer nearest = call_.allocate(bricks.count() * 4);
    const Buffer unused = call_.allocate(bricks.count() * 4);
    const Buffer flags = call_.allocate(bricks.count());
    const Buffer listed = call_.allocate(4);
    const InstancePointLaunches search = launches(bricks, centres);
    search.find_nearest(radius, {}, {{&nearest, 0, 1}, {&unused, 0, 1}, {}, {}});
    search.find_holders(*solids_, {&unused, 0, 1}, {&flags, 0, 1});
    call_.fill(listed, 1, 0);
    call_.launch({"grids/samples.cl", "settle_bricks"}, block.count(),
                 {block.shape(brick_side), nearest, flags, to, unsettled, listed});
    return call_.read<std::uint32_t>(listed);
  }

  void find_surface(const GridBlock& block, const Span& to) const {
    const std::uint32_t length = block.cell_run_length();
    const Buffer bits = call_.allocate(block.runs(length) * 8);
    assembly_.launch(call_, traversal_kernel("grids/instance_surface.cl", "mark_instance_cells"),
                     block.runs(length), options_.mask,
                     {block.shape(length), block.borders(), bits, TurnCounter{}});
    block.unpack_runs(length, bits, to);
  }

  void find_distances(const GridBlock& block, const Span& to) const {
    const PlacedSamples placed = block.place();
    Buffer inside;
    if (options_.with_sign) {
      const ProgressScope scope(call_.advance(), 0.3);
      inside = call_.allocate(block.count());
      find_inside(block, placed, {&inside, 0, 1});
    }
    const Buffer instances = call_.allocate(block.count() * 4);
    const Buffer numbers = call_.allocate(block.count() * 4);
    const Buffer found = call_.allocate(block.count() * 8);
    launches(block, placed)
        .find_nearest(options_.max_distance, {},
                      {{&instances, 0, 1}, {&numbers, 0, 1}, {&found, 0, 1}, {}});
    block.keep_distances(found, {&inside, 0, 1}, false, Scalar::float32, to);
  }

  Call& call_;
  AssemblyState& assembly_;
  const SampleGrid& grid_;
  const GridOptions& options_;
  Column coordinates_{.on_device = Scalar::float64};
  std::uint64_t count_;
  const PartSolids* solids_ = nullptr;
  double rounding_ = 0;  // Of any instance, in the world's units. Infinite if one is open.
};

}  // namespace
}  // namespace detail

using detail::AssemblyGrid;

Array<std::uint8_t> Assembly::inside_grid(const SampleGrid& grid,
                                          const GridOptions& options) const {
  Array<std::uint8_t> inside;
  inside_grid(grid, inside, options);
  return inside;
}

void Assembly::inside_grid(const SampleGrid& grid, Array<std::uint8_t>& inside,
                           const GridOptions& options) const {
  detail::fill_grid(state(), "inside_grid", &AssemblyGrid::fill_inside, grid, inside, options);
}

Pending Assembly::inside_grid_async(const SampleGrid& grid, Array<std::uint8_t>& inside,
                                    const GridOptions& options) const {
  return detail::fill_grid_later(state(), "inside_grid", &AssemblyGrid::fill_inside, grid, inside,
                                 options);
}

Array<std::uint8_t> Assembly::surface_grid(const SampleGrid& grid,
                                           const GridOptions& options) const {
  Array<std::uint8_t> surface;
  surface_grid(grid, surface, options);
  return surface;
}

void Assembly::surface_grid(const SampleGrid& grid, Array<std::uint8_t>& surface,
                            const GridOptions& options) const {
  detail::fill_grid(state(), "surface_grid", &AssemblyGrid::fill_surface, grid, surface, options);
}

Pending Assembly::surface_grid_async(const SampleGrid& grid, Array<std::uint8_t>& surface,
                                     const GridOptions& options) const {
  return detail::fill_grid_later(state(), "surface_grid", &AssemblyGrid::fill_surface, grid,
                                 surface, options);
}

GridDistances Assembly::distance_grid(const SampleGrid& grid, const GridOptions& options) const {
  GridDistances distances;
  distance_grid(grid, distances, options);
  return distances;
}

void Assembly::distance_grid(const SampleGrid& grid, GridDistances& distances,
                             const GridOptions& options) const {
  detail::fill_grid(state(), "distance_grid", &AssemblyGrid::fill_distances, grid, distances,
                    options);
}

Pending Assembly::distance_grid_async(const SampleGrid& grid, GridDistances& distances,
                                      const GridOptions& options) const {
  return detail::fill_grid_later(state(), "distance_grid", &AssemblyGrid::fill_distances, grid,
                                 distances, options);
}

}  // namespace kerf
