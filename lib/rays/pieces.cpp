#include "rays/pieces.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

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
    if (found.hit) found.hit.triangle += static_cast<std::uint32_t>(first_triangle);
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

// The rule of merge_records() in cl/rays/hit_list.h, for sorted hits from different pieces.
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

// Collects the pieces' answers. They come in the order of their triangles, which settles ties.
class Merger {
 public:
  Merger(Call& call, const HostMesh& mesh, const RayQuery& query)
      : call_(call), mesh_(mesh), query_(query) {}

  void add(const PieceAnswer& piece, std::size_t first_triangle) {
    const std::size_t rays = query_.rays.size();
    if (query_.search == Search::any) {
      any_.resize(rays);
      for (std::size_t ray = 0; ray < rays; ++ray) any_[ray] |= piece.flags[ray];
    } else if (query_.search == Search::closest) {
      hits_.resize(rays);
      for (std::size_t ray = 0; ray < rays; ++ray) {
        if (first_triangle != 0 && piece.lists.hits.triangle[ray] == miss) continue;
        const PieceHit found = piece.hit(ray, ray, first_triangle);
        if (first_triangle == 0 || found.hit.t_double < hits_[ray].hit.t_double) hits_[ray] = found;
      }
    } else {
      for (std::size_t ray = 0, i = 0; ray < rays; ++ray) {
        for (; i < piece.lists.offsets[ray + 1]; ++i)
          hits_.push_back(piece.hit(ray, i, first_triangle));
      }
    }
  }

  void deliver() {
    if (query_.search == Search::any) {
      put(*query_.flags, any_);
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
      put(*query_.offsets, offsets);
    }
    Hits& hits = *query_.hits;
    const HitFields& fields = query_.fields;
    put_field(hits.triangle, &Hit::triangle, true);
    put_field(hits.t, &Hit::t, fields.t);
    put_field(hits.u, &Hit::u, fields.uv);
    put_field(hits.v, &Hit::v, fields.uv);
    put_field(hits.side, &Hit::side, fields.side);
    put_field(hits.point, &Hit::point, fields.point);
    put_field(hits.t_double, &Hit::t_double, fields.t && mesh_.precision() == Precision::float64);
  }

 private:
  template <class T>
  void put(Array<T>& array, const std::vector<T>& items) {
    put_result(call_, array, items);
  }

  template <class T, class Member>
  void put_field(Array<T>& array, Member Hit::*member, bool wanted) {
    std::vector<T> items(wanted ? hits_.size() : 0);
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = static_cast<T>(hits_[i].hit.*member);
    put(array, items);
  }

  Call& call_;
  const HostMesh& mesh_;
  const RayQuery& query_;
  std::vector<std::uint8_t> any_;
  std::vector<PieceHit> hits_;
};

// A quarter of the memory is left for what the estimate misses, and for staging.
std::size_t piece_size(const Call& call, Precision precision) {
  std::uint64_t count = most_primitives;
  while (count > 1 &&
         !TriangleTree::fits(call, 3 * count, count, call.available() / 4 * 3, precision)) {
    count = count * 7 / 8;
  }
  return count;
}

}  // namespace

RayTarget mesh_target(const TriangleTree& tree, const Double3& origin, std::uint64_t& spill_hint) {
  RayTarget target{"rays/mesh_rays.cl", {tree.nodes(), tree.triangles()}, origin, spill_hint};
  tree.add_vertices(target.arguments);
  target.masks = &tree.masks();
  target.doubles = tree.keeps_doubles();
  return target;
}

void for_each_piece(Call& call, const HostMesh& mesh,
                    const std::function<void(const TriangleTree&, std::size_t)>& work) {
  const std::size_t size = piece_size(call, mesh.precision());
  std::size_t first = 0;
  do {
    const std::size_t count = std::min(size, mesh.triangle_count() - first);
    const auto left = static_cast<double>(mesh.triangle_count() - first);
    const ProgressScope scope(call.advance(), count == 0 ? 1 : static_cast<double>(count) / left);
    work(mesh.piece(call, first, count), first);
    first += size;
  } while (first < mesh.triangle_count());
}

void cast_in_pieces(Call& call, const HostMesh& mesh, const Double3& origin,
                    const RayQuery& query) {
  PieceAnswer piece;
  RayQuery part = query;
  part.fields.t = true;
  part.fields.side = part.fields.side || query.merge;
  part.hits = &piece.lists.hits;
  part.offsets = &piece.lists.offsets;
  part.flags = query.merge || query.search == Search::any ? &piece.flags : nullptr;

  Merger merger(call, mesh, query);
  std::uint64_t spill_hint = 0;
  const auto cast_at = [&](const TriangleTree& tree, std::size_t first) {
    RayTarget target = mesh_target(tree, origin, spill_hint);
    target.first_number = static_cast<std::uint32_t>(first);
    cast_rays(call, target, part);
    call.finish();
    merger.add(piece, first);
  };
  if (query.rays.empty()) {
    cast_at({}, 0);
  } else {
    for_each_piece(call, mesh, cast_at);
  }
  merger.deliver();
}

}  // namespace kerf::detail
