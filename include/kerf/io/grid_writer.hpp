#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "kerf/grids.hpp"
#include "kerf/io/export.hpp"
#include "kerf/io/output_file.hpp"
#include "kerf/view.hpp"

namespace kerf::io {

enum class GridFormat {
  npy,   ///< A plain NumPy array, indexed [i, j, k].
  nrrd,  ///< With the origin and spacing, and with x as its first and fastest axis.
};

/// The format that the extension names, in any letter case. Any other is
/// ErrorCode::invalid_argument.
KERF_IO_API GridFormat grid_format(const std::filesystem::path& path);

/// Gives the values of a block of a grid as the grid queries do: packed, in host memory, and in the
/// order of SampleGrid. They must last until the next call.
using GridValues = std::function<View(const SampleGrid& block)>;

/// Writes a grid of Scalar::uint8, float32 or float64 and commits the file. It asks for the values
/// in blocks of at most `block_samples`, so the grid may be larger than memory. A grid of more than
/// 2^40 samples, or one that the disk has no room for, is refused before the first block.
KERF_IO_API void write_grid(OutputFile& file, GridFormat format, const SampleGrid& grid,
                            Scalar type, const GridValues& values,
                            std::uint64_t block_samples = std::uint64_t{1} << 25);

}  // namespace kerf::io
