#include "picture/image.hpp"

#include <png.h>

#include <stdexcept>
#include <string>

#include "vectors.hpp"

namespace kerf::cli {

Image::Image(int width, int height)
    : width_(width),
      height_(height),
      pixels_(static_cast<std::size_t>(width) * height, color_bytes(paper_color)) {}

void Image::paint(int x, int y, const Color& color, double share) {
  if (x < 0 || x >= width_ || y < 0 || y >= height_) return;
  auto& pixel = pixels_[static_cast<std::size_t>(y) * width_ + x];
  pixel = color_bytes(mix({pixel[0] / 255.0, pixel[1] / 255.0, pixel[2] / 255.0}, color, share));
}

std::string Image::png() const {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = width_;
  png.height = height_;
  png.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, pixels_.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode the picture: ") + png.message);
  }
  bytes.resize(size);
  return bytes;
}

void Image::write_png(io::OutputFile& file) const {
  file.write(png());
  file.commit();
}

}  // namespace kerf::cli
