// The least distance between two meshes: 0 if their triangles meet or one holds a shell of the
// other, and otherwise that of the nearest triangles.

#include <algorithm>
#include <cmath>
#include <optional>

#include "arrays/async.hpp"
#include "collisions/mesh_couple.hpp"
#include "collisions/prober.hpp"
#include "collisions/shell_survey.hpp"
#include "distances/point_search.hpp"
#include "kerf/collisions.hpp"
#include "runtime/fail.hpp"

namespace kerf {
namespace detail {
namespace {

const Clearance no_clearance{.point_a = {NAN, NAN, NAN}, .point_b = {NAN, NAN, NAN}};

// The first of the pairs that `search` gives for each couple of views.
std::optional<Clearance> first_of_views(Call& call, const MeshCouple& meshes, bool meet,
                                        const std::function<Found(Front&)>& search) {
  Found best;
  CornerPair corners{};
  meshes.for_each(call, [&](const ViewCouple& views) {
    Found pair = search(views.front);
    if (!pair) return true;
    pair.a += views.first_a;
    pair.b += views.first_b;
    if (pair.is_before(best)) {
      best = pair;
      corners = views.front.corners_of({&pair, 1}).front();
    }
    return true;
  });
  if (!best) return {};
  const WorldGap gap = world_gap(meshes.a.member(), corners, meet);
  return Clearance{gap.distance, best.a, best.b, gap.points.a, gap.points.b};
}

// Round the vertices as the device holds them, with room for the rounding of a map.
Bounds held_bounds(const PosedMesh& posed) {
  const Bounds& bounds = posed.mesh->bounds();
  const PosedMember member = posed.member();
  const Double3 shift = minus3(member.origin, member.held_origin());
  const double slack = 0x1p-20 * bounds.reach();
  return {plus3(plus3(bounds.low, shift), {slack, slack, slack}, -1),
          plus3(plus3(bounds.high, shift), {slack, slack, slack})};
}

// The first triangle of the first shell of `guest` that lies within `host`, if no triangles meet.
std::optional<NumberedTriangle> buried_triangle(Call& call, const PosedMesh& guest,
                                                const PosedMesh& host) {
  const ProgressScope scope(call.advance(), 0.2);
  const Pose map = held_map(guest.member(), host.member());
  const Bounds room = held_bounds(host);
  if (!room.meets(Hull::of_box(held_bounds(guest), coordinate_axes).posed(map).box())) {
    return {};
  }
  std::vector<NumberedTriangle> samples;
  std::vector<Double3> points;
  for (const NumberedTriangle& sample : survey_shells(call, *guest.mesh, guest.mask).samples) {
    const Double3 point = pose_point(map, sample.corners[0]);
    if (!room.meets({point, point})) continue;
    samples.push_back(sample);
    points.push_back(point);
  }
  if (points.empty()) return {};
  Array<float> windings;
  search_mesh_points(call, *host.mesh,
                     {.points = {points, host.mesh->real_scalar()},
                      .options = {.mask = host.mask},
                      .windings = &windings});
  call.finish();
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (std::abs(windings[i]) > surely_inside) return samples[i];
  }
  return {};
}

std::optional<Clearance> burial(Call& call, const MeshCouple& meshes) {
  for (const bool first : {true, false}) {
    const PosedMesh& guest = first ? meshes.a : meshes.b;
    if (const auto buried = buried_triangle(call, guest, first ? meshes.b : meshes.a)) {
      const Double3 point = held_in_world(guest.member(), buried->corners[0]);
      return Clearance{0, first ? buried->number : miss, first ? miss : buried->number, point,
                       point};
    }
  }
  return {};
}

Clearance find_clearance(Call& call, const MeshCouple& meshes, double max_distance) {
  const Bounds box_a = held_bounds(meshes.a);
  const Bounds box_b = held_bounds(meshes.b);
  if (!(box_a.low[0] <= box_a.high[0] && box_b.low[0] <= box_b.high[0])) return no_clearance;
  const Hull second =
      Hull::of_box(box_b, coordinate_axes).posed(held_map(meshes.b.member(), meshes.a.member()));
  if (!second.is_apart_from(Hull::of_box(box_a, coordinate_axes), 0x1p-20 * second.box().reach())) {
    const ProgressScope scope(call.advance(), 0.5);
    const auto first_meeting = [](Front& front) {
      return front.first_meeting(MeetingOrder::by_number).front();
    };
    if (const auto met = first_of_views(call, meshes, true, first_meeting)) return *met;
    if (const auto buried = burial(call, meshes)) return *buried;
  }
  const std::uint32_t bound =
      search_bound(meshes.a.member(), max_distance, box_a.reach() + second.box().reach());
  const auto nearest = first_of_views(call, meshes, false, [&](Front& front) {
    return front.nearest({&bound, 1}).front();
  });
  return nearest && nearest->distance <= max_distance ? *nearest : no_clearance;
}

Clearance ask_clearance(const MeshCouple& meshes, double max_distance) {
  const DefaultFloats floats;
  check_max_distance({.max_distance = max_distance});
  Clearance nearest;
  meshes.run_query("clearance",
                   [&](Call& call) { nearest = find_clearance(call, meshes, max_distance); });
  return nearest;
}

}  // namespace
}  // namespace detail

Clearance clearance(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                    const ClearanceOptions& options) {
  return detail::ask_clearance({a, pose_a, options.mask_a, b, pose_b, options.mask_b},
                               options.max_distance);
}

Pending clearance_async(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                        Clearance& nearest, const ClearanceOptions& options) {
  const detail::MeshCouple meshes(a, pose_a, options.mask_a, b, pose_b, options.mask_b);
  return detail::query_later(meshes.runtime(), [meshes, &nearest, most = options.max_distance] {
    nearest = detail::ask_clearance(meshes, most);
  });
}

}  // namespace kerf
