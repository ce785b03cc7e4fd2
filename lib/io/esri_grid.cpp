// ESRI ASCII grids: lines of a key and a number, and then a height for each cell.

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "io/height_formats.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

class EsriGridReader {
 public:
  explicit EsriGridReader(InputFile file) : size_(file.size()), lines_(std::move(file)) {}

  io::HeightMap read() {
    read_header();
    Grid grid{count("ncols"), count("nrows")};
    grid.spacing = {spacing("dx"), spacing("dy")};
    grid.origin = {first_centre("x", grid.spacing[0]), first_centre("y", grid.spacing[1])};
    const std::string claim = "the header announces " + std::to_string(grid.rows) + " rows of " +
                              std::to_string(grid.columns) + " heights, but ";
    if (grid.rows > size_ / 2 / grid.columns) fail(claim + "the file is cut short");

    const double no_data = value("nodata_value").value_or(-9999);
    std::vector<double> heights(grid.rows * grid.columns);
    for (std::size_t row = grid.rows; row-- > 0;) {
      for (std::size_t column = 0; column < grid.columns; ++column) {
        if (!has_word()) lines_.fail(claim + "the file is cut short");
        const double height = lines_.coordinate(take_word(rest_));
        heights[row * grid.columns + column] =
            is_no_data(height, no_data) ? std::numeric_limits<double>::quiet_NaN() : height;
      }
    }
    if (has_word()) lines_.fail(claim + "more follow");
    return {io::Rows(std::move(heights), grid.columns), grid};
  }

 private:
  /// The header and the cells may each give the no-data value as a float or as a double. It is
  /// often the lowest float or double, which they may also round to different digits.
  static bool is_no_data(double height, double no_data) {
    const auto as_float = [](double number) {
      constexpr double largest = std::numeric_limits<float>::max();
      return static_cast<float>(std::clamp(number, -largest, largest));
    };
    const float cell = as_float(height);
    const float mark = as_float(no_data);
    return cell == mark || (std::abs(mark) > 1e30F && std::abs(cell / mark - 1) < 1e-3F);
  }

  [[noreturn]] void fail(const std::string& cause) const { lines_.file().fail(cause); }

  bool has_word() {
    while ((rest_ = trim(rest_)).empty() || rest_.starts_with('#')) {
      if (!lines_.next(rest_)) return false;
    }
    return true;
  }

  void read_header() {
    constexpr std::string_view keys =
        " ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value ";
    while (has_word()) {
      std::string_view after = rest_;
      std::string key(take_word(after));
      if (parse_coordinate(key)) break;
      std::transform(key.begin(), key.end(), key.begin(), lower);
      if (keys.find(' ' + key + ' ') == std::string_view::npos) {
        lines_.fail(excerpt(key) + " is no height, and no key of an ESRI ASCII grid");
      }
      if (!header_.emplace(key, lines_.coordinate(take_word(after))).second) {
        lines_.fail("the header has " + excerpt(key) + " twice");
      }
      if (!trim(after).empty()) lines_.fail("expected one number after " + excerpt(key));
      rest_ = {};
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
    const double size = either("cellsize", key);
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
};

}  // namespace

io::HeightMap read_esri_grid(InputFile file) { return EsriGridReader(std::move(file)).read(); }

}  // namespace kerf::detail
