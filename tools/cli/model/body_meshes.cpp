#include "model/body_meshes.hpp"

namespace kerf::cli {

BodyMeshes::BodyMeshes(const Context& context, const Model& model, Joining joining)
    : model_(model) {
  if (!model.is_one_mesh()) {
    bodies_ = join_instances(model, joining);
    join_many_bodies(model, bodies_);
    for (std::uint32_t shape = 0; shape < bodies_.shapes.size(); ++shape) {
      meshes_.push_back(io::make_mesh(context, *bodies_.mesh(model, shape), model.options()));
    }
  } else if (model.instance_count() != 0) {
    bodies_.add(model, model.all_instances());
    bodies_.list[0].pose = identity_pose;
    meshes_.push_back(io::make_mesh(context, *model.flattened(), model.options()));
  }
  boxes_ = bodies_.boxes(model);
  std::uint64_t non_finite = 0;
  for (const Body& body : list()) non_finite += meshes_[body.shape].non_finite_triangles();
  model.report_non_finite(non_finite);
}

}  // namespace kerf::cli
