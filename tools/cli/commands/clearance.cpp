#include <memory>

#include "command.hpp"
#include "mesh_pair.hpp"
#include "model/meeting.hpp"
#include "picture/color_scale.hpp"

namespace kerf::cli {
namespace {

struct ClearanceFlags : MeshPairFlags {
  double max_distance = HUGE_VAL;
};

std::string clearance_text(const ModelClearance& nearest, const Model& a, const Model& b) {
  if (std::isinf(nearest.distance)) return "nothing in reach";
  if (nearest.triangles[0] < 0) return b.name() + " lies inside " + a.name();
  if (nearest.triangles[1] < 0) return a.name() + " lies inside " + b.name();
  return nearest.distance == 0 ? "they meet" : "a clearance of " + short_text(nearest.distance);
}

void run_clearance(const ClearanceFlags& flags) {
  const ModelPair models(flags);
  constexpr auto integer = io::ColumnType::integer;
  const std::vector<io::Column> columns = {{"distance"},
                                           {"triangle_a", integer},
                                           {"triangle_b", integer},
                                           {"ax"},
                                           {"ay"},
                                           {"az"},
                                           {"bx"},
                                           {"by"},
                                           {"bz"},
                                           {"instance_a", integer},
                                           {"instance_b", integer}};
  TableOutput table(flags.output, columns);
  Query query(flags.query);
  const Model& a = models.a;
  const Model& b = *models.b;
  const BodyMeshes bodies_a(query.context(), a, Joining::solids);
  const BodyMeshes bodies_b(query.context(), b, Joining::solids);
  const ModelClearance nearest = model_clearance(bodies_a, bodies_b, flags.max_distance);
  const std::array instances = {instance_or_miss(a, nearest.triangles[0]),
                                instance_or_miss(b, nearest.triangles[1])};
  table.append({View(&nearest.distance, 1), View(&nearest.triangles, 1), View(&nearest.point_a, 1),
                View(&nearest.point_b, 1), View(&instances, 1)});
  table.finish();
  query.finish(counted(a.triangle_count(), "triangle") + " against " +
               counted(b.triangle_count(), "triangle") + ": " + clearance_text(nearest, a, b));
}

Command clearance_command() {
  const auto flags = std::make_shared<ClearanceFlags>();
  Command command{
      "clearance",
      "Find the least distance between two meshes, and where it is",
      "The table has one row of distance,triangle_a,triangle_b,ax,ay,az,bx,by,bz,instance_a,\n"
      "instance_b. The distance is 0 where the solids meet. If one is buried in the other, both\n"
      "points are a corner of it, and the other's triangle is -1.\n\n"
      "Examples:\n"
      "  kerf clearance housing.stl shaft.stl\n"
      "  kerf clearance robot.step cell.step --max-distance 50",
      {{"--max-distance", "D", "The largest distance, past which the answer is inf",
        set_distance(flags->max_distance)}},
      [flags] { run_clearance(*flags); }};
  add_mesh_pair_options(command, *flags, true);
  return command;
}

const CommandEntry clearance_entry(45, clearance_command);

}  // namespace
}  // namespace kerf::cli
