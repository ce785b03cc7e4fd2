#include "operations/scenes.hpp"

namespace kerf::detail {
namespace {

Scene triangle_frames_scene(const Context& context, std::size_t size) {
  const auto soup = random_items<3>(context, size / 4 * 3);
  const auto uvs = random_items<2>(context, size / 4 * 3);
  const auto frames = kept<Frames>(context, Memory::device);
  return {[=] {
            triangle_frames(context, FrameInput{*soup, *uvs}, *frames);
          },
          [=] {
            return take_digest(frames->normal, frames->tangent, frames->bitangent, frames->sign,
                               frames->degenerate);
          }};
}

Scene corner_frames_scene(const Context& context, std::size_t size) {
  const auto shape = kept<Shape>(scroll(context, size / 16));
  const View points = shape->vertices;
  const auto topology =
      kept<Topology>(context, FrameInput{points, points.columns(1, 2), View(shape->triangles)},
                     TopologyOptions{.weld = true});
  const auto frames = kept<Frames>(context, Memory::device);
  return {[=] { topology->corner_frames(shape->vertices, *frames); },
          [=] { return take_digest(frames->normal, frames->tangent, frames->sign); }};
}

const Registration triangle_frames_entry({.name = "triangle_frames",
                                          .rank = 40,
                                          .make_scene = triangle_frames_scene,
                                          .standard_digest = "f9b75b8fd94f89d1",
                                          .small_digest = "59de19190af3c6bb"});

const Registration corner_frames_entry({.name = "corner_frames",
                                        .rank = 41,
                                        .make_scene = corner_frames_scene,
                                        .standard_digest = "7ff480dd7491acf8",
                                        .small_digest = "59a9a545c47ac225"});

}  // namespace
}  // namespace kerf::detail
