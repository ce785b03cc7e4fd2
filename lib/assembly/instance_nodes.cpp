#include "assembly/instance_nodes.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace kerf::detail {
namespace {

using ChildBoxes = std::array<Bounds, 4>;

bool is_empty(const Bounds& box) { return !(box.low[0] <= box.high[0]); }

std::uint32_t float_word(double number) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

// The box round all four, with its planes moved outwards to floats.
Bounds float_box_round(const ChildBoxes& boxes) {
  Bounds whole;
  for (const Bounds& box : boxes) whole.add(box);
  if (is_empty(whole)) return whole;
  const auto outwards = [](double plane, double way) {
    constexpr double most = std::numeric_limits<float>::max();
    const double moved = plane + way * (std::abs(plane) * 0x1p-23 + 0x1p-126);
    return static_cast<float>(std::clamp(moved, -most, most));
  };
  for (std::size_t k = 0; k < 3; ++k) {
    whole.low[k] = outwards(whole.low[k], -1);
    whole.high[k] = outwards(whole.high[k], 1);
  }
  return whole;
}

// As cl/tree/quantise.h: the children's lows along one axis, and then their highs.
std::array<std::uint32_t, 2> quantise(const ChildBoxes& boxes, const Bounds& whole, std::size_t k) {
  const double size = whole.high[k] - whole.low[k];
  if (!(size > 0x1p-100 && size < 0x1p100)) return {0, 0xFFFFFFFF};
  const double scale = 255 / size;
  std::array<std::uint32_t, 2> planes{};
  for (std::size_t i = 0; i < 4; ++i) {
    const double below = std::clamp((boxes[i].low[k] - whole.low[k]) * scale, 0.0, 255.0);
    const double above = std::clamp((whole.high[k] - boxes[i].high[k]) * scale, 0.0, 255.0);
    planes[0] |= static_cast<std::uint32_t>(below) << 8 * i;
    planes[1] |= (255 - static_cast<std::uint32_t>(above)) << 8 * i;
  }
  return planes;
}

ChildBoxes aligned_boxes(const NodeChildren& children) {
  return {children[0].box, children[1].box, children[2].box, children[3].box};
}

void encode_links(const NodeChildren& children, std::uint32_t* words) {
  for (std::size_t i = 0; i < 4; ++i)
    words[i] = is_empty(children[i].box) ? miss : children[i].link;
}

Double3 unit_in_floats(const Double3& v) {
  const double length = length3(v);
  return {static_cast<float>(v[0] / length), static_cast<float>(v[1] / length),
          static_cast<float>(v[2] / length)};
}

// Axes along a hull's longest side, and as near to its second as may be.
Matrix3 axes_of_hull(const Hull& hull) {
  Matrix3 sides = hull.halves;
  std::ranges::sort(sides, {}, [](const Double3& side) { return -dot3(side, side); });
  const Double3 across = cross3(cross3(sides[0], sides[1]), sides[0]);
  if (!std::isnormal(dot3(across, across))) return coordinate_axes;
  const Double3 x = unit_in_floats(sides[0]);
  const Double3 y = unit_in_floats(across);
  return std::abs(dot3(x, y)) < 0x1p-22 ? Matrix3{x, y, cross3(x, y)} : coordinate_axes;
}

// A child's aligned box keeps boxes round boxes from growing at every level.
ChildBoxes boxes_along(const NodeChildren& children, const Matrix3& axes) {
  ChildBoxes boxes;
  for (std::size_t i = 0; i < 4; ++i) {
    if (is_empty(children[i].box)) continue;
    const Bounds one = children[i].hull.box_along(axes);
    const Bounds other = Hull::of_box(children[i].box, coordinate_axes).box_along(axes);
    for (std::size_t k = 0; k < 3; ++k) {
      boxes[i].low[k] = std::max(one.low[k], other.low[k]);
      boxes[i].high[k] = std::min(one.high[k], other.high[k]);
    }
  }
  return boxes;
}

// The node's own box counts too, as its parent's is fitted round that.
double cost_of_boxes(const ChildBoxes& boxes) {
  Bounds whole;
  double cost = 0;
  for (const Bounds& box : boxes) {
    whole.add(box);
    cost += box_area(box);
  }
  return cost + box_area(whole) / 4;
}

}  // namespace

double box_area(const Bounds& box) { return is_empty(box) ? 0 : box.half_area(); }

Bounds encode_node(const NodeChildren& children, std::uint32_t* words) {
  const ChildBoxes boxes = aligned_boxes(children);
  const Bounds whole = float_box_round(boxes);
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [lows, highs] = quantise(boxes, whole, k);
    words[k] = float_word(whole.low[k]);
    words[4 + k] = float_word(whole.high[k]);
    words[k == 0 ? 3 : 6 + 2 * k] = lows;
    words[k == 0 ? 7 : 7 + 2 * k] = highs;
  }
  encode_links(children, words + 12);
  return whole;
}

OrientedBox encode_oriented_node(const NodeChildren& children, std::uint32_t* words) {
  Matrix3 axes = coordinate_axes;
  ChildBoxes boxes = aligned_boxes(children);
  const Bounds aligned = float_box_round(boxes);
  // Depths overflow in a box that reaches further than this from zero.
  const bool safe = !is_empty(aligned) && aligned.reach() < 0x1p60;
  double least = cost_of_boxes(boxes);
  for (const NodeChild& child : children) {
    if (!safe || is_empty(child.box)) continue;
    const Matrix3 tried = axes_of_hull(child.hull);
    const ChildBoxes along = boxes_along(children, tried);
    if (const double cost = cost_of_boxes(along); cost < least) {
      least = cost;
      axes = tried;
      boxes = along;
    }
  }
  const Bounds whole = float_box_round(boxes);
  const Double3 start = safe ? whole.low : Double3{};
  const Double3 sides = safe ? plus3(whole.high, whole.low, -1) : Double3{};
  const double slack = (sum_of_sizes3(start) + sum_of_sizes3(sides)) * 0x1p-20 + 0x1p-70;
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [lows, highs] = quantise(boxes, whole, k);
    words[k] = float_word(axes[0][k]);
    words[4 + k] = float_word(axes[1][k]);
    words[8 + k] = float_word(sides[k] / 255);
    words[4 * k + 3] = float_word(start[k]);
    words[12 + 2 * k] = lows;
    words[13 + 2 * k] = highs;
  }
  words[18] = float_word(sum_of_sizes3(sides));
  words[19] = float_word(safe ? slack : Bounds::infinity);
  encode_links(children, words + 20);
  for (std::size_t i = 0; i < 4; ++i) {
    const NodeChild& child = children[i];
    if (child.only_link != miss && box_area(boxes[i]) < 2 * child.area)
      words[20 + i] = child.only_link;
  }
  if (is_empty(aligned)) return {};
  // The axes are not quite at right angles, so undoing them by their transpose errs a little.
  OrientedBox result{aligned, Hull::of_box(whole, axes), box_area(whole)};
  result.hull.margin = slack;
  return result;
}

}  // namespace kerf::detail
