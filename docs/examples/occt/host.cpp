#include "host.hpp"

#include <array>

namespace {

// kerf numbers parts and instances in the order of adding. So each part of the model becomes two,
// and each body two instances: an even one for its faces, and the next for its edges.
std::uint32_t faces_of(std::uint32_t number) { return 2 * number; }
std::uint32_t edges_of(std::uint32_t number) { return 2 * number + 1; }
std::array<std::uint32_t, 2> both_of(std::uint32_t number) {
  return {faces_of(number), edges_of(number)};
}
std::uint32_t body_of(std::uint32_t instance) { return instance / 2; }

constexpr std::uint32_t face_mask = 1;
constexpr std::uint32_t edge_mask = 2;

kerf::Pose pose_of(const gp_Trsf& placing) {
  kerf::Pose pose{};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column)
      pose[row][column] = placing.Value(row + 1, column + 1);
  }
  return pose;
}

kerf::DoubleRay ray_along(const gp_Lin& line) {
  const gp_Pnt& from = line.Location();
  const gp_Dir& along = line.Direction();
  return {{from.X(), from.Y(), from.Z()}, {along.X(), along.Y(), along.Z()}};
}

}  // namespace

Host::Host(const kerf::Context& context, const Model& model) : model_(model), assembly_(context) {
  for (const Part& part : model.parts) {
    assembly_.add_part(part.vertices, part.triangles);
    assembly_.add_part(part.segments);
  }
  for (const Body& body : model.bodies) {
    const kerf::Pose pose = pose_of(body.location);
    assembly_.set_mask(assembly_.add(faces_of(body.part), pose), face_mask);
    assembly_.set_mask(assembly_.add(edges_of(body.part), pose), edge_mask);
  }
}

Face Host::face_at(std::uint32_t instance, std::uint32_t triangle) const {
  const std::uint32_t body = body_of(instance);
  return {body, model_.parts[model_.bodies[body].part].face_of[triangle]};
}

std::vector<Pick> Host::pick(std::span<const gp_Lin> sights) const {
  std::vector<kerf::DoubleRay> rays;
  rays.reserve(sights.size());
  for (const gp_Lin& sight : sights) rays.push_back(ray_along(sight));
  std::vector<Pick> picks;
  for (const kerf::InstanceHit hit : assembly_.closest_hits(rays, {.mask = face_mask})) {
    picks.push_back(hit ? Pick{face_at(hit.instance, hit.triangle), hit.t} : Pick{});
  }
  return picks;
}

void Host::drag(std::uint32_t body, const gp_Trsf& offset) {
  const kerf::Pose pose = pose_of(offset * model_.bodies.at(body).location.Transformation());
  for (const std::uint32_t instance : both_of(body)) assembly_.move(instance, pose);
}

void Host::hide(std::uint32_t body) { assembly_.hide(both_of(body)); }
void Host::show(std::uint32_t body) { assembly_.show(both_of(body)); }

std::set<Face> Host::faces_in(const kerf::Region& band) const {
  const kerf::Selection found = assembly_.select(band, {.triangles = true, .mask = face_mask});
  std::set<Face> faces;
  for (std::size_t i = 0; i < found.size(); ++i) {
    faces.insert(face_at(found.instance[i], found.triangle[i]));
  }
  return faces;
}

EdgePoint Host::snap(const gp_Lin& sight) const {
  // kerf also snaps to edges behind faces, so the cone ends just behind the face that is picked.
  kerf::DoubleRay ray = ray_along(sight);
  ray.t_max = 1.01 * pick(sight).distance;
  const kerf::Snap found = assembly_.snap({&ray, 1}, {.cone_angle = 0.5, .mask = edge_mask})[0];
  if (!found) return {};
  const std::uint32_t body = body_of(found.instance);
  const auto [x, y, z] = found.point;
  return {body, model_.parts[model_.bodies[body].part].edge_of[found.triangle], {x, y, z}};
}

std::vector<kerf::Clash> Host::clashes(double tolerance, double clearance) const {
  std::vector<kerf::Clash> of_bodies;
  for (kerf::Clash clash :
       assembly_.clashes({.tolerance = tolerance, .clearance = clearance, .mask = face_mask})) {
    clash.a = body_of(clash.a);
    clash.b = body_of(clash.b);
    of_bodies.push_back(clash);
  }
  return of_bodies;
}

std::vector<Wall> Host::walls(std::uint32_t part) const {
  const std::vector<int>& face_of = model_.parts.at(part).face_of;
  const kerf::LeastWalls all = assembly_.part_least_walls(faces_of(part), {.with_ends = false});
  std::vector<Wall> thinnest(model_.parts[part].faces.Extent());
  for (std::size_t i = 0; i < all.size(); ++i) {
    Wall& least = thinnest[face_of[i] - 1];
    if (all.thickness[i] < least.thickness) least = {all.thickness[i], face_of[all.opposite[i]]};
  }
  return thinnest;
}
