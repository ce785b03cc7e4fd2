// The grids of Mesh. Out of core, each block meets every piece in turn, and keeps its answers so
// far on the device.

#include <algorithm>
#include <iterator>

#include "arrays/views.hpp"
#include "distances/point_search.hpp"
#include "grids/grid_block.hpp"
#include "solids/solid.hpp"

namespace kerf {
namespace detail {
namespace {

// As in cl/grids/inside.cl.
constexpr std::uint32_t samples_to_a_ray = 1024;

class MeshGrid {
 public:
  MeshGrid(Call& call, MeshState& mesh, const SampleGrid& grid, const GridOptions& options)
      : call_(call),
        mesh_(mesh),
        grid_(grid),
        options_(options),
        coordinates_(mesh.coordinates({})),
        count_(check_grid(grid, coordinates_, mesh.real_scalar())) {}

  void fill_inside(Array<std::uint8_t>& inside) {
    const Column values = size_fields(call_, {{&inside}}, count_)[0];
    for_each_block(call_, grid_, coordinates_, values, prepare_inside(),
                   [&](const GridBlock& block, const Span& to) { find_inside(block, to); });
  }

  void fill_surface(Array<std::uint8_t>& surface) {
    const Column values = size_fields(call_, {{&surface}}, count_)[0];
    for_each_block(call_, grid_, coordinates_, values, bytes_for_runs(grid_, 8),
                   [&](const GridBlock& block, const Span& to) {
                     const std::uint32_t length = block.cell_run_length();
                     answer_runs(block, length, length, block.borders(), "grids/surface.cl",
                                 "mark_surface_cells", {}, to);
                   });
  }

  void fill_distances(GridDistances& distances) {
    check_max_distance({.max_distance = options_.max_distance});
    const bool doubles = mesh_.precision() == Precision::float64;
    const Column values =
        size_fields(call_, {{&distances.floats, !doubles}, {&distances.doubles, doubles}},
                    count_)[doubles ? 1 : 0];
    const std::uint64_t for_signs = options_.with_sign ? prepare_inside() : 0;
    const Buffer* fitted = mesh_.tree().nodes_for_distances(call_, count_);
    for_each_block(
        call_, grid_, coordinates_, values, 1 + std::max(for_signs, placed_bytes() + 12),
        [&](const GridBlock& block, const Span& to) { find_distances(block, fitted, to); });
  }

 private:
  [[nodiscard]] std::uint64_t placed_bytes() const {
    return 3 * scalar_size(mesh_.real_scalar()) + 4;
  }

  // Returns the scratch bytes that find_inside() needs for each sample.
  std::uint64_t prepare_inside() {
    if (count_ == 0) return 0;
    const Solidity& found = examine_solid(call_, mesh_, options_.mask);
    solid_ = found.solid;
    turned_ = found.needs_turns;
    return solid_ ? 4 + bytes_for_runs(grid_, 24) : placed_bytes() + 1;
  }

  // The kernel's parameters are those of cl/grids/surface.cl, and then what `more` gives. Each of
  // its queries answers for `query_length` samples.
  void answer_runs(const GridBlock& block, std::uint32_t length, std::uint32_t query_length,
                   const Buffer& table, std::string_view file, std::string_view name,
                   const std::function<std::vector<Argument>(const MeshView&)>& more,
                   const Span& to) {
    const Buffer bits = call_.allocate(block.runs(length) * 8);
    mesh_.for_each_view(call_, options_.mask, [&](const MeshView& view) {
      std::vector<Argument> arguments{block.shape(length), table, view.first_triangle, bits};
      if (more) std::ranges::copy(more(view), std::back_inserter(arguments));
      view.traverse(call_, file, name, block.runs(query_length), arguments, Boxes::tightest);
    });
    block.unpack_runs(length, bits, to);
  }

  void find_inside(const GridBlock& block, const Span& to) {
    if (!solid_) return wind_each_sample(block, to);
    const Buffer steps = call_.allocate(block.count() * 4);
    const Buffer progress = call_.allocate(block.runs(longest_grid_run) * 16);
    const Buffer as_written;
    const auto more = [&](const MeshView& view) {
      return std::vector<Argument>{turned_ ? *view.turns : as_written, steps, progress};
    };
    answer_runs(block, longest_grid_run, samples_to_a_ray, block.samples(), "grids/inside.cl",
                "count_run_crossings", more, to);
  }

  // An open mesh's winding number changes from sample to sample.
  void wind_each_sample(const GridBlock& block, const Span& to) {
    const PlacedSamples placed = block.place();
    Array<std::uint8_t> flags(Access::context(mesh_.runtime), Memory::device);
    search_mesh_points(call_, mesh_,
                       {.points = {block.points(placed), mesh_.real_scalar()},
                        .options = {.mask = options_.mask},
                        .inside = &flags});
    call_.copy(*Access::buffer(flags), 0, *to.buffer, to.at, block.count());
  }

  void find_distances(const GridBlock& block, const Buffer* fitted, const Span& to) {
    Buffer inside;
    if (options_.with_sign) {
      const ProgressScope scope(call_.advance(), solid_ ? 0.1 : 0.5);
      inside = call_.allocate(block.count());
      find_inside(block, {&inside, 0, 1});
    }
    const PlacedSamples placed = block.place();
    const Buffer slots = call_.allocate(block.count() * 4);
    const Buffer found = call_.allocate(block.count() * 8);
    mesh_.for_each_view(call_, options_.mask, [&](MeshView view) {
      view.fitted = fitted;
      view.traverse_in_teams(
          call_, "distances/closest_points.cl", "closest_points", block.count(),
          brick_side * brick_side * brick_side,
          {span_of(block.points(placed)), placed.schedule, view.real(options_.max_distance),
           Buffer(), Span(), Span{&found, 0, 1}, Span(), Span(), slots});
      block.keep_distances(found, {&inside, 0, 1}, view.first_triangle != 0, view.real_scalar(),
                           to);
    });
  }

  Call& call_;
  MeshState& mesh_;
  const SampleGrid& grid_;
  const GridOptions& options_;
  Column coordinates_;
  std::uint64_t count_;
  bool solid_ = false;
  bool turned_ = false;
};

}  // namespace
}  // namespace detail

using detail::MeshGrid;

Array<std::uint8_t> Mesh::inside_grid(const SampleGrid& grid, const GridOptions& options) const {
  Array<std::uint8_t> inside;
  inside_grid(grid, inside, options);
  return inside;
}

void Mesh::inside_grid(const SampleGrid& grid, Array<std::uint8_t>& inside,
                       const GridOptions& options) const {
  detail::fill_grid(detail::mesh_of(state()), "inside_grid", &MeshGrid::fill_inside, grid, inside,
                    options);
}

Pending Mesh::inside_grid_async(const SampleGrid& grid, Array<std::uint8_t>& inside,
                                const GridOptions& options) const {
  return detail::fill_grid_later(detail::mesh_of(state()), "inside_grid", &MeshGrid::fill_inside,
                                 grid, inside, options);
}

Array<std::uint8_t> Mesh::surface_grid(const SampleGrid& grid, const GridOptions& options) const {
  Array<std::uint8_t> surface;
  surface_grid(grid, surface, options);
  return surface;
}

void Mesh::surface_grid(const SampleGrid& grid, Array<std::uint8_t>& surface,
                        const GridOptions& options) const {
  detail::fill_grid(detail::mesh_of(state()), "surface_grid", &MeshGrid::fill_surface, grid,
                    surface, options);
}

Pending Mesh::surface_grid_async(const SampleGrid& grid, Array<std::uint8_t>& surface,
                                 const GridOptions& options) const {
  return detail::fill_grid_later(detail::mesh_of(state()), "surface_grid", &MeshGrid::fill_surface,
                                 grid, surface, options);
}

GridDistances Mesh::distance_grid(const SampleGrid& grid, const GridOptions& options) const {
  GridDistances distances;
  distance_grid(grid, distances, options);
  return distances;
}

void Mesh::distance_grid(const SampleGrid& grid, GridDistances& distances,
                         const GridOptions& options) const {
  detail::fill_grid(detail::mesh_of(state()), "distance_grid", &MeshGrid::fill_distances, grid,
                    distances, options);
}

Pending Mesh::distance_grid_async(const SampleGrid& grid, GridDistances& distances,
                                  const GridOptions& options) const {
  return detail::fill_grid_later(detail::mesh_of(state()), "distance_grid",
                                 &MeshGrid::fill_distances, grid, distances, options);
}

}  // namespace kerf
