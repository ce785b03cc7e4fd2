#include "io/tiff_file.hpp"

#include <cstdio>
#include <exception>
#include <new>
#include <utility>

#include "io/text.hpp"

namespace kerf::detail {

TiffFile::TiffFile(InputFile file) : file_(std::move(file)), size_(file_.size()) {
  // Handlers of this file alone leave those of the host program as they are.
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
  const auto no_write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
  const auto no_close = [](thandle_t) { return 0; };
  const auto on_size = [](thandle_t handle) -> toff_t {
    return static_cast<TiffFile*>(handle)->size_;
  };
  tiff_.reset(TIFFClientOpenExt("TIFF", "rm", this, on_read, no_write, on_seek, no_close, on_size,
                                nullptr, nullptr, options.get()));
  check(tiff_ != nullptr, "the header");
}

void TiffFile::check(bool succeeded, const std::string& place) const {
  if (cut_short_) fail("the file is cut short at offset " + std::to_string(size_));
  if (!succeeded || incomplete_) {
    fail(place + ": " + (cause_[0] == '\0' ? "it is damaged" : one_line(cause_.data(), 200)));
  }
  cause_[0] = '\0';
}

template <class Item>
std::span<const Item> TiffFile::items(std::uint32_t tag, TIFFDataType type) const {
  const TIFFField* const field = TIFFFindField(get(), tag, TIFF_ANY);
  if (field == nullptr) return {};
  // How libtiff returns such a tag depends on whether a library of the host, as GDAL, declared it.
  const Item* first = nullptr;
  std::size_t count = 0;
  if (TIFFFieldPassCount(field) == 0) {
    const char* text = nullptr;
    if (type == TIFF_ASCII && TIFFFieldDataType(field) == type) TIFFGetField(get(), tag, &text);
    first = reinterpret_cast<const Item*>(text);
    count = text == nullptr ? 0 : std::string_view(text).size();
  } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
    std::uint32_t long_count = 0;
    TIFFGetField(get(), tag, &long_count, &first);
    count = long_count;
  } else {
    std::uint16_t short_count = 0;
    TIFFGetField(get(), tag, &short_count, &first);
    count = short_count;
  }
  if (first == nullptr) return {};
  if (TIFFFieldDataType(field) != type) fail("tag " + std::to_string(tag) + " has the wrong type");
  return {first, count};
}

std::span<const double> TiffFile::doubles(std::uint32_t tag) const {
  return items<double>(tag, TIFF_DOUBLE);
}

std::span<const std::uint16_t> TiffFile::shorts(std::uint32_t tag) const {
  return items<std::uint16_t>(tag, TIFF_SHORT);
}

std::string_view TiffFile::text(std::uint32_t tag) const {
  const std::span<const char> letters = items<char>(tag, TIFF_ASCII);
  return trim({letters.data(), letters.size()});
}

tmsize_t TiffFile::on_read(thandle_t handle, void* bytes, tmsize_t count) {
  auto& self = *static_cast<TiffFile*>(handle);
  // libtiff drops a tag that it cannot read and goes on, which would lose the map's place.
  if (self.offset_ > self.size_ || std::cmp_greater(count, self.size_ - self.offset_)) {
    self.cut_short_ = true;
    return 0;
  }
  try {
    self.file_.seek(self.offset_);
    self.file_.read(static_cast<char*>(bytes), static_cast<std::size_t>(count));
  } catch (const std::exception&) {
    self.incomplete_ = true;
    return 0;
  }
  self.offset_ += count;
  return count;
}

toff_t TiffFile::on_seek(thandle_t handle, toff_t offset, int from) {
  auto& self = *static_cast<TiffFile*>(handle);
  self.offset_ = offset + (from == SEEK_SET ? 0 : from == SEEK_CUR ? self.offset_ : self.size_);
  return self.offset_;
}

int TiffFile::on_error(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format,
                       va_list arguments) {
  auto& cause = static_cast<TiffFile*>(handle)->cause_;
  if (cause[0] == '\0') std::vsnprintf(cause.data(), cause.size(), format, arguments);
  return 1;
}

int TiffFile::on_warning(TIFF* tiff, void* handle, const char* module, const char* format,
                         va_list arguments) {
  // libtiff fills a list of strips or tiles that is too short with empty ones.
  if (module == nullptr || std::string_view(module) != "TIFFFetchStripThing") return 1;
  static_cast<TiffFile*>(handle)->incomplete_ = true;
  return on_error(tiff, handle, module, format, arguments);
}

}  // namespace kerf::detail
