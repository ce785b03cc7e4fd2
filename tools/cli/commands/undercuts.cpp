#include <algorithm>
#include <memory>

#include "command.hpp"
#include "drafts.hpp"
#include "ply_output.hpp"
#include "query.hpp"
#include "surface_file.hpp"
#include "walls.hpp"

namespace kerf::cli {
namespace {

struct UndercutFlags {
  ModelFlags mesh;
  std::optional<Double3> direction;
  std::optional<ColorScale> scale;
  std::string output;
  QueryFlags query;
};

void write_undercut_mesh(io::OutputFile& file, const Model& model, const Undercuts& found,
                         const ColorScale& scale) {
  const auto draft = [&](std::uint32_t instance, std::size_t triangle) {
    return found.draft[model.first_triangle(instance) + triangle];
  };
  const auto undercut = [&](std::uint32_t instance, std::size_t triangle) {
    return found.undercut[model.first_triangle(instance) + triangle] != 0;
  };
  write_colored_mesh(file, model, "draft", draft, scale,
                     TriangleMark{"undercut", undercut, undercut_color, "magenta"});
}

void run_undercuts(const UndercutFlags& flags) {
  const bool colored = has_extension(flags.output, ".ply");
  if (flags.scale && !colored) throw UsageError("--range is for the colours of -o FILE.ply");
  refuse_overwrite(flags.output, flags.mesh.paths);
  refuse_overwrite(flags.query.trace, flags.mesh.paths_and({flags.output}));
  const Model model(read_model(flags.mesh));

  std::optional<Output> geometry;
  std::optional<TableOutput> table;
  if (colored) {
    geometry.emplace(flags.output);
  } else {
    constexpr auto integer = io::ColumnType::integer;
    table.emplace(flags.output,
                  std::vector<io::Column>{{"triangle", integer}, {"draft"}, {"undercut", integer}});
  }
  Query query(flags.query);
  const Mesh mesh = model.as_one_mesh(query.context(), "its bodies are pulled as one");
  model.report_non_finite(mesh.non_finite_triangles());
  const Undercuts found = mesh.undercuts(*flags.direction);
  if (colored) {
    write_undercut_mesh(geometry->file(), model, found, scale_for_drafts(flags.scale));
  } else {
    table->append({numbered(0, found.size()), found.draft, found.undercut});
    table->finish();
  }
  const auto count = std::count(found.undercut.begin(), found.undercut.end(), 1);
  report("undercut: " + counted(count, "triangle") + ", with an area of " +
         short_text(found.area, 7));
  query.finish("the draft of " + counted(found.size(), "triangle"));
}

Command undercuts_command() {
  const auto flags = std::make_shared<UndercutFlags>();
  Command command{
      "undercuts",
      "Find the draft and the undercuts of a moulded part",
      "The table has the columns triangle,draft,undercut.\n"
      "  draft     in degrees: 90 facing along the direction, 0 parallel, -90 against it\n"
      "  undercut  1 if some of the triangle is hidden both along the direction and against it\n"
      "The summary gives the whole area of those triangles. Several bodies are pulled as one.\n\n"
      "Examples:\n"
      "  kerf undercuts part.stl --direction 0,0,1 -o draft.csv\n"
      "  kerf undercuts part.stl --direction 0,0,1 --range=-2,2 -o draft.ply",
      {direction_option(flags->direction, true), table_or_ply_option(flags->output),
       range_option(flags->scale)},
      [flags] { run_undercuts(*flags); }};
  add_mesh_options(command, flags->mesh);
  add_query_options(command, flags->query);
  return command;
}

const CommandEntry undercuts_entry(49, undercuts_command);

}  // namespace
}  // namespace kerf::cli
