#pragma once

// What the grids of meshes and of assemblies share. A grid is answered in blocks, each of which is
// a stretch of the results.

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>

#include "arrays/async.hpp"
#include "arrays/results.hpp"
#include "kerf/grids.hpp"

namespace kerf::detail {

/// The most neighbours along z that one query takes. See cl/grids/run.h.
inline constexpr std::uint32_t longest_grid_run = 64;

/// The samples along each side of a brick. See cl/grids/samples.cl.
inline constexpr std::uint32_t brick_side = 4;

/// Every sample of a block as a point, and an order in which neighbours follow each other.
struct PlacedSamples {
  Buffer points;
  Buffer schedule;
};

/// A grid that is small enough for one launch.
struct GridBlock {
  Call& call;
  SampleGrid grid;
  Column coordinates;  ///< How points reach the kernels. Its view is not used.

  [[nodiscard]] std::uint64_t count() const {
    return grid.shape[0] * grid.shape[1] * grid.shape[2];
  }

  /// The kernels' `shape`, for runs or bricks of this length.
  [[nodiscard]] std::array<std::uint32_t, 4> shape(std::uint32_t length) const;
  [[nodiscard]] std::uint64_t runs(std::uint32_t length) const;

  /// A length that gives the device enough runs, for a query whose work grows with their cells.
  [[nodiscard]] std::uint32_t cell_run_length() const;

  /// The kernels' `table`: of the samples, or of the cells' borders.
  [[nodiscard]] Buffer samples() const { return table(0); }
  [[nodiscard]] Buffer borders() const { return table(-0.5); }
  [[nodiscard]] Buffer table(double shift) const;

  [[nodiscard]] PlacedSamples place() const;
  [[nodiscard]] View points(const PlacedSamples& placed) const;

  void unpack_runs(std::uint32_t length, const Buffer& bits, const Span& flags) const;

  /// Writes distances in the form of the point kernels to `to`, as numbers of this type. With
  /// `resumes`, a lesser one that is there stays. `inside` may be null.
  void keep_distances(const Buffer& found, const Span& inside, bool resumes, Scalar type,
                      const Span& to) const;
};

/// Refuses a bad grid, or one that `coordinates` cannot hold in numbers of this `range`. Returns
/// the number of its samples.
std::uint64_t check_grid(const SampleGrid& grid, const Column& coordinates, Scalar range);

/// Device bytes for each sample of a grid, where a run needs so many.
std::uint64_t bytes_for_runs(const SampleGrid& grid, std::uint64_t run_bytes);

/// Calls `work` for each block of a checked grid, with its part of `values`. The work may allocate
/// `scratch` bytes for each sample.
void for_each_block(Call& call, const SampleGrid& grid, const Column& coordinates,
                    const Column& values, std::uint64_t scratch,
                    const std::function<void(const GridBlock&, const Span&)>& work);

/// Runs `fill` of a Filler that is made from the call, the state, the grid and the options.
template <class State, class Filler, class Results>
void fill_grid(State& state, std::string_view operation, void (Filler::*fill)(Results&),
               const SampleGrid& grid, Results& results, const GridOptions& options) {
  state.run_query(operation,
                  [&](Call& call) { (Filler(call, state, grid, options).*fill)(results); });
}

template <class State, class Filler, class Results>
Pending fill_grid_later(State& state, std::string_view operation, void (Filler::*fill)(Results&),
                        const SampleGrid& grid, Results& results, const GridOptions& options) {
  return query_later(*state.runtime, [&state, operation, fill, grid, &results, options] {
    fill_grid(state, operation, fill, grid, results, options);
  });
}

}  // namespace kerf::detail
