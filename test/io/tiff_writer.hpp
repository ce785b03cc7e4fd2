#pragma once

#include <tiffio.h>

#include <map>

#include "height_maps.hpp"

// Writes TIFF files for the tests, through libtiff.
namespace kerf::test {

struct TiffPicture {
  std::uint32_t columns = 3;
  std::uint32_t rows = 2;
  std::uint16_t bits = 32;
  std::uint16_t format = SAMPLEFORMAT_IEEEFP;

  /// The rows from the top. With PLANARCONFIG_SEPARATE, one band after the other.
  std::string samples = bytes_of<float>({1, 2, 3, 4, 5, 6});

  std::uint32_t strip_rows = 1;
  std::uint32_t tile_side = 0;  ///< 0 for strips.
  std::uint16_t bands = 1;
  bool alpha = false;
  std::optional<std::uint32_t> left_out{};  ///< A strip or tile that is not written.

  // Further tags.
  std::map<std::uint32_t, std::uint32_t> numbers{};
  std::map<std::uint32_t, std::vector<double>> doubles{};
  std::map<std::uint32_t, std::string> texts{};
  std::vector<std::uint16_t> geo_keys{};
};

inline void write_tiff_tags(TIFF* tiff, const TiffPicture& picture) {
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, picture.columns);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, picture.rows);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, picture.bits);
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, picture.format);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, picture.bands);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  if (picture.tile_side == 0) {
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, picture.strip_rows);
  } else {
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, picture.tile_side);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, picture.tile_side);
  }
  const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
  if (picture.alpha) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
  for (const auto& [tag, number] : picture.numbers) TIFFSetField(tiff, tag, number);

  const auto set_list = [tiff](std::uint32_t tag, TIFFDataType type, const auto& list) {
    static std::string name = "GeoTIFF";
    const unsigned char counted = type == TIFF_ASCII ? 0 : 1;
    const TIFFFieldInfo field = {tag, -1, -1, type, FIELD_CUSTOM, 1, counted, name.data()};
    TIFFMergeFieldInfo(tiff, &field, 1);
    if (counted != 0) TIFFSetField(tiff, tag, static_cast<int>(list.size()), list.data());
    if (counted == 0) TIFFSetField(tiff, tag, list.data());
  };
  for (const auto& [tag, list] : picture.doubles) set_list(tag, TIFF_DOUBLE, list);
  for (const auto& [tag, text] : picture.texts) set_list(tag, TIFF_ASCII, text);
  if (!picture.geo_keys.empty()) set_list(34735, TIFF_SHORT, picture.geo_keys);
}

inline void write_tiff_samples(TIFF* tiff, const TiffPicture& picture) {
  const bool tiled = picture.tile_side != 0;
  const std::size_t pitch = TIFFScanlineSize(tiff);
  const std::size_t block_pitch = tiled ? TIFFTileRowSize(tiff) : pitch;
  const std::size_t block_rows = tiled ? picture.tile_side : picture.strip_rows;
  std::uint32_t number = 0;
  for (std::size_t band = 0; band < picture.samples.size(); band += pitch * picture.rows) {
    for (std::size_t top = 0; top < picture.rows; top += block_rows) {
      for (std::size_t left = 0; left < pitch; left += block_pitch, ++number) {
        std::string block;
        for (std::size_t y = top; y < std::min<std::size_t>(top + block_rows, picture.rows); ++y) {
          block += picture.samples.substr(band + y * pitch, pitch).substr(left, block_pitch);
          block.resize((y - top + 1) * block_pitch);
        }
        if (tiled) block.resize(block_rows * block_pitch);
        if (number == picture.left_out) continue;
        const auto write = tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
        EXPECT_GT(write(tiff, number, block.data(), static_cast<tmsize_t>(block.size())), 0);
      }
    }
  }
}

/// `mode` is that of TIFFOpen: "wb" is big-endian, and "w8" BigTIFF.
inline std::string tiff_of(const std::vector<TiffPicture>& pictures, const char* mode = "wl") {
  const Folder folder;
  TIFF* const tiff = TIFFOpen((folder.path() / "a.tif").c_str(), mode);
  for (const TiffPicture& picture : pictures) {
    write_tiff_tags(tiff, picture);
    write_tiff_samples(tiff, picture);
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
  return folder.read("a.tif");
}

}  // namespace kerf::test
