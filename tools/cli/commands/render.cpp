#include <algorithm>
#include <memory>

#include "command.hpp"
#include "drafts.hpp"
#include "picture/render.hpp"
#include "ply_output.hpp"
#include "query.hpp"
#include "surface_file.hpp"
#include "walls.hpp"

namespace kerf::cli {
namespace {

struct RenderFlags {
  SurfaceFlags surface;
  std::string output;
  PictureOptions picture;
  ConeFlags cone;
  QueryFlags query;
};

void check_render_flags(const RenderFlags& flags) {
  check_surface_flags(flags.surface);
  const bool walls = flags.picture.color == "thickness";
  const bool draft = flags.picture.color == "draft";
  if ((walls || draft) && flags.surface.is_height_map()) {
    throw UsageError("a height map has no walls, so --color " + flags.picture.color +
                     " needs a mesh");
  }
  if (draft != flags.picture.direction.has_value()) {
    throw UsageError(draft ? "--color draft needs --direction X,Y,Z"
                           : "--direction is for --color draft");
  }
  if (!walls && (flags.cone.angle || flags.cone.rays)) {
    throw UsageError("a cone is for --color thickness");
  }
  (void)flags.cone.options();
  if (flags.picture.scale &&
      (flags.picture.color == "shading" || flags.picture.color == "normals" ||
       flags.picture.color == "instance")) {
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

void run_render(const RenderFlags& flags) {
  check_render_flags(flags);
  const bool terrain = flags.surface.is_height_map();
  const io::HeightMap map = terrain ? read_drawable_map(flags.surface) : io::HeightMap{};
  std::optional<Model> model;
  if (!terrain) model.emplace(read_model(flags.surface));
  Output output(flags.output);
  Query query(flags.query);
  const Context& context = query.context();

  PictureOptions options = flags.picture;
  options.cone = flags.cone.options();
  options.next_band = [&query](int first, int count, int total) {
    query.bar().next_batch(first, count, total);
  };
  const Image image =
      terrain ? render_picture(context, map, {flags.surface.options.local_origin}, options)
              : render_picture(context, *model, options);
  image.write_png(output.file());
  const std::uint64_t triangles =
      terrain ? 2 * (map.grid.rows - 1) * (map.grid.columns - 1) : model->triangle_count();
  query.finish(counted(triangles, "triangle") + " in " + std::to_string(image.width()) + " x " +
               std::to_string(image.height()) + " pixels");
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
        set_choice(flags->picture.color,
                   {"shading", "depth", "draft", "instance", "normals", "occlusion", "thickness"})},
       {"--size", "W,H", "The picture's pixels (default 1200,900)",
        [flags](const std::string& text) { flags->picture.size = parse_image_size(text); }},
       {"--view", "AZ,EL", "Look from this azimuth and elevation in degrees (default -60,30)",
        [flags](const std::string& text) {
          Double2 angles{};
          parse_numbers(text, angles);
          flags->picture.viewpoint = {angles[0], angles[1], flags->picture.viewpoint.up};
        }},
       {"--up", "AXIS", "The axis that points up: x, y or z (default)",
        [flags](const std::string& text) {
          std::string axis;
          set_choice(axis, {"x", "y", "z"})(text);
          flags->picture.viewpoint.up = axis[0] - 'x';
        }},
       direction_option(flags->picture.direction, false),
       range_option(flags->picture.scale)},
      [flags] { run_render(*flags); }};
  add_cone_options(command, flags->cone);
  add_surface_options(command, flags->surface);
  add_query_options(command, flags->query);
  return command;
}

const CommandEntry render_entry(50, render_command);

}  // namespace
}  // namespace kerf::cli
