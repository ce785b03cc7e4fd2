#include "kerf/io/grid_writer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <string>

#include "io/npy_records.hpp"
#include "io/text.hpp"
#include "kerf/error.hpp"
#include "runtime/default_floats.hpp"
#include "runtime/path_text.hpp"

namespace kerf::io {
namespace {

using GridIndices = std::array<std::uint64_t, 3>;

constexpr bool little_endian_host = std::endian::native == std::endian::little;

[[noreturn]] void refuse_grid(const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, cause);
}

std::string shape_text(const GridIndices& shape, const std::string& separator) {
  return std::to_string(shape[0]) + separator + std::to_string(shape[1]) + separator +
         std::to_string(shape[2]);
}

std::string nrrd_vector(const Double3& vector) {
  std::string text;
  for (const double number : vector) {
    std::array<char, 32> digits{};
    text += text.empty() ? '(' : ',';
    text.append(digits.data(), std::to_chars(digits.data(), &digits.back(), number).ptr);
  }
  return text + ')';
}

// 3D Slicer takes a mesh file to be in this space too, so that the grid lies on its mesh.
std::string nrrd_header(const SampleGrid& grid, std::size_t size) {
  const detail::DefaultFloats floats;
  Double3 origin{};
  std::string directions;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    origin[axis] = grid.origin[axis] + grid.spacing[axis] * static_cast<double>(grid.first[axis]);
    Double3 step{};
    step[axis] = grid.spacing[axis];
    directions += ' ' + nrrd_vector(step);
  }
  const std::string real = size == sizeof(float) ? "float" : "double";
  return "NRRD0004\ntype: " + (size == 1 ? "uint8" : real) +
         "\ndimension: 3\nspace: left-posterior-superior\nsizes: " + shape_text(grid.shape, " ") +
         "\nspace directions:" + directions + "\nkinds: domain domain domain" +
         "\nendian: " + (little_endian_host ? "little" : "big") +
         "\nencoding: raw\nspace origin: " + nrrd_vector(origin) + "\n\n";
}

std::string npy_grid_header(const SampleGrid& grid, std::size_t size) {
  const std::string real = (little_endian_host ? "<f" : ">f") + std::to_string(size);
  return detail::npy_array_header("'" + (size == 1 ? "|u1" : real) + "'",
                                  shape_text(grid.shape, ", "));
}

void check_grid_room(const OutputFile& file, const GridIndices& shape, std::size_t size) {
  double samples = 1;
  for (const std::uint64_t count : shape) samples *= static_cast<double>(count);
  const std::string grid = "a grid of " + shape_text(shape, " x ") + " samples";
  if (samples > 0x1p40) refuse_grid(grid + " is past the limit of 2^40");
  if (file.temporary_path().empty()) return;
  std::error_code unknown;
  const std::uintmax_t room = std::filesystem::space(file.temporary_path(), unknown).available;
  const std::uint64_t bytes = static_cast<std::uint64_t>(samples) * size;
  if (!unknown && bytes > room) {
    throw Error(ErrorCode::file, grid + " takes " + std::to_string(bytes) +
                                     " bytes, but the disk has room for " + std::to_string(room));
  }
}

/// Reorders values of `Size` bytes from [i][j][k] to [k][j][i], in strips that stay in the cache.
template <std::size_t Size>
void reverse_axes(const char* from, const GridIndices& shape, char* to) {
  constexpr std::uint64_t strip = 16;
  const auto [ni, nj, nk] = shape;
  for (std::uint64_t j = 0; j < nj; ++j) {
    for (std::uint64_t first = 0; first < ni; first += strip) {
      const std::uint64_t end = std::min(ni, first + strip);
      for (std::uint64_t k = 0; k < nk; ++k) {
        for (std::uint64_t i = first; i < end; ++i) {
          std::memcpy(to + ((k * nj + j) * ni + i) * Size, from + ((i * nj + j) * nk + k) * Size,
                      Size);
        }
      }
    }
  }
}

}  // namespace

GridFormat grid_format(const std::filesystem::path& path) {
  const std::string extension = detail::extension_of(path);
  if (extension == ".npy") return GridFormat::npy;
  if (extension == ".nrrd") return GridFormat::nrrd;
  refuse_grid(detail::path_text(path) + ": a grid is written as .npy or .nrrd");
}

void write_grid(OutputFile& file, GridFormat format, const SampleGrid& grid, Scalar type,
                const GridValues& values, std::uint64_t block_samples) {
  if (type != Scalar::uint8 && type != Scalar::float32 && type != Scalar::float64) {
    refuse_grid("a grid is written as uint8, float32 or float64");
  }
  if (block_samples == 0) refuse_grid("a block of a grid needs a sample");
  const std::size_t size = detail::scalar_size(type);
  const bool nrrd = format == GridFormat::nrrd;
  check_grid_room(file, grid.shape, size);
  const std::uint64_t total = grid.shape[0] * grid.shape[1] * grid.shape[2];
  if (nrrd && total == 0) refuse_grid("NRRD cannot hold a grid with no samples");
  file.write(nrrd ? nrrd_header(grid, size) : npy_grid_header(grid, size));

  const auto reverse_reals = size == sizeof(float) ? reverse_axes<4> : reverse_axes<8>;
  const auto reverse = size == 1 ? reverse_axes<1> : reverse_reals;
  const GridIndices fastest_first = nrrd ? GridIndices{0, 1, 2} : GridIndices{2, 1, 0};
  std::string reordered;
  for (std::uint64_t done = 0; done < total;) {
    // The next run of the file: whole slices, or else whole rows of one, or else a part of a row.
    SampleGrid block = grid;
    std::uint64_t count = 1;
    std::uint64_t stride = 1;
    for (const std::uint64_t axis : fastest_first) {
      const std::uint64_t index = done / stride % grid.shape[axis];
      block.first[axis] += index;
      block.shape[axis] =
          std::clamp<std::uint64_t>(block_samples / stride, 1, grid.shape[axis] - index);
      count *= block.shape[axis];
      stride *= grid.shape[axis];
    }
    const View given = values(block);
    if (given.scalar() != type || given.size() != count || given.stride() != size ||
        given.data() == nullptr) {
      refuse_grid("a block of a grid needs " + std::to_string(count) +
                  " packed values of the grid's type, in host memory");
    }
    std::string_view bytes(static_cast<const char*>(given.data()), count * size);
    if (nrrd) {
      reordered.resize(bytes.size());
      reverse(bytes.data(), block.shape, reordered.data());
      bytes = reordered;
    }
    file.write(bytes);
    done += count;
  }
  file.commit();
}

}  // namespace kerf::io
