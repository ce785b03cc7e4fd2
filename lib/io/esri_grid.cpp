// ESRI ASCII grids: pairs of a key and a value, and then a height for each cell.

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "io/height_formats.hpp"
#include "io/known_formats.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

class EsriGridReader {
 public:
  explicit EsriGridReader(InputFile file) : size_(file.size()), lines_(std::move(file)) {}

  StoredMap read() {
    read_header();
    Grid grid{count("ncols"), count("nrows")};
    grid.spacing = {spacing("dx"), spacing("dy")};
    grid.origin = {first_centre("x", grid.spacing[0]), first_centre("y", grid.spacing[1])};
    const std::string claim = "the header announces " + std::to_string(grid.rows) + " rows of " +
                              std::to_string(grid.columns) + " heights, but ";
    if (grid.rows > size_ / 2 / grid.columns) fail(claim + "the file is cut short");
    check_map_size(lines_.file(), grid);

    std::vector<double> heights(grid.rows * grid.columns);
    for (std::size_t row = grid.rows; row-- > 0;) {
      for (std::size_t column = 0; column < grid.columns; ++column) {
        if (!has_word()) lines_.fail(claim + "the file is cut short");
        const std::string_view word = take_word(rest_);
        const std::optional<double> height = height_of(word);
        if (!height) lines_.fail("expected a number, but found " + excerpt(word));
        heights[row * grid.columns + column] = *height;
      }
    }
    if (has_word()) lines_.fail(claim + "more follow");
    return {.map = {io::Rows(std::move(heights), grid.columns), grid},
            .no_data = value("nodata_value"),
            .default_no_data = -9999};
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { lines_.file().fail(cause); }

  bool has_word() {
    while ((rest_ = trim(rest_)).empty() || rest_.starts_with('#')) {
      if (!lines_.next(rest_)) return false;
    }
    return true;
  }

  /// A number, also as Microsoft's C library prints those that are not finite, or NaN for a word
  /// that marks a hole.
  [[nodiscard]] std::optional<double> height_of(std::string_view word) const {
    if (const auto number = parse_coordinate(word)) return number;
    if (is_keyword(word, "null") || word == hole_word_) return hole_height;
    if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
    if (word.starts_with("1,#") || word.starts_with("1.#")) {
      const std::string_view name = word.substr(3, word.find('0') - 3);
      for (const char* known : {"qnan", "snan", "ind", "inf"}) {
        if (is_keyword(name, known)) return hole_height;
      }
    }
    return std::nullopt;
  }

  void read_header() {
    std::uint64_t last_line = 0;
    while (has_word()) {
      std::string_view after = rest_;
      std::string key(take_word(after));
      if (height_of(key)) break;
      std::transform(key.begin(), key.end(), key.begin(), lower);
      read_key(key == "nodata" ? "nodata_value" : key, take_word(after));
      rest_ = after;
      // Heights may follow on the same line only where the keys share it too.
      const bool alone = std::exchange(last_line, lines_.number()) != lines_.number();
      if (alone && parse_coordinate(take_word(after))) {
        lines_.fail("expected one number after " + excerpt(key));
      }
    }
  }

  void read_key(const std::string& key, std::string_view word) {
    const auto is_among = [&key](std::string_view keys) {
      return keys.find(' ' + key + ' ') != std::string_view::npos;
    };
    // These come from the header of a binary grid or from a projection file, and move no sample.
    if (is_among(" byteorder nbits pixeltype projection units zunits ")) return;
    if (is_among(" north: south: east: west: rows: cols: ")) {
      fail(std::string("this is a GRASS grid, not an ESRI one; ") + convert_with_gdal);
    }
    if (!is_among(" ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy "
                  "nodata_value ")) {
      lines_.fail(excerpt(key) + " is no height, and no key of an ESRI ASCII grid");
    }
    const bool is_word = key == "nodata_value" && !word.empty() && !parse_coordinate(word);
    if (is_word) hole_word_ = word;
    if (!header_.emplace(key, is_word ? hole_height : lines_.coordinate(word)).second) {
      lines_.fail("the header has " + excerpt(key) + " twice");
    }
  }

  [[nodiscard]] std::optional<double> value(const std::string& key) const {
    const auto found = header_.find(key);
    return found == header_.end() ? std::optional<double>() : found->second;
  }

  /// The value of one of two keys that exclude each other.
  [[nodiscard]] double either(const std::string& key, const std::string& other) const {
    if (value(key).has_value() == value(other).has_value()) {
      fail("the header must have either '" + key + "' or '" + other + "'");
    }
    return value(key) ? *value(key) : *value(other);
  }

  [[nodiscard]] std::size_t count(const std::string& key) const {
    const std::optional<double> number = value(key);
    if (!number) fail("this is no ESRI ASCII grid: its header has no '" + key + "'");
    if (!(*number >= 2 && *number <= miss) || *number != std::floor(*number)) {
      fail("'" + key + "' must be a whole number from 2 to " + std::to_string(miss));
    }
    return static_cast<std::size_t>(*number);
  }

  [[nodiscard]] double spacing(const std::string& key) const {
    const double size =
        value("cellsize") == value(key) && value(key) ? *value(key) : either("cellsize", key);
    if (!(size > 0 && std::isfinite(size))) fail("the cell size must be above 0");
    return size;
  }

  /// A height belongs to the centre of its cell.
  [[nodiscard]] double first_centre(const std::string& axis, double cell) const {
    const double given = either(axis + "llcorner", axis + "llcenter");
    const double centre = value(axis + "llcorner") ? given + cell / 2 : given;
    if (!std::isfinite(centre)) fail("the grid's " + axis + " is not finite");
    return centre;
  }

  std::uint64_t size_;
  LineReader lines_;
  std::string_view rest_;
  std::map<std::string, double> header_;
  std::string hole_word_;  // NODATA_value, if that is no number.
};

}  // namespace

StoredMap read_esri_grid(InputFile file) { return EsriGridReader(std::move(file)).read(); }

}  // namespace kerf::detail
