#include <algorithm>
#include <memory>

#include "command.hpp"
#include "mesh_pair.hpp"
#include "model/meeting.hpp"

namespace kerf::cli {
namespace {

struct IntersectionFlags : MeshPairFlags {
  bool any = false;
  bool check = false;
};

void write_pairs(const ModelPairs& pairs, const Model& a, const Model& b, TableOutput& table) {
  constexpr std::size_t pairs_at_once = std::size_t{1} << 19;
  for (std::size_t first = 0; first < pairs.size(); first += pairs_at_once) {
    const auto some =
        std::span(pairs).subspan(first, std::min(pairs_at_once, pairs.size() - first));
    std::vector<std::array<std::uint32_t, 2>> instances;
    for (const auto& [of_a, of_b] : some) {
      instances.push_back({a.instance_of(of_a), b.instance_of(of_b)});
    }
    table.append({View(some[0].data(), some.size(), 2, sizeof some[0]), instances});
  }
}

std::vector<io::Column> intersection_columns(bool any) {
  constexpr auto integer = io::ColumnType::integer;
  if (any) return {{"intersects", integer}};
  return {{"triangle_a", integer},
          {"triangle_b", integer},
          {"instance_a", integer},
          {"instance_b", integer}};
}

void run_intersections(const IntersectionFlags& flags) {
  const ModelPair models(flags);
  TableOutput table(flags.output, intersection_columns(flags.any));
  Query query(flags.query);
  const Context& context = query.context();
  const BodyMeshes a(context, models.a, Joining::none);
  std::optional<BodyMeshes> b;
  if (models.b) b.emplace(context, *models.b, Joining::none);

  bool found = false;
  std::string summary = counted(models.a.triangle_count(), "triangle") + " against " +
                        (b ? counted(models.b->triangle_count(), "triangle") : "each other") + ": ";
  if (flags.any) {
    found = b ? models_intersect(a, *b) : model_intersects_itself(context, a);
    const std::int32_t cell = found ? 1 : 0;
    table.append({View(&cell, 1)});
    summary += found ? "some intersect" : "none intersects";
  } else {
    const ModelPairs pairs = b ? model_intersections(a, *b) : model_self_intersections(context, a);
    write_pairs(pairs, models.a, b ? *models.b : models.a, table);
    found = !pairs.empty();
    summary += counted(pairs.size(), "intersecting pair");
  }
  table.finish();
  query.finish(summary);
  if (flags.check && found) throw CheckFailed();
}

Command intersections_command() {
  const auto flags = std::make_shared<IntersectionFlags>();
  Command command{
      "intersections",
      "List the triangles of two meshes that meet, or those of one that cross each other",
      "The table has the columns triangle_a,triangle_b,instance_a,instance_b. Within one mesh, a\n"
      "common edge or vertex is no intersection. A part that is buried in another meets none of\n"
      "its triangles: 'kerf clash' and 'kerf clearance' find that.\n\n"
      "Examples:\n"
      "  kerf intersections scan.obj -o crossings.csv\n"
      "  kerf intersections housing.stl shaft.stl --any --check",
      {{"--any", "", "Stop at the first pair, and write only the column intersects: 0 or 1",
        set_flag(flags->any)},
       {"--check", "", "End with status 3 if there is a pair", set_flag(flags->check)}},
      [flags] { run_intersections(*flags); }};
  add_mesh_pair_options(command, *flags, false);
  return command;
}

const CommandEntry intersections_entry(46, intersections_command);

}  // namespace
}  // namespace kerf::cli
