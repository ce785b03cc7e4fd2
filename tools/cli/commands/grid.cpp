#include <algorithm>
#include <memory>
#include <optional>

#include "command.hpp"
#include "kerf/error.hpp"
#include "kerf/io/grid_writer.hpp"
#include "model/extent.hpp"
#include "model/scene.hpp"
#include "query.hpp"
#include "runtime/path_text.hpp"
#include "surface_file.hpp"

namespace kerf::cli {
namespace {

struct GridFlags {
  ModelFlags mesh;
  std::optional<Double3> origin;
  std::optional<std::array<std::uint64_t, 3>> shape;
  Double3 spacing{};
  std::string values = "distance";
  bool without_sign = false;
  double max_distance = HUGE_VAL;
  std::string output;
  io::GridFormat format = io::GridFormat::npy;
  QueryFlags query;
};

/// Cells that are centred on the model's box and cover it, and one more on each side.
SampleGrid covering_grid(const Model& model, const Double3& spacing) {
  const Box box = extent_of(model, identity_pose);
  if (!box.finite()) {
    throw std::runtime_error(model.name() + " has no surface to cover; give --origin and --shape");
  }
  SampleGrid grid{.spacing = spacing};
  for (std::size_t k = 0; k < 3; ++k) {
    const double count = std::max(1.0, std::ceil((box.high[k] - box.low[k]) / spacing[k])) + 2;
    if (count > 0x1p40) throw UsageError("--spacing is so fine that the grid passes 2^40 samples");
    grid.shape[k] = static_cast<std::uint64_t>(count);
    grid.origin[k] = box.centre()[k] - spacing[k] * (count - 1) / 2;
  }
  return grid;
}

/// The flags that ask for this grid. A .npy file does not say where it lies.
std::string grid_flags_text(const SampleGrid& grid) {
  std::string origin = "--origin";
  std::string spacing = " --spacing";
  std::string shape = " --shape";
  for (std::size_t k = 0; k < 3; ++k) {
    const char separator = k == 0 ? ' ' : ',';
    origin += separator + real_text(grid.origin[k]);
    spacing += separator + real_text(grid.spacing[k]);
    shape += separator + std::to_string(grid.shape[k]);
  }
  return origin + spacing + shape;
}

void run_grid(const GridFlags& flags) {
  const bool distance = flags.values == "distance";
  const bool surface = flags.values == "surface";
  if (flags.origin.has_value() != flags.shape.has_value()) {
    throw UsageError("give both --origin and --shape, or neither for a grid that covers the part");
  }
  if (!distance && (flags.without_sign || std::isfinite(flags.max_distance))) {
    throw UsageError("--unsigned and --max-distance are for --values distance");
  }
  refuse_overwrite(flags.output, flags.mesh.paths);
  refuse_overwrite(flags.query.trace, flags.mesh.paths_and({flags.output}));
  Output output(flags.output);
  Query query(flags.query);
  const Model model(read_model(flags.mesh));
  const SampleGrid grid = flags.origin && flags.shape
                              ? SampleGrid{*flags.origin, flags.spacing, *flags.shape}
                              : covering_grid(model, flags.spacing);
  if (!flags.origin) report("the grid is " + grid_flags_text(grid));
  const bool asks_inside = !surface && !flags.without_sign;
  Scene scene(query.context(), model, asks_inside ? Joining::solids : Joining::none);
  if (asks_inside) scene.report_unless_solid();

  const bool doubles = model.options().precision == Precision::float64;
  const GridOptions options{.max_distance = flags.max_distance, .with_sign = asks_inside};
  GridDistances distances;
  Array<std::uint8_t> marks;
  std::uint64_t done = 0;
  std::uint64_t tally = 0;
  const auto in_reach = [&tally](const auto& found) {
    tally += std::count_if(found.begin(), found.end(), [](auto d) { return std::isfinite(d); });
    return View(found);
  };
  const auto values = [&](const SampleGrid& block) {
    const auto count_of = [](const SampleGrid& g) { return g.shape[0] * g.shape[1] * g.shape[2]; };
    query.bar().next_batch(done, count_of(block), count_of(grid));
    done += count_of(block);
    if (distance) {
      scene.distance_grid(block, distances, options);
      return doubles ? in_reach(distances.doubles) : in_reach(distances.floats);
    }
    surface ? scene.surface_grid(block, marks) : scene.inside_grid(block, marks);
    tally += std::count(marks.begin(), marks.end(), 1);
    return View(marks);
  };
  const Scalar real = doubles ? Scalar::float64 : Scalar::float32;
  io::write_grid(output.file(), flags.format, grid, distance ? real : Scalar::uint8, values);

  const std::string marked = surface ? "on the surface" : "inside";
  query.finish(counted(done, "sample") + " against " + counted(model.triangle_count(), "triangle") +
               ": " + counted(tally, "sample") + " " + (distance ? "in reach" : marked));
}

void parse_grid_spacing(const std::string& text, Double3& spacing) {
  const bool one = text.find(',') == std::string::npos;
  parse_numbers(text, {spacing.data(), one ? 1U : 3U});
  if (one) spacing = {spacing[0], spacing[0], spacing[0]};
  if (std::ranges::min(spacing) <= 0) throw UsageError("the spacing must be above 0");
}

std::array<std::uint64_t, 3> parse_grid_shape(const std::string& text) {
  Double3 counts{};
  parse_numbers(text, counts);
  const auto whole = [&counts](std::size_t k) { return parse_count(real_text(counts[k])); };
  return {whole(0), whole(1), whole(2)};
}

Command grid_command() {
  const auto flags = std::make_shared<GridFlags>();
  Command command{
      "grid",
      "Sample distance, inside or surface cells on a regular grid",
      "Sample (i, j, k) lies at origin + spacing * (i, j, k), and is item [i, j, k] of the array.\n"
      "distance and inside are what 'kerf closest --signed' and 'kerf inside' give there. surface\n"
      "is 1 where the cell round the sample meets a triangle. ParaView and 3D Slicer open NRRD.\n\n"
      "Examples:\n"
      "  kerf grid part.stl --spacing 0.5 -o distance.nrrd\n"
      "  kerf grid part.stl --origin 0,0,0 --spacing 1 --shape 64,64,32 --values inside -o a.npy",
      {{"--origin", "X,Y,Z", "The place of the first sample (default: the grid covers the part)",
        [flags](const std::string& text) { parse_numbers(text, flags->origin.emplace()); }},
       {"--spacing", "S|X,Y,Z", "The distance between samples",
        [flags](const std::string& text) { parse_grid_spacing(text, flags->spacing); }, true},
       {"--shape", "I,J,K", "With --origin: the count of samples along x, y and z",
        [flags](const std::string& text) { flags->shape = parse_grid_shape(text); }},
       {"--values", "KIND", "distance (default; negative inside), inside or surface",
        set_choice(flags->values, {"distance", "inside", "surface"})},
       {"--unsigned", "", "Give distances no sign", set_flag(flags->without_sign)},
       {"--max-distance", "D", "A narrow band: farther samples get an infinite distance",
        set_distance(flags->max_distance)},
       {"-o,--output", "FILE", "Write FILE.npy or FILE.nrrd",
        [flags](const std::string& text) {
          set_text(flags->output)(text);
          try {
            flags->format = io::grid_format(detail::path_from_text(text));
          } catch (const Error& error) {
            throw UsageError(error.what());
          }
        },
        true}},
      [flags] { run_grid(*flags); }};
  add_mesh_options(command, flags->mesh);
  add_query_options(command, flags->query);
  return command;
}

const CommandEntry grid_entry(48, grid_command);

}  // namespace
}  // namespace kerf::cli
