#include "walls.hpp"

#include <cmath>
#include <utility>

namespace kerf::cli {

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

}  // namespace kerf::cli
