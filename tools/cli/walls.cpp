#include "walls.hpp"

#include <algorithm>
#include <utility>

namespace kerf::cli {
namespace {

// The thickness that `share` of the area does not exceed. The walls are sorted, and not empty.
float wall_at_share(const std::vector<WallArea>& walls, double share) {
  double left = 0;
  for (const WallArea& wall : walls) left += share * wall.second;
  for (const auto& [thickness, area] : walls) {
    left -= area;
    if (left <= 0) return thickness;
  }
  return walls.back().first;
}

}  // namespace

ThicknessOptions ConeFlags::options() const {
  if (rays && !angle) throw UsageError("--cone-rays needs --cone DEGREES");
  ThicknessOptions chosen;
  chosen.cone_angle = angle.value_or(chosen.cone_angle);
  chosen.rays = rays.value_or(chosen.rays);
  return chosen;
}

double parse_cone_angle(const std::string& text) {
  double angle = 0;
  parse_numbers(text, {&angle, 1});
  if (angle < 0 || angle >= 90) throw UsageError("the angle must be at least 0 and below 90");
  return angle;
}

void add_cone_options(Command& command, ConeFlags& flags) {
  command.options.push_back(
      {"--cone", "DEGREES", "Take the smallest thickness within this angle of the normal",
       [&flags](const std::string& text) { flags.angle = parse_cone_angle(text); }});
  command.options.push_back(
      {"--cone-rays", "N", "The rays in that cone (default 16)", [&flags](const std::string& text) {
         const std::uint64_t rays = parse_count(text);
         if (rays < 1 || rays > 1024) {
           throw UsageError("a cone needs 1 to 1024 rays");
         }
         flags.rays = static_cast<std::uint32_t>(rays);
       }});
}

Option range_option(std::optional<ColorScale>& scale) {
  return {"--range", "LOW,HIGH", "The ends of the scale of colours, in place of kerf's choice",
          [&scale](const std::string& text) {
            Double2 range{};
            parse_numbers(text, range);
            if (!std::isnormal(range[1] - range[0]) || range[0] > range[1]) {
              throw UsageError("LOW must be less than HIGH");
            }
            scale.emplace(Palette::sequential, range[0], range[1]);
          }};
}

ColorScale scale_for_walls(const Model& model, const ModelWalls& walls) {
  std::vector<WallArea> areas;
  for (const auto& [instance, count] : walls.distinct()) {
    for (std::size_t i = 0; i < model.triangle_count(instance); ++i) {
      const float thickness = walls.thickness(instance, i);
      areas.emplace_back(thickness, static_cast<double>(count) * walls.area(instance, i));
    }
  }
  return scale_for_walls(std::move(areas));
}

ColorScale scale_for_walls(std::vector<WallArea> areas) {
  std::erase_if(areas, [](const WallArea& wall) { return !std::isfinite(wall.first); });
  if (areas.empty()) return {Palette::sequential, 0, 1};
  std::sort(areas.begin(), areas.end());
  const float median = wall_at_share(areas, 0.5);
  std::erase_if(areas, [median](const WallArea& wall) { return wall.first > 3.001 * median; });
  return ColorScale::around(Palette::sequential, areas.front().first, wall_at_share(areas, 0.95));
}

}  // namespace kerf::cli
