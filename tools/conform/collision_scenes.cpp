#include "conform/collision_scenes.hpp"

namespace kerf::conform {
namespace {

Table clash_table() {
  return {"clashes", "clash", {"a", "b", "kind", "decided", "distance", "depth", "x", "y", "z"}};
}

}  // namespace

Soup grid_triangles(std::size_t count, int size, std::uint64_t seed) {
  Dice dice(seed);
  const auto point = [&](int end) {
    return Float3{static_cast<float>(dice.whole(0, end)), static_cast<float>(dice.whole(0, end)),
                  static_cast<float>(dice.whole(0, end))};
  };
  Soup soup;
  for (std::size_t i = 0; i < count; ++i) {
    Soup corners{point(2), point(2), point(2)};
    const std::size_t kind = dice.below(16);
    if (kind < 4) corners[0][2] = corners[1][2] = corners[2][2] = 0;
    if (kind == 4) corners = {corners[0], corners[0], corners[0]};
    if (kind == 5) corners[2] = corners[dice.below(2)];
    if (kind == 6) corners = {corners[0], {1, 1, 1}, step({2, 2, 2}, -1, corners[0])};
    std::rotate(corners.begin(), corners.begin() + dice.whole(0, 2), corners.end());
    append(soup, placed(corners, 1, point(size)));
  }
  return soup;
}

std::vector<Double3> box_soup(const Box& box, int cells) {
  const auto at = [&](std::size_t k, int cell) {
    return cell == cells ? box.high[k] : box.low[k] + (box.high[k] - box.low[k]) * cell / cells;
  };
  std::vector<Double3> soup;
  for (std::size_t face = 0; face < 6; ++face) {
    const std::size_t u = (face / 2 + 2 - face % 2) % 3;
    const std::size_t v = (face / 2 + 1 + face % 2) % 3;
    for (int cell = 0; cell < cells * cells; ++cell) {
      for (const int corner : {0, 1, 3, 0, 3, 2}) {
        Double3& p = soup.emplace_back();
        p[face / 2] = at(face / 2, face % 2 == 0 ? 0 : cells);
        p[u] = at(u, cell / cells + corner % 2);
        p[v] = at(v, cell % cells + corner / 2);
      }
    }
  }
  return soup;
}

Soup rounded_soup(const std::vector<Double3>& soup) {
  Soup rounded;
  for (const auto& [x, y, z] : soup)
    rounded.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
  return rounded;
}

BoxHeap::BoxHeap(std::size_t count, int size, const Pose& placed_at, std::uint64_t seed)
    : scene{{rounded_soup(box_soup({{0, 0, 0}, {1, 1, 1}}))}}, place(placed_at) {
  Dice dice(seed);
  for (std::size_t i = 0; i < count; ++i) {
    Box& box = boxes.emplace_back();
    Double3 sides{};
    for (std::size_t k = 0; k < 3; ++k) {
      sides[k] = dice.whole(1, 4);
      box.low[k] = dice.whole(0, size);
      box.high[k] = box.low[k] + sides[k];
    }
    if (i % 4 < 2) {
      const auto part = static_cast<std::uint32_t>(scene.parts.size());
      scene.parts.push_back(rounded_soup(box_soup({{}, sides}, 1 + static_cast<int>(i % 3))));
      scene.instances.push_back({part, nested(place, shift_by(box.low))});
      continue;
    }
    Double3 corner = box.low;
    if (i % 4 == 3) {
      corner[0] = box.high[0];
      sides[0] = -sides[0];
    }
    scene.instances.push_back({0, nested(place, nested(shift_by(corner), scale_by(sides)))});
  }
}

Answer BoxHeap::clashes(const ClashOptions& options) const {
  constexpr double rounding = 0x1p-16;
  const double tolerance = options.tolerance.value_or(0);
  Table table = clash_table();
  for (std::size_t a = 0; a < boxes.size(); ++a) {
    for (std::size_t b = a + 1; b < boxes.size(); ++b) {
      // The box that they share, whose width is negative along an axis with a gap.
      Double3 middle{};
      Double3 width{};
      double squares = 0;
      for (std::size_t k = 0; k < 3; ++k) {
        const double low = std::max(boxes[a].low[k], boxes[b].low[k]);
        const double high = std::min(boxes[a].high[k], boxes[b].high[k]);
        middle[k] = (low + high) / 2;
        width[k] = high - low;
        squares += width[k] < 0 ? width[k] * width[k] : 0;
      }
      const double distance = std::sqrt(squares);
      if (distance > std::max(tolerance, options.clearance)) continue;
      const double ball = std::ranges::min(width);
      const ClashKind kind = ball > tolerance        ? ClashKind::overlap
                             : distance <= tolerance ? ClashKind::touch
                                                     : ClashKind::nearby;
      const double depth = kind == ClashKind::overlap && options.with_depth ? ball : 0;
      table.rows.push_back({static_cast<double>(a), static_cast<double>(b),
                            static_cast<double>(kind), 1, distance, 0.95 * depth, middle[0],
                            middle[1], middle[2]});
      Row& slack = table.slack.emplace_back(
          Row{0, 0, 0, 0, ball > 0 ? 0 : rounding, depth > 0 ? 0.05 * depth + rounding : 0});
      const double shown = kind == ClashKind::overlap ? std::max(0.9 * depth, tolerance) : 0;
      // Nearest points are less sure than their distance, which hardly changes as they slide.
      const double slide = distance > 0 ? 0x1p-8 : rounding;
      for (const double side : width) slack.push_back(std::max(side - shown, 0.0) / 2 + slide);
    }
  }
  return {table};
}

Answer clash_answer(const Clashes& found, const Pose& place) {
  const auto a = found.a.to_vector();
  const auto b = found.b.to_vector();
  const auto kind = found.kind.to_vector();
  const auto decided = found.decided.to_vector();
  const auto distance = found.distance.to_vector();
  const auto depth = found.depth.to_vector();
  const auto point = found.point.to_vector();
  Table table = clash_table();
  for (std::size_t i = 0; i < a.size(); ++i) {
    Row& row = table.rows.emplace_back(Row{static_cast<double>(a[i]), static_cast<double>(b.at(i)),
                                           static_cast<double>(kind.at(i)),
                                           static_cast<double>(decided.at(i)), distance.at(i),
                                           depth.empty() ? 0 : depth.at(i), 0, 0, 0});
    for (std::size_t k = 0; k < 9; ++k)
      row[6 + k / 3] += place[k % 3][k / 3] * (point.at(i)[k % 3] - place[k % 3][3]);
  }
  return {table};
}

std::vector<Double2> rational_circle(int n) {
  std::vector<Double2> round;
  for (int side = 0; side < 4 * n; ++side) {
    const double t = static_cast<double>(side % n) / n;
    Double2 p{(1 - t * t) / (1 + t * t), 2 * t / (1 + t * t)};
    for (int quarter = 0; quarter < side / n; ++quarter) p = {-p[1], p[0]};
    round.push_back(p);
  }
  return round;
}

}  // namespace kerf::conform
