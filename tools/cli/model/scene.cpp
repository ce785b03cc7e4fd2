#include "model/scene.hpp"

#include <utility>

#include "kerf/error.hpp"

namespace kerf::cli {
namespace {

/// An assembly orders hits at the same t by body, which differs where joined instances interleave.
void order_ties(SceneHits& found) {
  InstanceHits& hits = found.hits;
  if (hits.t.empty()) return;
  const double* const t = hits.t.data();
  const std::uint64_t* const offsets = found.offsets.data();
  for (std::size_t ray = 0; ray < found.size(); ++ray) {
    for (std::size_t next = offsets[ray] + 1; next < offsets[ray + 1]; ++next) {
      for (std::size_t i = next;
           i > offsets[ray] && t[i - 1] == t[i] && found.triangle[i - 1] > found.triangle[i]; --i) {
        const auto swap_in = [i](auto&... fields) {
          ((fields.empty() ? void() : std::swap(fields[i - 1], fields[i])), ...);
        };
        swap_in(found.triangle, hits.instance, hits.u, hits.v, hits.side, hits.point);
      }
    }
  }
}

}  // namespace

template <class Work>
bool Scene::with_assembly(const Work& work) {
  if (!assembly_) return false;
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
    assembly_.reset();
    load_flattened(std::string("its parts and instances do not fit on the device (") +
                   error.what() + ")");
    return false;
  }
}

Scene::Scene(const Context& context, const Model& model, Joining joining)
    : context_(&context), model_(&model) {
  if (!model.is_one_mesh() && model.options().precision == Precision::float32) {
    bodies_ = join_instances(model, joining);
    join_small_shapes(model, bodies_);
  }
  std::uint64_t non_finite = 0;
  if (bodies_.list.size() > 1) {
    assembly_.emplace(context);
    with_assembly([&] { non_finite = load_assembly(); });
  } else {
    load_flattened("--precision double needs one mesh");
  }
  model.report_non_finite(mesh_ ? mesh_->non_finite_triangles() : non_finite);
}

Scene::Scene(HeightField field) : field_(std::move(field)) {}

// Returns the count of triangles that are not finite.
std::uint64_t Scene::load_assembly() {
  std::vector<std::size_t> non_finite(bodies_.shapes.size());
  for (std::uint32_t shape = 0; shape < non_finite.size(); ++shape) {
    const SharedMesh mesh = bodies_.mesh(*model_, shape);
    non_finite[shape] = assembly_->non_finite_triangles(
        mesh->soup ? assembly_->add_part(mesh->vertices)
                   : assembly_->add_part(mesh->vertices, mesh->triangles));
  }
  const std::vector<Body>& list = bodies_.list;
  assembly_->add(View(&list[0].shape, list.size(), 1, sizeof(Body)),
                 View(list[0].pose[0].data(), list.size(), 12, sizeof(Body)));
  std::uint64_t count = 0;
  for (const Body& body : list) {
    mirrored_.push_back(mirrors(body.pose));
    count += non_finite[body.shape];
  }
  return count;
}

void Scene::load_flattened(const std::string& reason) {
  bodies_ = {};
  if (model_->instance_count() != 0) bodies_.add(*model_, model_->all_instances());
  mesh_.emplace(model_->as_one_mesh(*context_, reason));
}

const Surface& Scene::surface() const {
  if (field_) return *field_;
  return *mesh_;
}

void Scene::number_by_bodies(Array<std::uint32_t>& instances, const Array<std::uint32_t>& triangles,
                             std::vector<std::int64_t>& numbers) const {
  numbers.resize(triangles.size());
  std::uint32_t* const instance = instances.data();
  const std::uint32_t* const triangle = triangles.data();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const ModelTriangle located = bodies_.locate(*model_, instance[i], triangle[i]);
    instance[i] = located.instance;
    numbers[i] = located.number;
  }
}

void Scene::number_flat(Array<std::uint32_t>& instances, const Array<std::uint32_t>& triangles,
                        std::vector<std::int64_t>& numbers) const {
  numbers.assign(triangles.size(), -1);
  instances.resize(triangles.size());
  std::uint32_t* const instance = instances.data();
  const std::uint32_t* const triangle = triangles.data();
  const bool several = model_ != nullptr && model_->instance_count() > 1;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    instance[i] = miss;
    if (triangle[i] == miss) continue;
    instance[i] = several ? model_->instance_of(triangle[i]) : 0;
    numbers[i] = triangle[i];
  }
}

// The flattened file swaps the second and third corners of a mirrored part.
void Scene::adopt_assembly_hits(SceneHits& found) const {
  InstanceHits& hits = found.hits;
  const std::uint32_t* const body = hits.instance.data();
  for (std::size_t i = 0; i < hits.u.size(); ++i) {
    if (body[i] != miss && mirrored_[body[i]]) std::swap(hits.u[i], hits.v[i]);
  }
  number_by_bodies(hits.instance, hits.triangle, found.triangle);
}

void Scene::adopt_surface_hits(SceneHits& found) {
  InstanceHits& hits = found.hits;
  number_flat(hits.instance, surface_hits_.triangle, found.triangle);
  if (surface_hits_.t_double.empty()) {
    hits.t.resize(surface_hits_.t.size());
    std::copy(surface_hits_.t.begin(), surface_hits_.t.end(), hits.t.begin());
  } else {
    std::swap(hits.t, surface_hits_.t_double);
  }
  std::swap(hits.u, surface_hits_.u);
  std::swap(hits.v, surface_hits_.v);
  std::swap(hits.side, surface_hits_.side);
  std::swap(hits.point, surface_hits_.point);
}

void Scene::closest_hits(View rays, SceneHits& found, const HitFields& fields) {
  if (with_assembly([&] { assembly_->closest_hits(rays, found.hits, {.fields = fields}); })) {
    adopt_assembly_hits(found);
    return;
  }
  surface().closest_hits(rays, surface_hits_, {.fields = fields});
  adopt_surface_hits(found);
}

void Scene::any_hits(View rays, Array<std::uint8_t>& hit) {
  if (!with_assembly([&] { assembly_->any_hits(rays, hit); })) surface().any_hits(rays, hit);
}

void Scene::list_hits(View rays, bool merge, SceneHits& found, const HitFields& fields) {
  const auto list = [&](const auto& target, auto& lists) {
    if (merge) {
      target.all_hits(rays, lists, {.fields = fields});
    } else {
      target.touched_hits(rays, lists, {.fields = fields});
    }
  };
  if (with_assembly([&] { list(*assembly_, found); })) {
    adopt_assembly_hits(found);
    order_ties(found);
    return;
  }
  HitLists lists;
  std::swap(lists.hits, surface_hits_);
  list(surface(), lists);
  std::swap(lists.hits, surface_hits_);
  std::swap(lists.offsets, found.offsets);
  adopt_surface_hits(found);
}

void Scene::closest_points(View points, ScenePoints& found, const DistanceOptions& options) {
  InstancePoints& closest = found.closest;
  if (with_assembly([&] { assembly_->closest_points(points, closest, options); })) {
    number_by_bodies(closest.instance, closest.triangle, found.triangle);
    return;
  }
  ClosestPoints flat = mesh_->closest_points(points, options);
  number_flat(closest.instance, flat.triangle, found.triangle);
  std::swap(closest.distance, flat.distance);
  std::swap(closest.point, flat.point);
}

void Scene::inside(View points, Containment& found) {
  if (with_assembly([&] { assembly_->inside(points, found); })) {
    for (std::uint32_t& holder : found.instance) {
      if (holder != miss) holder = bodies_.list[holder].members[0];
    }
    return;
  }
  mesh_->inside(points, found.inside);
  found.instance.resize(points.size());
  std::transform(found.inside.begin(), found.inside.end(), found.instance.begin(),
                 [](std::uint8_t inside) { return inside != 0 ? 0 : miss; });
}

void Scene::section(const Double3& normal, View heights, SceneSections& found) {
  Sections& cut = found.sections;
  if (with_assembly([&] { assembly_->section(normal, heights, cut); })) {
    found.instance.resize(cut.point.size());
    for (std::size_t loop = 0; loop < cut.loop_count(); ++loop) {
      std::fill(found.instance.data() + cut.point_offsets[loop],
                found.instance.data() + cut.point_offsets[loop + 1], cut.instance[loop]);
    }
    number_by_bodies(found.instance, cut.triangle, found.triangle);
  } else {
    mesh_->section(normal, heights, cut);
    number_flat(found.instance, cut.triangle, found.triangle);
  }
  for (std::size_t loop = 0; loop < cut.loop_count(); ++loop) {
    const std::size_t last = cut.point_offsets[loop + 1] - 1;
    if (cut.closed[loop] == 0) found.instance[last] = found.instance[last - 1];
  }
}

void Scene::inside_grid(const SampleGrid& grid, Array<std::uint8_t>& inside) {
  const auto fill = [&](const auto& target) { target.inside_grid(grid, inside); };
  if (!with_assembly([&] { fill(*assembly_); })) fill(*mesh_);
}

void Scene::surface_grid(const SampleGrid& grid, Array<std::uint8_t>& surface) {
  const auto fill = [&](const auto& target) { target.surface_grid(grid, surface); };
  if (!with_assembly([&] { fill(*assembly_); })) fill(*mesh_);
}

void Scene::distance_grid(const SampleGrid& grid, GridDistances& distances,
                          const GridOptions& options) {
  const auto fill = [&](const auto& target) { target.distance_grid(grid, distances, options); };
  if (!with_assembly([&] { fill(*assembly_); })) fill(*mesh_);
}

// Placed faces may meet only once they are rounded to floats, which the device must tell.
bool Scene::is_solid() {
  bool solid = true;
  const auto check_shapes = [&] {
    for (std::uint32_t shape = 0; solid && shape < bodies_.shapes.size(); ++shape) {
      const SharedMesh mesh = bodies_.mesh(*model_, shape);
      solid = io::summarize(*mesh).open_edges == 0 || io::make_mesh(*context_, *mesh).is_solid();
    }
  };
  return with_assembly(check_shapes) ? solid : mesh_->is_solid();
}

void Scene::report_unless_solid() {
  if (is_solid()) return;
  model_->report(model_->name() +
                 " is not watertight, or cannot be oriented, so inside is approximate; see "
                 "'kerf info' and --weld");
}

}  // namespace kerf::cli
