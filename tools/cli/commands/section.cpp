#include <algorithm>
#include <memory>
#include <optional>

#include "command.hpp"
#include "drawing/drawing.hpp"
#include "model/extent.hpp"
#include "model/scene.hpp"
#include "ply_output.hpp"
#include "query.hpp"
#include "surface_file.hpp"

namespace kerf::cli {
namespace {

struct SectionFlags {
  ModelFlags mesh;
  Double3 normal{};
  std::vector<double> heights;
  double step = 0;
  std::string output;
  QueryFlags query;
};

bool names_drawing(const std::string& path) {
  return has_extension(path, ".svg") || has_extension(path, ".dxf");
}

/// The count of the layers whose middles lie below the top of `extent`.
std::size_t layer_count(const Box& extent, double step) {
  constexpr std::size_t most_layers = std::size_t{1} << 25;
  if (!extent.finite()) return 0;
  const double height = extent.high[2] - extent.low[2];
  const double count = std::ceil(height / step - 0.5);
  if (count > most_layers) {
    throw UsageError("--step " + real_text(step) + " cuts a height of " + real_text(height) +
                     " into more than " + counted(most_layers, "layer"));
  }
  return static_cast<std::size_t>(count);
}

/// Chooses how many planes to cut at once: about as many as give two million points. A plane has at
/// most two points for each triangle, which bounds a batch where the last one misleads.
class PlaneBatches {
 public:
  explicit PlaneBatches(std::uint64_t triangles)
      : size_(std::max<std::uint64_t>(1, wanted_points / (triangles + 1))),
        largest_(std::max<std::uint64_t>(64, 16 * size_)) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  void learn(const Sections& found) {
    size_ = std::clamp<std::uint64_t>(
        wanted_points * size_ / (found.point.size() + found.plane_count()), 1,
        std::min(largest_, 4 * size_));
  }

 private:
  static constexpr std::uint64_t wanted_points = 1U << 21;

  std::uint64_t size_;
  std::uint64_t largest_;
};

std::vector<io::Column> section_columns() {
  constexpr auto integer = io::ColumnType::integer;
  return {{"plane", integer},
          {"loop", integer},
          {"closed", integer},
          {"x"},
          {"y"},
          {"z"},
          {"triangle", integer},
          {"area"},
          {"outline", integer},
          {"instance", integer}};
}

void append_section_rows(TableOutput& table, const SceneSections& found, std::uint64_t first_plane,
                         std::uint64_t first_loop) {
  const Sections& cut = found.sections;
  std::vector<std::uint64_t> planes;
  std::vector<std::uint64_t> loops;
  std::vector<std::uint8_t> closed;
  std::vector<double> areas;
  std::vector<std::int64_t> outlines;
  for (std::size_t plane = 0; plane < cut.plane_count(); ++plane) {
    const std::uint64_t first = cut.loop_offsets[plane];
    for (std::uint64_t loop = first; loop < cut.loop_offsets[plane + 1]; ++loop) {
      const std::size_t end = cut.point_offsets[loop + 1];
      const std::uint32_t outline = cut.outline[loop];
      planes.resize(end, first_plane + plane);
      loops.resize(end, first_loop + loop);
      closed.resize(end, cut.closed[loop]);
      areas.resize(end, cut.area[loop]);
      outlines.resize(
          end, outline == miss ? -1 : static_cast<std::int64_t>(first_loop + first + outline));
    }
  }
  table.append({planes, loops, closed, cut.point, found.triangle, areas, outlines, found.instance});
}

void run_section(const SectionFlags& flags) {
  const bool layered = flags.step > 0;
  if (layered != flags.heights.empty()) throw UsageError("give either --at or --step");
  refuse_overwrite(flags.output, flags.mesh.paths);
  refuse_overwrite(flags.query.trace, flags.mesh.paths_and({flags.output}));
  std::optional<TableOutput> table;
  std::optional<Output> drawn;
  if (names_drawing(flags.output)) {
    drawn.emplace(flags.output);
  } else {
    table.emplace(flags.output, section_columns());
  }

  Query query(flags.query);
  const Model model(read_model(flags.mesh));
  DrawingSetup setup{view_along(flags.normal), {}, flags.heights.size(), model.data().unit};
  const bool svg = has_extension(flags.output, ".svg");
  if (layered || svg) setup.extent = extent_of(model, setup.view);
  if (layered) setup.planes = layer_count(setup.extent, flags.step);
  const auto height_of = [&](std::size_t plane) {
    return layered ? setup.extent.low[2] + (static_cast<double>(plane) + 0.5) * flags.step
                   : flags.heights[plane];
  };
  std::unique_ptr<Drawing> drawing;
  if (drawn) drawing = (svg ? svg_drawing : dxf_drawing)(drawn->file(), setup);

  Scene scene(query.context(), model, Joining::solids);
  PlaneBatches batches(model.triangle_count());
  SceneSections found;
  const Sections& cut = found.sections;
  std::vector<double> heights;
  std::uint64_t loops = 0;
  std::uint64_t chains = 0;
  for (std::size_t first = 0; first < setup.planes; first += heights.size()) {
    heights.resize(std::min(batches.size(), setup.planes - first));
    for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = height_of(first + i);
    query.bar().next_batch(first, heights.size(), setup.planes);
    scene.section(flags.normal, heights, found);
    batches.learn(cut);
    if (table) append_section_rows(*table, found, first, loops);
    for (std::size_t i = 0; drawing && i < heights.size(); ++i) {
      drawing->add_plane(first + i, heights[i], polylines_of(cut, i, setup.view));
    }
    loops += cut.loop_count();
    chains += std::count(cut.closed.begin(), cut.closed.end(), 0);
  }
  drawing ? drawing->finish() : table->finish();

  if (chains != 0) report(model.name() + " is not watertight; see 'kerf info' and --weld");
  std::string planes = counted(setup.planes, "plane");
  if (layered && setup.planes != 0) planes += " from " + real_text(height_of(0));
  query.finish(planes + " through " + counted(model.triangle_count(), "triangle") + ": " +
               counted(loops - chains, "closed loop") + " and " + counted(chains, "open chain"));
}

Command section_command() {
  const auto flags = std::make_shared<SectionFlags>();
  Command command{
      "section",
      "Cut a mesh by parallel planes, into loops",
      "The table has a row for each point: "
      "plane,loop,closed,x,y,z,triangle,area,outline,instance.\n"
      "Loops are numbered through all planes. Seen from where the normal points, outlines run\n"
      "anticlockwise, and holes run clockwise and have a negative area. A section is taken just\n"
      "above its plane. An open mesh gives open chains, which end with triangle -1.\n\n"
      "Examples:\n"
      "  kerf section part.stl --normal 0,0,1 --step 0.2 -o layers.svg\n"
      "  kerf section gearbox.step --normal 1,0,0 --at -10,0,10 -o cuts.dxf",
      {{"--normal", "X,Y,Z", "The planes' normal, of any length",
        [flags](const std::string& text) {
          parse_numbers(text, flags->normal);
          if (flags->normal == Double3{}) throw UsageError("the normal cannot be zero");
        },
        true},
       {"--at", "D,D,...", "The planes' distances from zero along the unit normal",
        [flags](const std::string& text) {
          flags->heights.resize(std::count(text.begin(), text.end(), ',') + 1);
          parse_numbers(text, flags->heights);
        }},
       {"--step", "S", "Cut the middle of each layer of this thickness, from the lowest point",
        [flags](const std::string& text) {
          parse_numbers(text, {&flags->step, 1});
          if (flags->step <= 0) throw UsageError("the step must be above 0");
        }},
       table_or_other_option(flags->output, names_drawing, "a drawing, FILE.svg or FILE.dxf,",
                             "a drawing goes to .svg or .dxf")},
      [flags] { run_section(*flags); }};
  add_mesh_options(command, flags->mesh);
  add_query_options(command, flags->query);
  return command;
}

const CommandEntry section_entry(47, section_command);

}  // namespace
}  // namespace kerf::cli
