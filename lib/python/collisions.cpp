// One mesh against another, and against itself.

#include "results.hpp"

namespace kerf::python {

void bind_collisions(nb::module_& module) {
  using Masks = std::array<std::uint32_t, 2>;
  module.def("intersections", [](Place place, const Mesh& a, const Pose& pose_a, const Mesh& b,
                                 const Pose& pose_b, Masks masks) {
    return answer<TrianglePairs>(place, [&](TrianglePairs& found) {
      intersections(a, pose_a, b, pose_b, found, {masks[0], masks[1]});
    });
  });
  module.def("intersects", [](const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                              Masks masks) {
    return result_of([&] { return intersects(a, pose_a, b, pose_b, {masks[0], masks[1]}); });
  });
  module.def("clearance", [](const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                             Masks masks, double max_distance) {
    return fields_of(result_of([&] {
      return clearance(a, pose_a, b, pose_b, {max_distance, masks[0], masks[1]});
    }));
  });
  module.def("self_intersections", [](Place place, const Mesh& mesh, std::uint32_t mask) {
    return answer<TrianglePairs>(place, [&](TrianglePairs& found) {
      self_intersections(mesh, found, {mask, mask});
    });
  });
  module.def("intersects_itself", [](const Mesh& mesh, std::uint32_t mask) {
    return result_of([&] { return intersects_itself(mesh, {mask, mask}); });
  });
}

}  // namespace kerf::python
