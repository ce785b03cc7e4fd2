// Height maps in PNG files. libpng's simplified interface would apply the file's gamma to them.

#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <exception>
#include <limits>
#include <new>

#include "io/bytes.hpp"
#include "io/height_formats.hpp"

namespace kerf::detail {
namespace {

/// Deflate cannot compress by more than this ratio.
constexpr std::uint64_t best_deflate_ratio = 1032;
constexpr std::size_t longest_png_side = 1000000;

class PngMapReader {
 public:
  explicit PngMapReader(InputFile& file) : file_(file), size_(file.size()) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
    info_ = png_create_info_struct(png_);
  }
  PngMapReader(const PngMapReader&) = delete;
  PngMapReader& operator=(const PngMapReader&) = delete;
  ~PngMapReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  io::HeightMap read() {
    if (info_ == nullptr) throw std::bad_alloc();
    guarded([&] {
      png_set_read_fn(png_, this, on_read);
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      png_read_info(png_, info_);
    });
    const Grid grid{png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
    const std::string size = std::to_string(grid.columns) + " by " + std::to_string(grid.rows);
    check_map_size(file_, grid);
    if (std::max(grid.columns, grid.rows) > longest_png_side) {
      file_.fail("the image is " + size + ", but the limit is 1,000,000 pixels along each side");
    }
    if (png_get_rowbytes(png_, info_) > best_deflate_ratio * size_ / grid.rows) {
      file_.fail("the header announces " + size + " pixels, but the file is cut short");
    }
    // libpng stretches grey of 1, 2 or 4 bits to 255, which is undone below.
    const int depth = png_get_bit_depth(png_, info_);
    const bool stretched = depth < 8 && png_get_color_type(png_, info_) == PNG_COLOR_TYPE_GRAY;
    const int stretch = stretched ? 255 / ((1 << depth) - 1) : 1;
    guarded([&] {
      // A palette becomes colours, a transparent colour alpha, and a small sample a byte.
      png_set_expand(png_);
      png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    const std::size_t pitch = png_get_rowbytes(png_, info_);
    std::vector<png_byte> pixels(pitch * grid.rows);
    std::vector<png_bytep> rows(grid.rows);
    for (std::size_t i = 0; i < grid.rows; ++i) rows[grid.rows - 1 - i] = &pixels[i * pitch];
    guarded([&] {
      png_read_image(png_, rows.data());
      png_read_end(png_, nullptr);
    });
    return {io::Rows(heights_of(pixels, static_cast<float>(stretch)), grid.columns), grid};
  }

 private:
  /// libpng leaves `calls` by longjmp, so they must make nothing that has a destructor.
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) {
      file_.fail("offset " + std::to_string(offset_) + ": " + cause_.data());
    }
    calls();
  }

  static void on_error(png_structp png, png_const_charp message) {
    auto& cause = static_cast<PngMapReader*>(png_get_error_ptr(png))->cause_;
    std::string_view(message).copy(cause.data(), cause.size() - 1);
    png_longjmp(png, 1);
  }

  static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

  static void on_read(png_structp png, png_bytep out, std::size_t count) {
    auto& self = *static_cast<PngMapReader*>(png_get_io_ptr(png));
    if (count > self.size_ - self.offset_) png_error(png, "the file is cut short");
    bool failed = false;
    try {
      self.file_.read(reinterpret_cast<char*>(out), count);
    } catch (const std::exception&) {
      failed = true;
    }
    if (failed) png_error(png, "cannot read: the input failed");
    self.offset_ += count;
  }

  [[nodiscard]] std::vector<float> heights_of(const std::vector<png_byte>& pixels,
                                              float stretch) const {
    const std::size_t channels = png_get_channels(png_, info_);
    const NumberType type =
        png_get_bit_depth(png_, info_) == 16 ? NumberType::uint16 : NumberType::uint8;
    std::vector<float> heights(pixels.size() / channels / size_of(type));
    for (std::size_t i = 0; i < heights.size(); ++i) {
      const auto sample = [&](std::size_t channel) {
        const png_byte* bytes = &pixels[(i * channels + channel) * size_of(type)];
        return load_as<float>(reinterpret_cast<const char*>(bytes), type, std::endian::big);
      };
      heights[i] = sample(0) / stretch;
      if (channels % 2 == 0 && sample(channels - 1) == 0) {
        heights[i] = std::numeric_limits<float>::quiet_NaN();
      } else if (channels >= 3 && (sample(1) != heights[i] || sample(2) != heights[i])) {
        file_.fail("the image has colours; save the heights as 16-bit grey");
      }
    }
    return heights;
  }

  InputFile& file_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
  std::array<char, 200> cause_{};
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
};

}  // namespace

io::HeightMap read_png_map(InputFile file) { return PngMapReader(file).read(); }

}  // namespace kerf::detail
