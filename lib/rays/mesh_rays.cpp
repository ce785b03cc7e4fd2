// Rays against a mesh, and how the hits of its pieces are merged if it is out of core.

#include <algorithm>
#include <tuple>
#include <utility>

#include "mesh/mesh_state.hpp"
#include "rays/cast.hpp"

namespace kerf::detail {
namespace {

struct PieceHit {
  std::uint64_t ray;
  Hit hit;
  std::uint8_t barycentric_mask;  // As in cl/geometry/crossing.h.
};

constexpr std::uint8_t interior = 7;

// One piece's answer, in host memory, with the piece's own triangle numbers.
struct PieceAnswer {
  HitLists lists;
  Array<std::uint8_t> flags;

  [[nodiscard]] PieceHit hit(std::uint64_t ray, std::size_t i, std::size_t first_triangle) const {
    PieceHit found{ray, lists.hits[i], flags.empty() ? interior : flags[i]};
    if (found.hit.triangle < RayQuery::blocked) {
      found.hit.triangle += static_cast<std::uint32_t>(first_triangle);
    }
    return found;
  }
};

// The ends of the edge that a hit is on, in a fixed order; for a vertex they are equal.
std::pair<Double3, Double3> border_of(const HostMesh& mesh, const PieceHit& found) {
  const unsigned barycentric_mask = found.barycentric_mask;
  const std::size_t first = (barycentric_mask & 1U) != 0 ? 0 : (barycentric_mask & 2U) != 0 ? 1 : 2;
  const std::size_t last = (barycentric_mask & 4U) != 0 ? 2 : (barycentric_mask & 2U) != 0 ? 1 : 0;
  return std::minmax(mesh.query_corner(found.hit.triangle, first),
                     mesh.query_corner(found.hit.triangle, last));
}

// The rule of merge_records() in cl/rays/records.h, for sorted hits from different pieces.
void merge_borders(const HostMesh& mesh, std::vector<PieceHit>& hits) {
  std::size_t kept = 0;
  std::vector<PieceHit> borders;  // Those kept at the current ray and t.
  for (const PieceHit& found : hits) {
    if (!borders.empty() &&
        (borders[0].ray != found.ray || borders[0].hit.t_double != found.hit.t_double)) {
      borders.clear();
    }
    if (found.barycentric_mask != interior) {
      const auto same = [&](const PieceHit& other) {
        return other.hit.side == found.hit.side && border_of(mesh, other) == border_of(mesh, found);
      };
      if (std::any_of(borders.begin(), borders.end(), same)) continue;
      borders.push_back(found);
    }
    hits[kept++] = found;
  }
  hits.resize(kept);
}

// Merges the hits from the pieces of a mesh that is out of core; see MeshState::answer(). Pieces
// come in triangle order, so ties go to the lowest number.
class HitMerger {
 public:
  HitMerger(const HostMesh& mesh, const RayQuery& query)
      : mesh_(mesh), query_(query), part_(query) {
    part_.fields.t = true;
    part_.fields.side = query.fields.side || query.merge;
    part_.hits = &piece_.lists.hits;
    part_.offsets = &piece_.lists.offsets;
    part_.flags = query.merge || query.search == Search::any ? &piece_.flags : nullptr;
  }

  [[nodiscard]] const RayQuery& partial() const { return part_; }

  void add(std::size_t first_triangle) {
    const std::size_t rays = query_.rays.size();
    if (query_.search == Search::any) {
      any_.resize(rays);
      for (std::size_t ray = 0; ray < rays; ++ray) any_[ray] |= piece_.flags[ray];
    } else if (query_.search == Search::closest) {
      hits_.resize(rays);
      for (std::size_t ray = 0; ray < rays; ++ray) {
        if (first_triangle != 0 && piece_.lists.hits.triangle[ray] == miss) continue;
        const PieceHit found = piece_.hit(ray, ray, first_triangle);
        if (first_triangle == 0 || found.hit.t_double < hits_[ray].hit.t_double) hits_[ray] = found;
      }
    } else {
      for (std::size_t ray = 0, i = 0; ray < rays; ++ray) {
        for (; i < piece_.lists.offsets[ray + 1]; ++i)
          hits_.push_back(piece_.hit(ray, i, first_triangle));
      }
    }
  }

  void deliver(Call& call) {
    if (query_.search == Search::any) {
      put_result(call, *query_.flags, any_);
      return;
    }
    if (query_.search == Search::list) {
      std::stable_sort(hits_.begin(), hits_.end(), [](const PieceHit& a, const PieceHit& b) {
        return std::tie(a.ray, a.hit.t_double) < std::tie(b.ray, b.hit.t_double);
      });
      if (query_.merge) merge_borders(mesh_, hits_);
      std::vector<std::uint64_t> offsets(query_.rays.size() + 1);
      for (const PieceHit& found : hits_) ++offsets[found.ray + 1];
      for (std::size_t ray = 1; ray < offsets.size(); ++ray) offsets[ray] += offsets[ray - 1];
      put_result(call, *query_.offsets, offsets);
    }
    Hits& hits = *query_.hits;
    const HitFields& fields = query_.fields;
    put_field(call, hits.triangle, &Hit::triangle, true);
    put_field(call, hits.t, &Hit::t, fields.t);
    put_field(call, hits.u, &Hit::u, fields.uv);
    put_field(call, hits.v, &Hit::v, fields.uv);
    put_field(call, hits.side, &Hit::side, fields.side);
    put_field(call, hits.point, &Hit::point, fields.point);
    put_field(call, hits.t_double, &Hit::t_double,
              fields.t && mesh_.precision() == Precision::float64);
  }

 private:
  template <class T, class Member>
  void put_field(Call& call, Array<T>& array, Member Hit::*member, bool wanted) {
    std::vector<T> items(wanted ? hits_.size() : 0);
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = static_cast<T>(hits_[i].hit.*member);
    put_result(call, array, items);
  }

  const HostMesh& mesh_;
  const RayQuery& query_;
  RayQuery part_;
  PieceAnswer piece_;
  std::vector<std::uint8_t> any_;
  std::vector<PieceHit> hits_;
};

}  // namespace

void MeshState::cast(Call& call, const RayQuery& query) {
  answer<HitMerger>(call, query.mask, query.rays.size(), query,
                    [&](const MeshView& view, const RayQuery& part) {
                      cast_rays(call, mesh_target(view, facts().origin, spill_hint), part);
                    });
}

}  // namespace kerf::detail
