#include "clash/panels.hpp"

namespace kerf::cli {
namespace {

constexpr unsigned inside_both = 3;

/// `x` and `y` count pixels of a panel.
Double3 window_point(const Window& window, double x, double y) {
  const double pixel = window.width / panel_width;
  return window.middle +
         pixel * ((x - panel_width / 2.0) * window.right + (panel_height / 2.0 - y) * window.up);
}

/// Adds `count` lines from left to right, whose `t` is 0 in the middle of the window.
void add_rows(std::vector<DoubleRay>& lines, const Window& window, int count) {
  for (int row = 0; row < count; ++row) {
    const double y = (row + 0.5) * panel_height / count;
    lines.push_back({window_point(window, panel_width / 2.0, y), window.right});
  }
}

Color glass_color(const std::vector<Crossing>& crossings, const Window& window, bool overlap) {
  Color color = paper_color;
  bool shared = false;
  const Double3 back = window.back();
  const Double3 light = window.light();
  for (std::size_t i = crossings.size(); i-- > 0;) {
    const Crossing& next = crossings[i];
    const double lit = dot(next.normal, light) * (dot(next.normal, back) < 0 ? -1 : 1);
    color = mix(color, (0.8 + 0.25 * lit) * solid_colors[next.solid], 0.36);
    shared = shared || next.inside == inside_both;
  }
  return overlap && shared ? mix(color, overlap_color, 0.7) : color;
}

/// How dark an edge between two neighbouring lines of sight is: one behind a surface is fainter.
double edge_between(const std::vector<Crossing>& one, const std::vector<Crossing>& other) {
  constexpr double cosine_of_sharp = 0.8;
  // Each solid is compared by itself, since flush faces of the two come in either order.
  double darkness = 0;
  for (std::size_t solid = 0; solid < 2; ++solid) {
    const auto own = [solid](const Crossing& crossing) { return crossing.solid == solid; };
    auto i = std::find_if(one.begin(), one.end(), own);
    auto j = std::find_if(other.begin(), other.end(), own);
    for (double strength = 0.6; i != one.end() || j != other.end(); strength = 0.25) {
      if (i == one.end() || j == other.end() || dot(i->normal, j->normal) < cosine_of_sharp) {
        darkness = std::max(darkness, strength);
        break;
      }
      i = std::find_if(i + 1, one.end(), own);
      j = std::find_if(j + 1, other.end(), own);
    }
  }
  return darkness;
}

/// A section at two samples across a pixel. A sample has a bit for each solid that holds it, and
/// two bits higher one for each whose outline passes through it.
class SectionSamples {
 public:
  static constexpr int columns = 2 * panel_width;
  static constexpr int rows = 2 * panel_height;

  void mark(int column, int row, unsigned bits) {
    if (column < 0 || column >= columns || row < 0 || row >= rows) return;
    samples_[static_cast<std::size_t>(row) * columns + column] |= static_cast<std::uint8_t>(bits);
  }

  void mark_outline(int column, int row, std::size_t solid) {
    for (int k = 0; k < 4; ++k) mark(column - k % 2, row - k / 2, 4U << solid);
  }

  [[nodiscard]] Color pixel(int x, int y) const {
    Color sum{};
    for (int k = 0; k < 4; ++k) {
      const int sample = (2 * y + k / 2) * columns + 2 * x + k % 2;
      sum = sum + colors_[samples_[sample]];
    }
    return 0.25 * sum;
  }

 private:
  static std::array<Color, 16> sample_colors() {
    std::array<Color, 16> colors = {paper_color, mix(paper_color, solid_colors[0], 0.6),
                                    mix(paper_color, solid_colors[1], 0.6), overlap_color};
    std::fill_n(&colors[4], 4, 0.55 * solid_colors[0]);
    std::fill_n(&colors[8], 4, 0.65 * solid_colors[1]);
    std::fill_n(&colors[12], 4, ink_color);
    return colors;
  }

  std::array<Color, 16> colors_ = sample_colors();
  std::vector<std::uint8_t> samples_ = std::vector<std::uint8_t>(std::size_t{columns} * rows);
};

}  // namespace

void draw_through(Image& image, int left, PairRays& rays, const Window& window, bool overlap) {
  std::vector<DoubleRay> lines;
  lines.reserve(std::size_t{panel_width} * panel_height);
  const Double3 ahead = -1 * window.back();
  for (int y = 0; y < panel_height; ++y) {
    for (int x = 0; x < panel_width; ++x) {
      lines.push_back({window_point(window, x + 0.5, y + 0.5), ahead});
    }
  }
  rays.cast(std::move(lines));
  // Those of the row above, and from the left on those of this row.
  std::vector<std::vector<Crossing>> row(panel_width);
  std::vector<Crossing> here;
  for (int i = 0; i < panel_width * panel_height; ++i) {
    const int x = i % panel_width;
    const int y = i / panel_width;
    rays.crossings(i, here);
    const double edge = std::max(x == 0 ? 0 : edge_between(here, row[x - 1]),
                                 y == 0 ? 0 : edge_between(here, row[x]));
    if (!here.empty() || edge > 0) {
      image.paint(left + x, y, mix(glass_color(here, window, overlap), ink_color, edge));
    }
    std::swap(here, row[x]);
  }
}

void draw_section(Image& image, int left, PairRays& rays, const Window& window) {
  constexpr int columns = SectionSamples::columns;
  constexpr int rows = SectionSamples::rows;
  // Rows fill the solids. Columns add the outlines that run along the rows.
  std::vector<DoubleRay> lines;
  add_rows(lines, window, rows);
  for (int column = 0; column < columns; ++column) {
    lines.push_back({window_point(window, (column + 0.5) / 2, panel_height / 2.0), -1 * window.up});
  }
  rays.cast(std::move(lines));

  const auto sample_at = [&window](double t, int count) {
    const double place = t / window.width * columns + count / 2.0;
    return static_cast<int>(std::lround(std::clamp(place, -2.0, count + 2.0)));
  };
  SectionSamples samples;
  std::vector<Crossing> found;
  for (int row = 0; row < rows; ++row) {
    rays.crossings(row, found);
    for (std::size_t i = 0; i < found.size(); ++i) {
      const int first = sample_at(found[i].t, columns);
      const int end = i + 1 < found.size() ? sample_at(found[i + 1].t, columns) : first;
      for (int column = first; column < end; ++column) samples.mark(column, row, found[i].inside);
      samples.mark_outline(first, row, found[i].solid);
    }
  }
  for (int column = 0; column < columns; ++column) {
    rays.crossings(rows + column, found);
    for (const Crossing& at : found) samples.mark_outline(column, sample_at(at.t, rows), at.solid);
  }
  for (int y = 0; y < panel_height; ++y) {
    for (int x = 0; x < panel_width; ++x) image.paint(left + x, y, samples.pixel(x, y));
  }
}

std::vector<double> rate_sections(PairRays& rays, std::span<const Window> windows) {
  constexpr int rows = 41;
  std::vector<DoubleRay> lines;
  for (const Window& window : windows) add_rows(lines, window, rows);
  rays.cast(std::move(lines));
  std::vector<double> ratings;
  std::vector<Crossing> found;
  for (const Window& window : windows) {
    const auto share_at = [&window](double t) { return std::clamp(t / window.width, -0.5, 0.5); };
    std::array<double, 2> shown{};
    for (int row = 0; row < rows; ++row) {
      rays.crossings(ratings.size() * rows + row, found);
      for (std::size_t i = 0; i < found.size(); ++i) {
        // An outline counts as a thin strip, since an open surface has nothing else.
        if (std::abs(share_at(found[i].t)) < 0.5) shown[found[i].solid] += 0.01;
        const double span = i == 0 ? 0 : share_at(found[i].t) - share_at(found[i - 1].t);
        for (std::size_t solid = 0; solid < 2 && i != 0; ++solid) {
          if ((found[i - 1].inside >> solid & 1) != 0) shown[solid] += span;
        }
      }
    }
    ratings.push_back(shown[0] * shown[1] + 1e-6 * (shown[0] + shown[1]));
  }
  return ratings;
}

}  // namespace kerf::cli
