// Height maps in TIFF files: the images, and their strips or tiles.

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <memory>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "io/bytes.hpp"
#include "io/height_formats.hpp"
#include "io/tiff_file.hpp"
#include "io/tiff_tags.hpp"

namespace kerf::detail {
namespace {

constexpr const char* rewrite_as_floats =
    "; convert it with 'gdal_translate -ot Float32 -co NBITS=32 FILE heights.tif'";

/// The most bytes that one byte of a compression scheme can stand for, if there is such a bound.
std::optional<std::uint64_t> best_tiff_ratio(std::uint16_t compression) {
  switch (compression) {
    case COMPRESSION_NONE:
      return 1;
    case COMPRESSION_PACKBITS:
      return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
      return 1032;
    case COMPRESSION_LZW:
      return 4096;
    case COMPRESSION_LZMA:
    case COMPRESSION_ZSTD:
      return 32768;
    default:
      return std::nullopt;
  }
}

Grid tiff_image_size(const TiffFile& tiff) {
  return {tiff.number<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
          tiff.number<std::uint32_t>(TIFFTAG_IMAGELENGTH)};
}

/// The samples of the current image. A block is a strip or a tile.
class TiffImage {
 public:
  /// Refuses an image that kerf cannot decode, or that the file is too small for.
  explicit TiffImage(const TiffFile& tiff)
      : tiff_(tiff),
        size_(tiff_image_size(tiff)),
        bands_(tiff.number<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
        bits_(tiff.number<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
        tiled_(TIFFIsTiled(tiff.get()) != 0),
        interleaved_(tiff.number<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
    check_bands();
    type_ = sample_type();
    find_block_size();
    check_blocks();
  }

  [[nodiscard]] bool has_alpha() const { return bands_ == 2; }

  [[nodiscard]] bool fits_floats() const { return bits_ <= 16 || type_ == NumberType::float32; }

  /// Calls `take(index, sample)` for each pixel, counted from the left of the bottom row. A block
  /// that the file leaves out has the value `absent`.
  template <class Take>
  void read_band(std::size_t band, double absent, const Take& take) const {
    // These zeros take no memory until libtiff has something to put there.
    const std::unique_ptr<char[], void (*)(void*)> bytes(
        static_cast<char*>(std::calloc(block_rows_, pitch_)), std::free);
    if (!bytes) throw std::bad_alloc();
    const std::size_t step = interleaved_ ? bands_ : 1;
    for (std::size_t i = 0; i < blocks_; ++i) {
      const bool stored = decode(i + (interleaved_ ? 0 : band * blocks_), bytes.get());
      const std::size_t left = i % across_ * block_columns_;
      const std::size_t columns = std::min(block_columns_, size_.columns - left);
      for (std::size_t y = 0, rows = rows_in(i); y < rows; ++y) {
        const std::size_t row = size_.rows - 1 - (i / across_ * block_rows_ + y);
        for (std::size_t x = 0; x < columns; ++x) {
          take(row * size_.columns + left + x,
               stored ? sample(&bytes[y * pitch_], x * step + band % step) : absent);
        }
      }
    }
  }

 private:
  void check_bands() const {
    std::uint16_t extras = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    if (bands_ != 1 && (bands_ != 2 || extras != 1 || kinds[0] == EXTRASAMPLE_UNSPECIFIED)) {
      tiff_.fail("the image has " + std::to_string(bands_) +
                 " bands or colours; take that of the heights with 'gdal_translate -b 1 FILE "
                 "heights.tif'");
    }
    const auto meaning = tiff_.number<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    if (meaning > PHOTOMETRIC_MINISBLACK && meaning != PHOTOMETRIC_MASK) {
      tiff_.fail("the image has colours or a palette; save the heights as grey");
    }
    if (tiff_.number<std::uint16_t>(TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT) {
      tiff_.fail("the image's orientation tag turns or mirrors it; save it with its top row first");
    }
    if (tiff_.number<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) tiff_.fail("the image is a volume");
  }

  /// Unset for unsigned samples that are not whole bytes.
  [[nodiscard]] std::optional<NumberType> sample_type() const {
    const auto format = tiff_.number<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const auto with_bits = [&](std::initializer_list<NumberType> types) {
      for (const NumberType type : types) {
        if (8 * size_of(type) == bits_) return type;
      }
      tiff_.fail("kerf does not read " + std::to_string(bits_) + "-bit " +
                 (format == SAMPLEFORMAT_IEEEFP ? "floats" : "integers of this kind") +
                 rewrite_as_floats);
    };
    using Type = NumberType;
    if (format == SAMPLEFORMAT_IEEEFP) return with_bits({Type::float32, Type::float64});
    if (format == SAMPLEFORMAT_INT)
      return with_bits({Type::int8, Type::int16, Type::int32, Type::int64});
    if (format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_VOID) {
      tiff_.fail(std::string("the samples are complex numbers") + rewrite_as_floats);
    }
    if (bits_ < 16 && bits_ % 8 != 0) return std::nullopt;
    return with_bits({Type::uint8, Type::uint16, Type::uint32, Type::uint64});
  }

  void find_block_size() {
    block_columns_ = tiled_ ? tiff_.number<std::uint32_t>(TIFFTAG_TILEWIDTH) : size_.columns;
    block_rows_ = tiff_.number<std::uint32_t>(tiled_ ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    if (!tiled_) block_rows_ = std::min(block_rows_, size_.rows);
    tiff_.check(block_columns_ != 0 && block_rows_ != 0, "the size of a strip or tile");
    across_ = (size_.columns - 1) / block_columns_ + 1;
    blocks_ = across_ * ((size_.rows - 1) / block_rows_ + 1);
    // Tiles reach past the image, and what they hold there takes time and memory too.
    const std::uint64_t most = 4 * (std::uint64_t{size_.columns} + 2048) * (size_.rows + 2048);
    if (block_columns_ > most / block_rows_ / blocks_) {
      tiff_.fail("tiles of " + std::to_string(block_columns_) + " by " +
                 std::to_string(block_rows_) + " pixels are far larger than the image");
    }
    pitch_ = (block_columns_ * (interleaved_ ? bands_ : 1) * bits_ + 7) / 8;
  }

  void check_blocks() const {
    const auto compression = tiff_.number<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0) {
      tiff_.fail("this libtiff cannot decode compression scheme " + std::to_string(compression) +
                 "; convert it with 'gdal_translate -co COMPRESS=DEFLATE FILE heights.tif'");
    }
    const std::optional<std::uint64_t> ratio = best_tiff_ratio(compression);
    for (std::size_t i = 0; i < blocks_ * (interleaved_ ? 1 : bands_); ++i) {
      int error = 0;
      const auto block = static_cast<std::uint32_t>(i);
      const std::uint64_t count = TIFFGetStrileByteCountWithErr(tiff_.get(), block, &error);
      const std::uint64_t offset = TIFFGetStrileOffset(tiff_.get(), block);
      // A block that is left out has neither a length nor an offset.
      tiff_.check(error == 0 && (count == 0) == (offset == 0), name_of(i));
      if (offset > tiff_.size() || count > tiff_.size() - offset) {
        tiff_.fail("the file is cut short at offset " + std::to_string(tiff_.size()) + ", in " +
                   name_of(i));
      }
      if (count != 0 && ratio && count < rows_in(i) * pitch_ / *ratio) {
        tiff_.fail("the header announces " + std::to_string(size_.columns) + " by " +
                   std::to_string(size_.rows) + " samples, but " + name_of(i) + " is cut short");
      }
    }
  }

  [[nodiscard]] std::string name_of(std::size_t block) const {
    return (tiled_ ? "tile " : "strip ") + std::to_string(block);
  }

  /// The rows of a block that are in the image.
  [[nodiscard]] std::size_t rows_in(std::size_t block) const {
    return std::min(block_rows_, size_.rows - block % blocks_ / across_ * block_rows_);
  }

  /// Returns false if the file leaves the block out.
  bool decode(std::size_t block, char* bytes) const {
    const auto number = static_cast<std::uint32_t>(block);
    if (TIFFGetStrileByteCount(tiff_.get(), number) == 0) return false;
    const auto wanted = static_cast<tmsize_t>((tiled_ ? block_rows_ : rows_in(block)) * pitch_);
    const auto read = tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    tiff_.check(read(tiff_.get(), number, bytes, wanted) == wanted, name_of(block));
    return true;
  }

  [[nodiscard]] double sample(const char* row, std::size_t i) const {
    if (type_) return load_as<double>(row + i * size_of(*type_), *type_, std::endian::native);
    unsigned value = 0;
    for (std::size_t bit = i * bits_; bit < (i + 1) * bits_; ++bit) {
      value = 2 * value + (static_cast<unsigned char>(row[bit / 8]) >> (7 - bit % 8)) % 2;
    }
    return value;
  }

  const TiffFile& tiff_;
  Grid size_;
  std::size_t bands_;
  std::size_t bits_;
  bool tiled_;
  bool interleaved_;
  std::optional<NumberType> type_;
  std::size_t block_columns_ = 0;
  std::size_t block_rows_ = 0;
  std::size_t pitch_ = 0;   // Bytes in a row of a block.
  std::size_t across_ = 0;  // Blocks side by side.
  std::size_t blocks_ = 0;  // In one band.
};

/// Goes through the images after the first, which may be overviews and masks, and back. Returns the
/// offset of the first image's mask.
std::optional<std::uint64_t> find_tiff_mask(const TiffFile& tiff) {
  constexpr int most_images = 1000;
  std::optional<std::uint64_t> mask;
  if (TIFFLastDirectory(tiff.get()) != 0) return mask;
  for (int image = 1; TIFFLastDirectory(tiff.get()) == 0; ++image) {
    if (image == most_images) tiff.fail("the file has more than the limit of 1,000 images");
    tiff.check(TIFFReadDirectory(tiff.get()) != 0, "image " + std::to_string(image));
    const auto kind = tiff.number<std::uint32_t>(TIFFTAG_SUBFILETYPE);
    if ((kind & FILETYPE_REDUCEDIMAGE) != 0) continue;
    if ((kind & FILETYPE_MASK) == 0) {
      tiff.fail(
          "the file has several images; take one with 'gdal_translate GTIFF_DIR:1:FILE "
          "heights.tif'");
    }
    mask = TIFFCurrentDirOffset(tiff.get());
  }
  tiff.check(TIFFSetDirectory(tiff.get(), 0) != 0, "image 0");
  return mask;
}

template <class Real>
io::Rows tiff_heights(const TiffFile& tiff, const TiffImage& image, const StoredMap& stored,
                      std::optional<std::uint64_t> mask) {
  const Grid& grid = stored.map.grid;
  std::vector<Real> heights;
  image.read_band(0, stored.no_data ? hole_height : 0, [&](std::size_t i, double sample) {
    // Not before the first block has been decoded, which shows most damaged headers.
    if (heights.empty()) heights.resize(grid.columns * grid.rows);
    heights[i] = static_cast<Real>(sample);
  });
  const auto hide = [&](std::size_t i, double opacity) {
    if (opacity == 0) heights[i] = std::numeric_limits<Real>::quiet_NaN();
  };
  if (image.has_alpha()) image.read_band(1, 0, hide);
  if (mask) {
    tiff.check(TIFFSetSubDirectory(tiff.get(), *mask) != 0, "the mask");
    const Grid size = tiff_image_size(tiff);
    if (size.columns != grid.columns || size.rows != grid.rows) {
      tiff.fail("the mask and the image differ in size");
    }
    TiffImage(tiff).read_band(0, 0, hide);
  }
  return {std::move(heights), grid.columns};
}

/// Reverses an axis whose spacing is negative, so that the triangles face upwards.
void reverse_backward_axis(io::HeightMap& map, std::size_t axis) {
  Grid& grid = map.grid;
  if (grid.spacing[axis] > 0) return;
  const std::size_t last = (axis == 0 ? grid.columns : grid.rows) - 1;
  grid.origin[axis] += static_cast<double>(last) * grid.spacing[axis];
  grid.spacing[axis] = -grid.spacing[axis];
  for (std::size_t row = 0; row < grid.rows; ++row) {
    for (std::size_t column = 0; column < grid.columns; ++column) {
      const std::size_t other_row = axis == 0 ? row : last - row;
      const std::size_t other_column = axis == 0 ? last - column : column;
      if (other_row + other_column <= row + column) continue;
      const double height = map.heights(row, column);
      map.heights.set(row, column, map.heights(other_row, other_column));
      map.heights.set(other_row, other_column, height);
    }
  }
}

}  // namespace

StoredMap read_tiff_map(InputFile file, const std::filesystem::path& path) {
  const TiffFile tiff(std::move(file));
  StoredMap stored;
  stored.map.grid = tiff_image_size(tiff);
  check_map_size(tiff.file(), stored.map.grid);
  read_tiff_place(tiff, path, stored.map.grid);
  read_tiff_coding(tiff, stored);
  const std::optional<std::uint64_t> mask = find_tiff_mask(tiff);
  const TiffImage image(tiff);
  stored.map.heights = image.fits_floats() ? tiff_heights<float>(tiff, image, stored, mask)
                                           : tiff_heights<double>(tiff, image, stored, mask);
  for (const std::size_t axis : {0, 1}) reverse_backward_axis(stored.map, axis);
  return stored;
}

}  // namespace kerf::detail
