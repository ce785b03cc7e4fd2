#include "clash/pictures.hpp"

#include <numbers>

#include "clash/panels.hpp"
#include "picture/lettering.hpp"

namespace kerf::cli {
namespace {

constexpr int panel_gap = 8;
constexpr int caption_height = 24;

/// The view of `kerf render`, which holds `boxes` in an image of this shape.
Window window_round(const std::vector<Box>& boxes, double width_over_height) {
  constexpr double root = std::numbers::sqrt3;
  Window window{.right = {root / 2, 0.5, 0}, .up = {-0.25, root / 4, root / 2}};
  Pose view{};
  const std::array axes = {window.right, window.up, window.back()};
  for (std::size_t k = 0; k < 3; ++k) view[k] = {axes[k][0], axes[k][1], axes[k][2], 0};
  Box seen;
  for (const Box& box : boxes) seen.add(placed(view, box));
  for (std::size_t k = 0; k < 3; ++k) window.middle = window.middle + seen.centre()[k] * axes[k];
  const Double3 sides = seen.high - seen.low;
  window.width = 1.06 * std::max(sides[0], sides[1] * width_over_height);
  if (!(window.width > 0)) window.width = 1;
  return window;
}

/// Where a point is seen, in pixels.
Double2 pixel_of(const Window& window, const Double3& point, int width, int height) {
  const Double3 offset = width / window.width * (point - window.middle);
  return {width / 2.0 + dot(offset, window.right), height / 2.0 - dot(offset, window.up)};
}

/// With an inner radius of 0 or less, a disc.
void draw_ring(Image& image, const Double2& centre, double inner, double outer,
               const Color& color) {
  const auto [left, top] =
      std::array{static_cast<int>(centre[0] - outer - 1), static_cast<int>(centre[1] - outer - 1)};
  for (int y = top; y <= top + 2 * outer + 2; ++y) {
    for (int x = left; x <= left + 2 * outer + 2; ++x) {
      const double radius = std::hypot(x + 0.5 - centre[0], y + 0.5 - centre[1]);
      const double share = std::min(radius - inner, outer - radius) + 0.5;
      if (share > 0) image.paint(x, y, color, std::min(share, 1.0));
    }
  }
}

/// A panel's frame, the ring round the clash, a title and a bar of a round length.
void finish_panel(Image& image, int left, const Window& window, const Double3& place,
                  const std::string& title) {
  const Double2 seen = pixel_of(window, place, panel_width, panel_height);
  draw_ring(image, {left + seen[0], seen[1]}, 9, 13, paper_color);
  draw_ring(image, {left + seen[0], seen[1]}, 10, 12, ink_color);
  const auto line = [&](int x, int y, int width, int height, const Color& color) {
    for (int i = 0; i < width * height; ++i)
      image.paint(left + x + i % width, y + i / width, color);
  };
  for (const int y : {0, panel_height - 1}) line(0, y, panel_width, 1, no_value_color);
  for (const int x : {0, panel_width - 1}) line(x, 0, 1, panel_height, no_value_color);

  const double most = window.width / 3;
  const double power = std::pow(10, std::floor(std::log10(most)));
  const double bar = power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
  const int pixels = static_cast<int>(std::lround(bar / window.width * panel_width));
  constexpr int middle = panel_height + caption_height / 2;
  constexpr int bar_start = 125;
  const Pen pen = [&](int x, int y, double share) { image.paint(left + x, y, ink_color, share); };
  draw_text(pen, title, 2, middle, 9);
  line(bar_start, middle - 1, pixels, 2, ink_color);
  for (const int x : {0, pixels - 1}) line(bar_start + x, middle - 4, 1, 8, ink_color);
  draw_text(pen, short_text(bar, 3), bar_start + pixels + 6, middle, 9);
}

Color kind_color(ClashKind kind) {
  if (kind == ClashKind::overlap) return overlap_color;
  return kind == ClashKind::touch ? Color{0.05, 0.48, 0.3} : Color{0.42, 0.3, 0.78};
}

/// The part of a box that lies within another, which it touches.
Box clipped(Box box, const Box& bounds) {
  for (std::size_t k = 0; k < 3; ++k) {
    box.low[k] = std::clamp(box.low[k], bounds.low[k], bounds.high[k]);
    box.high[k] = std::clamp(box.high[k], bounds.low[k], bounds.high[k]);
  }
  return box;
}

}  // namespace

Image draw_overview(Solids& solids, const std::vector<ClashGroup>& groups) {
  constexpr int width = 3 * panel_width + 2 * panel_gap;
  constexpr int height = 2 * panel_height;
  const Window window = window_round(solids.boxes(), 1.0 * width / height);
  Box all;
  for (const Box& box : solids.boxes()) all.add(box);
  const Double3 back = window.back();
  std::vector<DoubleRay> rays;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Double3 across = (x + 0.5 - width / 2.0) * window.right;
      const Double3 upwards = (height / 2.0 - y - 0.5) * window.up;
      rays.push_back({window.middle + window.width / width * (across + upwards) + all.size() * back,
                      -1 * back});
    }
  }
  const InstanceHits hits = solids.assembly().closest_hits(
      rays, {.fields = {.t = false, .uv = false, .point = false}, .with_normal = true});
  Image image(width, height);
  const Double3 light = window.light();
  for (int i = 0; i < width * height; ++i) {
    const InstanceHit hit = hits[i];
    const double lit = hit.side * dot({hit.normal[0], hit.normal[1], hit.normal[2]}, light);
    const bool outline = (i % width != 0 && hits.instance[i - 1] != hit.instance) ||
                         (i >= width && hits.instance[i - width] != hit.instance);
    const double shade = hit ? 0.72 + 0.2 * lit : 1;
    image.paint(i % width, i / width, (outline ? 0.6 * shade : shade) * paper_color);
  }

  std::size_t count = 0;
  for (const ClashGroup& group : groups) count += group.size();
  const double radius = count <= 200 ? 4.5 : 2;
  // The worst go last, and so lie on top.
  for (std::size_t i = groups.size(); i-- > 0;) {
    for (const Clash& clash : groups[i]) {
      const Double2 centre = pixel_of(window, clash.point, width, height);
      draw_ring(image, centre, -1, radius + 1, paper_color);
      draw_ring(image, centre, -1, radius, kind_color(clash.kind));
    }
  }
  return image;
}

std::array<Double3, 3> ClashPainter::axes_at(const Clash& clash, std::uint32_t smaller) const {
  const std::array<Double3, 3> own = axes_of(solids_.bodies().list[smaller].pose);
  const InstancePoint nearest = rays_.nearest(clash.point);
  if (!nearest) return own;
  Double3 across = unit(nearest.point - clash.point);
  // So close to the surface, that direction is mostly rounding.
  if (nearest.distance <= 0x1p-16 * solids_.boxes()[nearest.instance].size()) {
    const Model& model = solids_.model();
    const auto [instance, number] =
        solids_.bodies().locate(model, nearest.instance, nearest.triangle);
    across = model.corners(instance, number - model.first_triangle(instance)).normal();
  }
  if (length(across) == 0) return own;
  const auto is_squarer = [&across](const Double3& one, const Double3& other) {
    return std::abs(dot(one, across)) < std::abs(dot(other, across));
  };
  const Double3 second = unit(cross(across, *std::min_element(own.begin(), own.end(), is_squarer)));
  return {across, second, cross(across, second)};
}

std::vector<Window> ClashPainter::sections_at(const Clash& clash, std::uint32_t smaller,
                                              double width, double offset) {
  const std::array<Double3, 3> axes = axes_at(clash, smaller);
  // A depth or a gap shows only in a plane that holds the first axis. Without one, the nearest face
  // may be any at the place.
  const std::size_t planes = clash.depth > 0 || clash.kind == ClashKind::nearby ? 2 : 3;
  std::vector<Window> windows;
  for (std::size_t k = 0; k < planes; ++k) {
    Double3 right = axes[k == 2 ? 1 : 0];
    Double3 up = axes[k == 0 ? 1 : 2];
    if (std::abs(right[2]) > std::abs(up[2])) std::swap(right, up);
    Window window{clash.point, right, (up[2] < 0 ? -1 : 1) * up, width};
    // The point is often on a face or an edge, where a plane would only graze a solid.
    for (const double side : {-offset, offset}) {
      window.middle = clash.point + side * window.back();
      windows.push_back(window);
    }
  }
  const std::vector<double> ratings = rate_sections(rays_, windows);
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < windows.size(); i += 2) {
    order.push_back(ratings[i + 1] > ratings[i] ? i + 1 : i);
  }
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t i, std::size_t j) { return ratings[i] > ratings[j]; });
  return {windows[order[0]], windows[order[1]]};
}

Image ClashPainter::draw(const Clash& clash) {
  rays_.choose(clash);
  const std::vector<Box>& boxes = solids_.boxes();
  const bool a_is_smaller = boxes[clash.a].size() <= boxes[clash.b].size();
  const std::uint32_t smaller = a_is_smaller ? clash.a : clash.b;
  const Box& large = boxes[a_is_smaller ? clash.b : clash.a];

  // A large part is shown only round a small one.
  const double reach = std::max(boxes[smaller].size() + clash.distance, 0x1p-16 * large.size());
  const Window whole = window_round({boxes[smaller], clipped(large, boxes[smaller].grown(reach))},
                                    1.0 * panel_width / panel_height);
  const double width = reach > 0 ? 2 * reach : 1;
  const double figure = clash.depth > 0 ? clash.depth : clash.distance;
  const double finest = std::min(0x1p-14 * large.size(), width / 8);
  const double close_width = figure > 0 && finest > 0 ? std::max(12 * figure, finest) : width / 8;
  const std::vector<Window> sections =
      sections_at(clash, smaller, width, std::min(width, close_width) / panel_width);
  const bool closer = close_width <= width / 2;
  Window last = sections[closer ? 0 : 1];
  if (closer) last.width = close_width;

  constexpr int step = panel_width + panel_gap;
  Image image(3 * step - panel_gap, panel_height + caption_height);
  draw_through(image, 0, rays_, whole, clash.kind == ClashKind::overlap);
  finish_panel(image, 0, whole, clash.point, "Both parts");
  draw_section(image, step, rays_, sections[0]);
  finish_panel(image, step, sections[0], clash.point, "Section");
  draw_section(image, 2 * step, rays_, last);
  finish_panel(image, 2 * step, last, clash.point, closer ? "Closer" : "Second section");
  return image;
}

}  // namespace kerf::cli
