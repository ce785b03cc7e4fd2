#include "drawing/drawing.hpp"

#include <map>
#include <utility>

namespace kerf::cli {

Pose view_along(const Double3& normal) {
  // Dividing, unlike unit(), leaves a normal along an axis exactly 1 long.
  const auto divided = [](const Double3& a, double by) {
    return Double3{a[0] / by, a[1] / by, a[2] / by};
  };
  const auto exact_unit = [&divided](const Double3& a) { return divided(a, length(a)); };
  const Double3 out = exact_unit(
      divided(normal, std::max({std::abs(normal[0]), std::abs(normal[1]), std::abs(normal[2])})));
  const bool along_z = std::abs(out[0]) < 1.0 / 64 && std::abs(out[1]) < 1.0 / 64;
  const Double3 right = exact_unit(cross(along_z ? Double3{0, 1, 0} : Double3{0, 0, 1}, out));
  const Double3 up = cross(out, right);
  return {
      {{right[0], right[1], right[2], 0}, {up[0], up[1], up[2], 0}, {out[0], out[1], out[2], 0}}};
}

std::vector<Polyline> polylines_of(const Sections& sections, std::size_t plane, const Pose& view) {
  std::vector<Polyline> lines;
  const Double3* const points = sections.point.data();
  for (auto loop = sections.loop_offsets[plane]; loop < sections.loop_offsets[plane + 1]; ++loop) {
    Polyline line{{}, sections.closed[loop] != 0};
    for (auto i = sections.point_offsets[loop], end = sections.point_offsets[loop + 1]; i < end;
         ++i) {
      const Double3 seen = placed(view, points[i]);
      const Double2 point{seen[0], seen[1]};
      if (line.points.empty() || point != line.points.back()) line.points.push_back(point);
    }
    if (line.points.size() < 2) continue;
    if (line.closed && line.points.back() == line.points.front()) line.points.pop_back();
    lines.push_back(std::move(line));
  }
  return lines;
}

DrawingUnit drawing_unit(const std::string& name) {
  const std::map<std::string, DrawingUnit> units = {{"micron", {0.001, 13}}, {"millimeter", {1, 4}},
                                                    {"centimeter", {10, 5}}, {"inch", {25.4, 1}},
                                                    {"foot", {304.8, 2}},    {"meter", {1000, 6}}};
  const auto found = units.find(name);
  return found == units.end() ? DrawingUnit() : found->second;
}

}  // namespace kerf::cli
