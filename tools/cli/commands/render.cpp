#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "command.hpp"
#include "drafts.hpp"
#include "picture/legend.hpp"
#include "picture/painter.hpp"
#include "picture/pixel_walls.hpp"
#include "ply_output.hpp"
#include "query.hpp"
#include "surface_file.hpp"
#include "walls.hpp"

namespace kerf::cli {
namespace {

struct RenderFlags {
  SurfaceFlags surface;
  std::string output;
  std::string color = "shading";
  std::array<int, 2> size = {1200, 900};
  Viewpoint viewpoint;
  std::optional<ColorScale> scale;
  ConeFlags cone;
  std::optional<Double3> direction;
  QueryFlags query;
};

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

/// One kind of picture. Its coloring may add to the legend.
struct Style {
  Style(const RenderFlags& flags, const Subject& subject, const Camera& camera,
        const Undercuts& drafts) {
    if (flags.color == "shading") {
      color_each([&](const Sight& sight) {
        if (subject.terrain != nullptr) {
          return (0.15 + sunlight_on(sight, camera)) * Color{0.95, 0.91, 0.8};
        }
        return (0.4 + 0.7 * light_on(sight, camera)) * Color{0.80, 0.86, 0.94};
      });
    } else if (flags.color == "instance") {
      color_each([&](const Sight& sight) {
        return (0.72 + 0.34 * light_on(sight, camera)) * numbered_color(sight.instance);
      });
    } else if (flags.color == "normals") {
      legend.title = "normal";
      for (std::size_t k = 0; k < 6; ++k) {
        Double3 normal{};
        normal[k / 2] = k % 2 == 0 ? 1 : -1;
        legend.swatches.emplace_back(std::string{"+-"[k % 2], "xyz"[k / 2]}, normal_color(normal));
      }
      color_each([](const Sight& sight) { return normal_color(sight.normal); });
    } else if (flags.color == "occlusion") {
      legend = {"occlusion",
                flags.scale ? ColorScale(Palette::grey, flags.scale->low(), flags.scale->high())
                            : scale_for_occlusion(subject, camera)};
      coloring = [&](std::span<const Sight> sights) {
        std::vector<Color> colors;
        for (const double share : occlusion_of(sights, subject, camera)) {
          colors.push_back(color_of(share));
        }
        return colors;
      };
    } else if (flags.color == "depth") {
      legend = {"depth", flags.scale ? *flags.scale : scale_for_depths(subject, camera)};
      color_each([this](const Sight& sight) { return color_of(sight.depth); });
    } else if (flags.color == "draft") {
      legend = {"draft", scale_for_drafts(flags.scale)};
      legend.swatches.emplace_back("undercut", undercut_color);
      color_each([&](const Sight& sight) {
        const std::uint64_t i = subject.model->first_triangle(sight.instance) + sight.triangle;
        return (0.86 + 0.16 * light_on(sight, camera)) *
               (drafts.undercut[i] != 0 ? undercut_color : color_of(drafts.draft[i]));
      });
    } else {
      const PixelWalls walls(subject, camera, flags.cone.options());
      legend = {"thickness", flags.scale ? *flags.scale : scale_for_pixels(walls, subject, camera)};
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

void check_render_flags(const RenderFlags& flags) {
  check_surface_flags(flags.surface);
  const bool walls = flags.color == "thickness";
  const bool draft = flags.color == "draft";
  if ((walls || draft) && flags.surface.is_height_map()) {
    throw UsageError("a height map has no walls, so --color " + flags.color + " needs a mesh");
  }
  if (draft != flags.direction.has_value()) {
    throw UsageError(draft ? "--color draft needs --direction X,Y,Z"
                           : "--direction is for --color draft");
  }
  if (!walls && (flags.cone.angle || flags.cone.rays)) {
    throw UsageError("a cone is for --color thickness");
  }
  (void)flags.cone.options();
  if (flags.scale &&
      (flags.color == "shading" || flags.color == "normals" || flags.color == "instance")) {
    throw UsageError("--range is for --color depth, draft, occlusion or thickness");
  }
  refuse_overwrite(flags.output, flags.surface.paths);
  refuse_overwrite(flags.query.trace, flags.surface.paths_and({flags.output}));
}

/// Cells in degrees under heights in metres, or the raw numbers of a PNG, would be drawn as a
/// needle. Such a map is widened rather than flattened, so that a plan view's depths stay its
/// heights.
io::HeightMap read_drawable_map(const SurfaceFlags& flags) {
  io::HeightMap map = read_height_map_file(flags);
  if (flags.spacing || flags.height_scale) return map;
  Grid& grid = map.grid;
  Double2 range = {HUGE_VAL, -HUGE_VAL};
  for (std::size_t i = 0; i < grid.rows * grid.columns; ++i) {
    const double height = map.heights(i / grid.columns, i % grid.columns);
    if (std::isfinite(height)) range = {std::min(range[0], height), std::max(range[1], height)};
  }
  const double width = std::max(std::abs(grid.spacing[0]) * static_cast<double>(grid.columns - 1),
                                std::abs(grid.spacing[1]) * static_cast<double>(grid.rows - 1));
  const double steepness = (range[1] - range[0]) / width;
  if (!(steepness > 2)) return map;
  for (double& spacing : grid.spacing) spacing *= 8 * steepness;
  report(flags.paths.front() + " is " + short_text(steepness, 4) +
         " times as high as it is wide, so it is " + "drawn with --spacing " +
         short_text(grid.spacing[0], 4) + "," + short_text(grid.spacing[1], 4));
  return map;
}

/// Empty unless the image has room for every instance.
Legend instance_legend(const Subject& subject, const Image& image) {
  const std::uint32_t count = subject.model != nullptr ? subject.model->instance_count() : 1;
  Legend legend;
  if (std::cmp_greater(count, most_swatches(image))) return legend;
  legend.title = "instance";
  for (std::uint32_t i = 0; i < count; ++i) {
    legend.swatches.emplace_back(std::to_string(i), numbered_color(i));
  }
  return legend;
}

void run_render(const RenderFlags& flags) {
  check_render_flags(flags);
  const bool terrain = flags.surface.is_height_map();
  const io::HeightMap map = terrain ? read_drawable_map(flags.surface) : io::HeightMap{};
  std::optional<Model> model;
  if (!terrain) model.emplace(flags.surface);
  Output output(flags.output);
  Query query(flags.query);
  const Context& context = query.context();

  Undercuts drafts;
  if (flags.direction) {
    model->as_one_mesh(context, "its bodies are pulled as one").undercuts(*flags.direction, drafts);
  }
  const HeightFieldOptions placing{flags.surface.options.local_origin};
  Scene scene = terrain ? Scene(HeightField(context, map.heights, map.grid, placing))
                        : Scene(context, *model, Joining::none);
  const Subject subject{scene, terrain ? nullptr : &*model, terrain ? &map : nullptr};

  Image image(flags.size[0], flags.size[1]);
  const Legend instances = flags.color == "instance" ? instance_legend(subject, image) : Legend{};
  const bool plain =
      flags.color == "shading" || (flags.color == "instance" && instances.swatches.empty());
  const Camera camera(subject, flags.viewpoint, image.width() - (plain ? 0 : legend_width(image)),
                      image.height());
  Style style(flags, subject, camera, drafts);
  if (flags.color == "instance") style.legend = instances;
  paint_subject(image, subject, camera, style.coloring, query.bar());
  if (!plain) draw_legend(image, style.legend);
  image.write_png(output.file());
  query.finish(counted(scene.triangle_count(), "triangle") + " in " +
               std::to_string(image.width()) + " x " + std::to_string(image.height()) + " pixels");
}

std::array<int, 2> parse_image_size(std::string text) {
  std::replace(text.begin(), text.end(), 'x', ',');
  Double2 size{};
  parse_numbers(text, size);
  for (const double pixels : size) {
    if (pixels < 32 || pixels > 16384 || pixels != std::floor(pixels)) {
      throw UsageError("the width and the height must be whole numbers from 32 to 16384");
    }
  }
  return {static_cast<int>(size[0]), static_cast<int>(size[1])};
}

Command render_command() {
  const auto flags = std::make_shared<RenderFlags>();
  Command command{
      "render",
      "Draw a picture of a mesh or a height map",
      "The projection is parallel, and holds the whole surface. By --color:\n"
      "  shading    lit from the viewer's upper left\n"
      "  depth      the distance behind the nearest point\n"
      "  draft      the angle to the pull of --direction, with undercuts in magenta\n"
      "  instance   a colour for each instance\n"
      "  normals    x, y and z as red, green and blue\n"
      "  occlusion  the share of an even sky's light that is blocked\n"
      "  thickness  the wall behind each pixel, against the surface's normal\n\n"
      "Examples:\n"
      "  kerf render part.stl -o view.png\n"
      "  kerf render part.stl --color thickness --range 1,4 --view 120,-20 -o walls.png\n"
      "  kerf render part.stl --color draft --direction 0,0,1 -o draft.png\n"
      "  kerf render gearbox.step --color instance -o parts.png\n"
      "  kerf render ground.npy --spacing 30,30 --color depth --view -90,90 -o map.png",
      {{"-o,--output", "FILE", "The picture, FILE.png",
        [flags](const std::string& text) {
          if (!has_extension(text, ".png")) throw UsageError("the name must end in .png");
          flags->output = text;
        },
        true},
       {"--color", "BY",
        "shading (default), depth, draft, instance, normals, occlusion or thickness",
        set_choice(flags->color,
                   {"shading", "depth", "draft", "instance", "normals", "occlusion", "thickness"})},
       {"--size", "W,H", "The picture's pixels (default 1200,900)",
        [flags](const std::string& text) { flags->size = parse_image_size(text); }},
       {"--view", "AZ,EL", "Look from this azimuth and elevation in degrees (default -60,30)",
        [flags](const std::string& text) {
          Double2 angles{};
          parse_numbers(text, angles);
          flags->viewpoint = {angles[0], angles[1], flags->viewpoint.up};
        }},
       {"--up", "AXIS", "The axis that points up: x, y or z (default)",
        [flags](const std::string& text) {
          std::string axis;
          set_choice(axis, {"x", "y", "z"})(text);
          flags->viewpoint.up = axis[0] - 'x';
        }},
       direction_option(flags->direction, false),
       range_option(flags->scale)},
      [flags] { run_render(*flags); }};
  add_cone_options(command, flags->cone);
  add_surface_options(command, flags->surface);
  add_query_options(command, flags->query);
  return command;
}

const CommandEntry render_entry(50, render_command);

}  // namespace
}  // namespace kerf::cli
