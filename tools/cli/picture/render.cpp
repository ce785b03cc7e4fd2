#include "picture/render.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "picture/legend.hpp"
#include "picture/pixel_walls.hpp"

namespace kerf::cli {
namespace {

/// A main light over the viewer's left shoulder, and a weak one from the right: from 0 to 1.
double light_on(const Sight& sight, const Camera& camera) {
  const Double3 normal = camera.seen(sight.facing);
  return 0.85 * std::max(dot(normal, {-0.48, 0.64, 0.6}), 0.0) +
         0.25 * std::max(dot(normal, {0.8, 0, 0.6}), 0.0);
}

/// A low sun from the left, which shows gentle slopes better.
double sunlight_on(const Sight& sight, const Camera& camera) {
  return std::max(0.6 * sight.facing[2] - 0.9 * camera.seen(sight.facing)[0], 0.0);
}

ColorScale scale_for_depths(const Subject& subject, const Camera& camera) {
  Double2 range = {HUGE_VAL, -HUGE_VAL};
  for (const Sight& sight : survey(subject, camera)) {
    range = {std::min(range[0], sight.depth), std::max(range[1], sight.depth)};
  }
  return ColorScale::around(Palette::sequential, range[0], range[1]);
}

/// Terrain blocks little of the sky, and would be blank on a scale up to 1.
ColorScale scale_for_occlusion(const Subject& subject, const Camera& camera) {
  const std::vector<double> shares = occlusion_of(survey(subject, camera), subject, camera);
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  const double mean = sum / static_cast<double>(shares.size() + 1);
  return ColorScale::around(Palette::grey, 0, std::clamp(10 * mean, 0.25, 1.0));
}

ColorScale scale_for_pixels(const PixelWalls& walls, const Subject& subject, const Camera& camera) {
  std::vector<WallArea> areas;
  for (const double thickness : walls.of_each(survey(subject, camera))) {
    areas.emplace_back(static_cast<float>(thickness), 1);
  }
  return scale_for_walls(std::move(areas));
}

Color normal_color(const Double3& normal) { return 0.5 * (normal + Double3{1, 1, 1}); }

std::uint32_t instance_number(const PictureOptions& options, std::uint32_t instance) {
  return options.instance_numbers.empty() ? instance : options.instance_numbers[instance];
}

/// One kind of picture. Its coloring may add to the legend.
struct Style {
  Style(const PictureOptions& options, const Subject& subject, const Camera& camera,
        const Undercuts& drafts) {
    if (options.color == "shading") {
      color_each([&](const Sight& sight) {
        if (subject.terrain != nullptr) {
          return (0.15 + sunlight_on(sight, camera)) * Color{0.95, 0.91, 0.8};
        }
        return (0.4 + 0.7 * light_on(sight, camera)) * Color{0.80, 0.86, 0.94};
      });
    } else if (options.color == "instance") {
      color_each([&](const Sight& sight) {
        return (0.72 + 0.34 * light_on(sight, camera)) *
               numbered_color(instance_number(options, sight.instance));
      });
    } else if (options.color == "normals") {
      legend.title = "normal";
      for (std::size_t k = 0; k < 6; ++k) {
        Double3 normal{};
        normal[k / 2] = k % 2 == 0 ? 1 : -1;
        legend.swatches.emplace_back(std::string{"+-"[k % 2], "xyz"[k / 2]}, normal_color(normal));
      }
      color_each([](const Sight& sight) { return normal_color(sight.normal); });
    } else if (options.color == "occlusion") {
      legend = {"occlusion", options.scale ? ColorScale(Palette::grey, options.scale->low(),
                                                        options.scale->high())
                                           : scale_for_occlusion(subject, camera)};
      coloring = [&](std::span<const Sight> sights) {
        std::vector<Color> colors;
        for (const double share : occlusion_of(sights, subject, camera)) {
          colors.push_back(color_of(share));
        }
        return colors;
      };
    } else if (options.color == "depth") {
      legend = {"depth", options.scale ? *options.scale : scale_for_depths(subject, camera)};
      color_each([this](const Sight& sight) { return color_of(sight.depth); });
    } else if (options.color == "draft") {
      legend = {"draft", scale_for_drafts(options.scale)};
      legend.swatches.emplace_back("undercut", undercut_color);
      color_each([&](const Sight& sight) {
        const std::uint64_t i = subject.model->first_triangle(sight.instance) + sight.triangle;
        return (0.86 + 0.16 * light_on(sight, camera)) *
               (drafts.undercut[i] != 0 ? undercut_color : color_of(drafts.draft[i]));
      });
    } else {
      const PixelWalls walls(subject, camera, options.cone);
      legend = {"thickness",
                options.scale ? *options.scale : scale_for_pixels(walls, subject, camera)};
      coloring = [this, walls, &camera](std::span<const Sight> sights) {
        const std::vector<double> thickness = walls.of_pixels(sights);
        std::vector<Color> colors;
        for (std::size_t i = 0; i < sights.size(); ++i) {
          // The light is faint, so that colours can still be read off the legend.
          colors.push_back((0.86 + 0.16 * light_on(sights[i], camera)) * color_of(thickness[i]));
        }
        return colors;
      };
    }
  }
  Style(const Style&) = delete;
  Style& operator=(const Style&) = delete;
  ~Style() = default;

  template <class ColorOfSight>
  void color_each(ColorOfSight color) {
    coloring = [color](std::span<const Sight> sights) {
      std::vector<Color> colors(sights.size());
      std::transform(sights.begin(), sights.end(), colors.begin(), color);
      return colors;
    };
  }

  Color color_of(double value) {
    const ColorScale& scale = *legend.scale;
    const double unseen = (scale.high() - scale.low()) / 200;
    if (std::isfinite(value)) {
      legend.below = legend.below || value < scale.low() - unseen;
      legend.above = legend.above || value > scale.high() + unseen;
    } else if (legend.swatches.empty() || legend.swatches.back().first != "none") {
      legend.swatches.emplace_back("none", no_value_color);
    }
    return scale(value);
  }

  Legend legend;
  Coloring coloring;
};

/// Empty unless the image has room for every instance.
Legend instance_legend(const Subject& subject, const Image& image, const PictureOptions& options) {
  const std::uint32_t count = subject.model != nullptr ? subject.model->instance_count() : 1;
  Legend legend;
  if (std::cmp_greater(count, most_swatches(image))) return legend;
  legend.title = "instance";
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t number = instance_number(options, i);
    legend.swatches.emplace_back(std::to_string(number), numbered_color(number));
  }
  return legend;
}

Image picture_of(const Subject& subject, const PictureOptions& options, const Undercuts& drafts) {
  Image image(options.size[0], options.size[1]);
  const Legend instances =
      options.color == "instance" ? instance_legend(subject, image, options) : Legend{};
  const bool plain =
      options.color == "shading" || (options.color == "instance" && instances.swatches.empty());
  const Camera camera(subject, options.viewpoint, image.width() - (plain ? 0 : legend_width(image)),
                      image.height());
  Style style(options, subject, camera, drafts);
  if (options.color == "instance") style.legend = instances;
  paint_subject(image, subject, camera, style.coloring, options.next_band);
  if (!plain) draw_legend(image, style.legend);
  return image;
}

}  // namespace

Image render_picture(const Context& context, const Model& model, const PictureOptions& options) {
  Undercuts drafts;
  if (options.direction) {
    model.as_one_mesh(context, "its bodies are pulled as one")
        .undercuts(*options.direction, drafts);
  }
  Scene scene(context, model, Joining::none);
  return picture_of({scene, &model}, options, drafts);
}

Image render_picture(const Context& context, const io::HeightMap& map,
                     const HeightFieldOptions& placing, const PictureOptions& options) {
  Scene scene(HeightField(context, map.heights, map.grid, placing));
  return picture_of({scene, nullptr, &map}, options, {});
}

}  // namespace kerf::cli
