#include "picture/pixel_walls.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kerf::cli {
namespace {

// A Fibonacci lattice, from the axis out to the rim.
std::vector<Double3> cone_lattice(const ThicknessOptions& options) {
  constexpr double pi = std::numbers::pi;
  std::vector<Double3> directions = {{0, 0, 1}};
  for (std::uint32_t k = 1; k < options.rays && options.cone_angle > 0; ++k) {
    const double drop = (1 - std::cos(options.cone_angle * pi / 180)) * k / (options.rays - 1);
    const double radius = std::sqrt(drop * (2 - drop));
    const double turn = 2 * pi * std::numbers::phi * k;
    directions.push_back({radius * std::cos(turn), radius * std::sin(turn), 1 - drop});
  }
  return directions;
}

}  // namespace

PixelWalls::PixelWalls(const Subject& subject, const Camera& camera,
                       const ThicknessOptions& options)
    : subject_(&subject),
      contact_(camera.pixel() * std::max(camera.width(), camera.height()) * 0x1p-19),
      directions_(cone_lattice(options)),
      owners_(subject.model->instance_count()) {
  const Model& model = *subject.model;
  Bodies bodies;
  if (model.is_one_mesh()) {
    bodies.add(model, model.all_instances());
  } else {
    bodies = join_instances(model, Joining::solids);
  }
  std::vector<Winding> windings;
  for (std::uint32_t shape = 0; shape < bodies.shapes.size(); ++shape) {
    const io::MeshSummary summary = io::summarize(*bodies.mesh(model, shape));
    windings.push_back(!summary.closed               ? Winding::open
                       : summary.clashing_edges == 0 ? Winding::consistent
                                                     : Winding::mixed);
  }
  for (std::uint32_t body = 0; body < bodies.list.size(); ++body) {
    for (const std::uint32_t instance : bodies.list[body].members) {
      owners_[instance] = {body, windings[bodies.list[body].shape]};
    }
  }
}

DoubleRay PixelWalls::ray_into(const Sight& sight, const Double3& direction) const {
  const Double3& out =
      owners_[sight.instance].winding == Winding::open ? sight.normal : sight.facing;
  const Double3 side =
      unit(cross(out, std::abs(out[0]) < 0.7 ? Double3{1, 0, 0} : Double3{0, 1, 0}));
  // The sight's point has the rounding of the camera's distance, so it is put back on its plane.
  const Double3 corner = subject_->model->corners(sight.instance, sight.triangle).a;
  return {sight.point - dot(sight.point - corner, out) * out,
          direction[0] * side + direction[1] * cross(out, side) - direction[2] * out,
          contact_ / direction[2]};
}

bool PixelWalls::ends_wall(const Sight& sight, const InstanceHits& hits, std::size_t i) const {
  const auto [body, winding] = owners_[sight.instance];
  if (winding == Winding::open) return hits.side[i] < 0;
  return owners_[hits.instance[i]].body == body &&
         (winding == Winding::mixed || hits.side[i] * dot(sight.normal, sight.facing) < 0);
}

// The first hit ends most walls. Only the other rays need all of theirs.
void PixelWalls::cast(std::span<const Sight> sights, const Double3& direction,
                      std::vector<double>& thickness) const {
  constexpr HitFields fields{.uv = false, .point = false};
  std::vector<DoubleRay> rays;
  for (const Sight& sight : sights) rays.push_back(ray_into(sight, direction));
  SceneHits found;
  subject_->scene.closest_hits(rays, found, fields);
  std::vector<std::size_t> unsettled;
  for (std::size_t i = 0; i < sights.size(); ++i) {
    if (found.hits.instance[i] == miss) continue;
    if (ends_wall(sights[i], found.hits, i)) {
      thickness[i] = std::min(thickness[i], found.hits.t[i]);
    } else {
      rays[unsettled.size()] = rays[i];
      unsettled.push_back(i);
    }
  }
  if (unsettled.empty()) return;
  rays.resize(unsettled.size());
  subject_->scene.list_hits(rays, false, found, fields);
  for (std::size_t ray = 0; ray < rays.size(); ++ray) {
    const std::size_t i = unsettled[ray];
    for (std::size_t hit = found.offsets[ray]; hit < found.offsets[ray + 1]; ++hit) {
      if (ends_wall(sights[i], found.hits, hit))
        thickness[i] = std::min(thickness[i], found.hits.t[hit]);
    }
  }
}

std::vector<double> PixelWalls::of_each(std::span<const Sight> sights) const {
  std::vector<double> thickness(sights.size(), HUGE_VAL);
  if (sights.empty()) return thickness;
  for (const Double3& direction : directions_) cast(sights, direction, thickness);
  return thickness;
}

std::vector<double> PixelWalls::of_pixels(std::span<const Sight> sights) const {
  std::vector<Sight> measured;
  std::vector<std::size_t> sources;
  std::vector<std::size_t> latest;  // For each column of pixels, 1 + its last place in `measured`.
  for (const Sight& sight : sights) {
    const auto column = static_cast<std::size_t>(sight.column / samples_across);
    latest.resize(std::max(latest.size(), column + 1));
    const Sight* last = latest[column] != 0 ? &measured[latest[column] - 1] : nullptr;
    if (last == nullptr || last->row / samples_across != sight.row / samples_across ||
        last->instance != sight.instance || last->triangle != sight.triangle) {
      measured.push_back(sight);
      latest[column] = measured.size();
    }
    sources.push_back(latest[column] - 1);
  }
  const std::vector<double> found = of_each(measured);
  std::vector<double> thickness(sights.size());
  std::ranges::transform(sources, thickness.begin(), [&](std::size_t i) { return found[i]; });
  return thickness;
}

}  // namespace kerf::cli
