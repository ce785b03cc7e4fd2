#pragma once

#include <tiffio.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/input_file.hpp"

namespace kerf::detail {

/// A file that is open in libtiff, at one of its images. libtiff's complaints become errors.
class TiffFile {
 public:
  explicit TiffFile(InputFile file);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }
  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[noreturn]] void fail(const std::string& cause) const { file_.fail(cause); }

  /// Throws if a call of libtiff did not succeed, or if it went on without something that it needs.
  void check(bool succeeded, const std::string& place) const;

  /// A tag of one number, or its default, or 0. `Number` is the type that libtiff gives that tag.
  template <class Number>
  [[nodiscard]] Number number(std::uint32_t tag) const {
    Number value = 0;
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  // Tags of GeoTIFF and GDAL, which are empty if absent. They last until the image changes.
  [[nodiscard]] std::span<const double> doubles(std::uint32_t tag) const;
  [[nodiscard]] std::span<const std::uint16_t> shorts(std::uint32_t tag) const;
  [[nodiscard]] std::string_view text(std::uint32_t tag) const;

 private:
  template <class Item>
  [[nodiscard]] std::span<const Item> items(std::uint32_t tag, TIFFDataType type) const;

  static tmsize_t on_read(thandle_t handle, void* bytes, tmsize_t count);
  static toff_t on_seek(thandle_t handle, toff_t offset, int from);
  static int on_error(TIFF* tiff, void* handle, const char* module, const char* format,
                      va_list arguments);
  static int on_warning(TIFF* tiff, void* handle, const char* module, const char* format,
                        va_list arguments);

  InputFile file_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
  bool cut_short_ = false;
  bool incomplete_ = false;
  mutable std::array<char, 200> cause_{};  // The first complaint since the last check().
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace kerf::detail
