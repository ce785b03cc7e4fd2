// The distance queries of Mesh.

#include <algorithm>
#include <cmath>

#include "arrays/aliasing.hpp"
#include "arrays/async.hpp"
#include "arrays/views.hpp"
#include "distances/point_search.hpp"
#include "distances/skirt.hpp"
#include "mesh/mesh_state.hpp"
#include "solids/solid.hpp"

namespace kerf {
namespace detail {
namespace {

// Merges the answers from the pieces of a mesh that is out of core; see MeshState::answer(). Pieces
// come in triangle order, so ties go to the lowest number.
class PointMerger {
 public:
  PointMerger(const HostMesh& /*mesh*/, const PointQuery& query) : query_(query), part_(query) {
    const std::size_t count = query.points.view.size();
    part_.inside = nullptr;
    part_.options.fields.distance = true;
    part_.options.with_sign = false;
    if (query.wants_winding()) {
      part_.windings = &piece_windings_;
      windings_.resize(count);
      if (!query.closed && query.open_edges == nullptr) held_within_ = 0.5;
      part_.held_within = &held_within_;
    }
    if (query.closest != nullptr) {
      part_.closest = &piece_closest_;
      triangle_.resize(count, miss);
      distance_.resize(count, INFINITY);
      point_.resize(query.options.fields.point ? count : 0, {NAN, NAN, NAN});
    }
  }

  [[nodiscard]] const PointQuery& partial() const { return part_; }

  void add(std::size_t first) {
    for (std::size_t i = 0; i < windings_.size(); ++i) windings_[i] += piece_windings_[i];
    for (std::size_t i = 0; i < triangle_.size(); ++i) {
      if (!(piece_closest_.distance[i] < distance_[i])) continue;
      triangle_[i] = static_cast<std::uint32_t>(first + piece_closest_.triangle[i]);
      distance_[i] = piece_closest_.distance[i];
      if (!point_.empty()) point_[i] = piece_closest_.point[i];
    }
  }

  void deliver(Call& call) {
    if (query_.windings != nullptr) {
      return put_result(call, *query_.windings,
                        std::vector<float>(windings_.begin(), windings_.end()));
    }
    std::vector<std::uint8_t> inside(windings_.size());
    for (std::size_t i = 0; i < inside.size(); ++i) {
      inside[i] = std::abs(windings_[i]) > 0.5 + held_within_ ? 1 : 0;
      if (inside[i] != 0 && !distance_.empty() && distance_[i] != 0) distance_[i] = -distance_[i];
    }
    if (query_.closest == nullptr) return put_result(call, *query_.inside, inside);
    if (!query_.options.fields.distance) distance_.clear();
    put_result(call, query_.closest->triangle, triangle_);
    put_result(call, query_.closest->distance, distance_);
    put_result(call, query_.closest->point, point_);
  }

 private:
  const PointQuery& query_;
  PointQuery part_;
  ClosestPoints piece_closest_;
  Array<float> piece_windings_;
  std::vector<double> windings_;
  double held_within_ = 0x1p-14;  // As less_skirt() holds it.
  std::vector<std::uint32_t> triangle_;
  std::vector<double> distance_;
  std::vector<Double3> point_;
};

// A closest point is about as much work as so many rays.
constexpr std::uint64_t rays_to_a_point = 8;

void ask_points(MeshState& mesh, View points, PointQuery query) {
  const DefaultFloats floats;
  points = real_items(points, 3, "points");
  if (query.closest != nullptr) check_max_distance(query.options);
  SafeInputs safe(*mesh.runtime, query.results());
  points = safe(points);
  // Winding numbers need what the mesh derives and keeps, so they are never a short call.
  const std::size_t count = query.wants_winding() ? SIZE_MAX : points.size();
  mesh.run_search(query.closest != nullptr ? "closest_points" : "inside", count, [&](Call& call) {
    check_context(call, points);
    mesh.expect_rays(call, points.size() * (query.closest != nullptr ? rays_to_a_point : 1));
    query.points = mesh.coordinates(points);
    search_mesh_points(call, mesh, query);
  });
}

Pending ask_points_later(MeshState& mesh, const View& points, const PointQuery& query) {
  return query_later(*mesh.runtime, [&mesh, points, query] { ask_points(mesh, points, query); });
}

}  // namespace

void search_mesh_points(Call& call, MeshState& mesh, PointQuery query) {
  const View& points = query.points.view;
  const DistanceOptions& options = query.options;
  if (!points.empty() && query.wants_winding()) {
    const Solidity& found = examine_solid(call, mesh, options.mask);
    query.closed = found.solid;
    query.turned = found.needs_turns;
    if (!found.solid) query.open_edges = few_open_edges(call, mesh, options.mask);
  }
  mesh.answer<PointMerger>(
      call, options.mask, points.size(), query,
      [&](const MeshView& view, const PointQuery& part) { search_points(call, view, part); });
}

}  // namespace detail

ClosestPoints Mesh::closest_points(View points, const DistanceOptions& options) const {
  ClosestPoints closest;
  closest_points(points, closest, options);
  return closest;
}

void Mesh::closest_points(View points, ClosestPoints& closest,
                          const DistanceOptions& options) const {
  detail::ask_points(detail::mesh_of(state()), points, {{}, options, &closest});
}

Pending Mesh::closest_points_async(BorrowedView points, ClosestPoints& closest,
                                   const DistanceOptions& options) const {
  return detail::ask_points_later(detail::mesh_of(state()), points, {{}, options, &closest});
}

Array<std::uint8_t> Mesh::inside(View points, const DistanceOptions& options) const {
  Array<std::uint8_t> flags;
  inside(points, flags, options);
  return flags;
}

void Mesh::inside(View points, Array<std::uint8_t>& inside, const DistanceOptions& options) const {
  detail::ask_points(detail::mesh_of(state()), points, {{}, options, nullptr, &inside});
}

Pending Mesh::inside_async(BorrowedView points, Array<std::uint8_t>& inside,
                           const DistanceOptions& options) const {
  return detail::ask_points_later(detail::mesh_of(state()), points,
                                  {{}, options, nullptr, &inside});
}

}  // namespace kerf
