#include "clash/solids.hpp"

#include "clash/closing.hpp"
#include "clash/voids.hpp"
#include "output.hpp"

namespace kerf::cli {

Solids::Solids(const Context& context, const Model& model, const ModelFlags& flags)
    : model_(model), bodies_(join_closing_instances(model, flags.welding)), assembly_(context) {
  // A file of its own is a part, however it is wound.
  if (flags.paths.size() == 1) join_voids(context, model, bodies_);
  boxes_ = bodies_.boxes(model);
  add_shapes(flags);
  const std::vector<Body>& list = bodies_.list;
  if (list.empty()) return;
  assembly_.add(View(&list[0].shape, list.size(), 1, sizeof(Body)),
                View(list[0].pose[0].data(), list.size(), 12, sizeof(Body)));
  report_faults();
}

void Solids::add_shapes(const WeldFlags& flags) {
  io::WeldResult welded;
  for (std::uint32_t shape = 0; shape < bodies_.shapes.size(); ++shape) {
    SharedMesh mesh = bodies_.mesh(model_, shape);
    if (flags.weld) {
      const auto copy = std::make_shared<io::MeshData>(*mesh);
      const io::WeldResult one = io::weld(*copy, flags.welding);
      welded = {std::max(welded.tolerance, one.tolerance), welded.moved + one.moved};
      mesh = copy;
    }
    if (mesh->soup) {
      assembly_.add_part(mesh->vertices);
    } else {
      assembly_.add_part(mesh->vertices, mesh->triangles);
    }
  }
  report_welding(report, model_.name(), welded);
}

void Solids::report_faults() const {
  std::vector<bool> closed;
  for (std::uint32_t shape = 0; shape < bodies_.shapes.size(); ++shape) {
    closed.push_back(assembly_.is_solid(shape));
  }
  std::uint64_t non_finite = 0;
  Members open;
  std::uint64_t joined = 0;
  std::uint64_t members = 0;
  for (const Body& body : bodies_.list) {
    non_finite += assembly_.non_finite_triangles(body.shape);
    if (!closed[body.shape]) open.push_back(body.members[0]);
    if (body.members.size() == 1) continue;
    ++joined;
    members += body.members.size();
  }
  model_.report_non_finite(non_finite);
  if (joined != 0) {
    report(model_.name() + ": " + counted(members, "instance") + " make " +
           counted(joined, "solid") + " together, and a solid goes by its first instance");
  }
  if (!open.empty()) {
    report(model_.name() + ": inside is approximate for " + counted(open.size(), "instance") +
           " with a surface that is open or cannot be oriented, of which the first is number " +
           std::to_string(open[0]) + "; see 'kerf info' and --weld");
  }
}

std::vector<std::uint32_t> Solids::holding(const Members& instances) const {
  const auto chosen = [&instances](std::uint32_t instance) {
    return std::binary_search(instances.begin(), instances.end(), instance);
  };
  std::vector<std::uint32_t> solids;
  for (std::uint32_t solid = 0; solid < count(); ++solid) {
    const Members& members = bodies_.list[solid].members;
    if (std::any_of(members.begin(), members.end(), chosen)) solids.push_back(solid);
  }
  return solids;
}

}  // namespace kerf::cli
