// The values that stand for a sample without a height.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "io/height_formats.hpp"

namespace kerf::detail {
namespace {

/// Programs mark holes with the lowest or highest float or double, rounded to any number of digits,
/// and with other numbers near those. No height is so large.
constexpr double largest_height = 1e30;

/// Marks that could also be heights.
constexpr std::array<double, 5> usual_hole_marks = {-9999, -32767, -32768, -99999, -999999};

template <class Test>
void make_holes_where(io::Rows& heights, const Test& is_hole) {
  for (std::size_t row = 0, rows = heights.size(); row < rows; ++row) {
    for (std::size_t column = 0; column < heights.width(); ++column) {
      if (is_hole(heights(row, column))) heights.set(row, column, hole_height);
    }
  }
}

/// A mark and the samples may each be given as a float or as a double, so they are compared as
/// floats. The samples must be no larger than largest_height, or not finite.
void make_holes_at(io::Rows& heights, double mark) {
  if (std::abs(mark) > largest_height) {
    return make_holes_where(heights, [](double height) { return std::isinf(height); });
  }
  make_holes_where(heights, [mark](double height) {
    return static_cast<float>(height) == static_cast<float>(mark);
  });
}

/// A usual mark is a hole where it lies further below the other heights than those lie apart, and
/// by more than 1,000. So a sea floor that passes through -9999 keeps its samples.
void make_holes_at_outlying_marks(io::Rows& heights) {
  const auto is_usual = [](double height) {
    return height <= usual_hole_marks[0] &&
           std::count(usual_hole_marks.begin(), usual_hole_marks.end(), height) != 0;
  };
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  bool marked = false;
  for (std::size_t row = 0, rows = heights.size(); row < rows; ++row) {
    for (std::size_t column = 0; column < heights.width(); ++column) {
      const double height = heights(row, column);
      if (is_usual(height)) {
        marked = true;
      } else if (std::isfinite(height)) {
        low = std::min(low, height);
        high = std::max(high, height);
      }
    }
  }
  if (!marked) return;
  make_holes_where(heights, [&](double height) {
    return is_usual(height) && low - height > std::max(high - low, 1000.0);
  });
}

}  // namespace

void mark_holes(StoredMap& stored, const io::HoleOptions& options) {
  io::Rows& heights = stored.map.heights;
  make_holes_where(heights, [](double height) {
    return std::abs(height) > largest_height && std::isfinite(height);
  });
  if (stored.no_data) make_holes_at(heights, *stored.no_data);
  if (options.no_data) make_holes_at(heights, *options.no_data);
  if (stored.no_data || options.no_data) return;
  if (stored.default_no_data) make_holes_at(heights, *stored.default_no_data);
  make_holes_at_outlying_marks(heights);
}

}  // namespace kerf::detail
