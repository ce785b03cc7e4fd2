#include "every_operation.hpp"

#include <array>
#include <vector>

#include "kerf/kerf.hpp"

namespace kerf::cli {
namespace {

/// A tetrahedron.
struct TinyScene {
  std::vector<Float3> vertices = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  std::vector<Triangle> triangles = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}};
  std::vector<Float2> uvs = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
};

/// Rays are cast in three ways, by their number. No tuning calls the second few.
std::array<std::size_t, 3> ray_counts(const Context& context) {
  const std::size_t units = context.device().compute_units;
  return {1, 1024 * units + 1, 2048 * units};
}

void cast_in_every_way(const Context& context, const Surface& surface) {
  for (const std::size_t count : ray_counts(context)) {
    std::vector<Ray> rays(count);  // Those with no direction end at once.
    rays[0] = {{0.25F, 0.25F, 2}, {0, 0, -1}};
    RayOptions filtered;
    filtered.mask = 0;
    for (const RayOptions& options : {RayOptions{}, filtered}) {
      (void)surface.closest_hits(rays, options);
      (void)surface.any_hits(rays, options);
      (void)surface.all_hits(rays, options);
    }
  }
}

void query_meshes(const Context& context, const TinyScene& scene, Precision precision) {
  const MeshOptions options{.precision = precision};
  const Mesh closed(context, scene.vertices, scene.triangles, options);
  cast_in_every_way(context, closed);

  const std::vector<Double3> points = {{0.1, 0.1, 0.1}};
  const Mesh open(context, scene.vertices, View(scene.triangles).slice(0, 3), options);
  for (const Mesh* mesh : {&closed, &open}) {
    (void)mesh->closest_points(points, {.with_sign = true});
    (void)mesh->inside(points);
  }
  if (precision == Precision::float64) {
    // So many points are put in order first, by their floats.
    (void)closed.inside(std::vector<Double3>(1 << 14, {9, 9, 9}));
  }

  for (const std::size_t count : ray_counts(context)) {
    (void)Mesh(context, std::vector<Float3>(3 * count), options).thickness();
  }
  (void)closed.thickness({.cone_angle = 10});
}

/// Each power of two from 4 to 32 neighbours has a program, and longer lists share one.
template <class Point>
void search_points(const Context& context) {
  std::vector<Point> points(34);
  for (std::size_t i = 0; i < points.size(); ++i) points[i][0] = static_cast<float>(i);
  const PointSet set(context, points);
  const std::vector<Point> query(1);
  for (const std::size_t k : {4, 8, 16, 32, 33}) (void)set.nearest(query, k);
}

void frame_the_scene(const Context& context, const TinyScene& scene) {
  const FrameInput input{scene.vertices, scene.uvs, View(scene.triangles)};
  (void)triangle_frames(context, input);
  const Topology topology(context, input, {.weld = true});
  (void)topology.corner_frames(scene.vertices);
}

}  // namespace

void run_every_operation(const Context& context) {
  const TinyScene scene;
  query_meshes(context, scene, Precision::float32);
  if (context.device().has_double) query_meshes(context, scene, Precision::float64);
  const std::vector<float> heights = {0, 1, 1, 0};
  cast_in_every_way(context, HeightField(context, heights, {.columns = 2, .rows = 2}));
  search_points<Float2>(context);
  search_points<Float3>(context);
  frame_the_scene(context, scene);
}

}  // namespace kerf::cli
