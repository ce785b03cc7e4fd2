#include "mesh/host_mesh.hpp"

#include <algorithm>
#include <cmath>

namespace kerf::detail {

HostMesh::HostMesh(Call& call, const Column& vertices, const View* triangles,
                   const Double3& tree_origin)
    : soup_(triangles == nullptr),
      precision_(vertices.on_device == Scalar::float64 ? Precision::float64 : Precision::float32),
      tree_origin_(tree_origin),
      doubles_(precision_ == Precision::float64 ? vertices.view.size() : 0),
      vertices_(vertices.view.size()) {
  move_vertices(call, vertices, 0);
  if (soup_) return;
  triangles_.resize(triangles->size());
  convert_on_host(call, {*triangles, Scalar::uint32}, triangles_);
  for (std::size_t i = 0; i < triangles_.size(); ++i) {
    const Triangle& triangle = triangles_[i];
    if (*std::max_element(triangle.begin(), triangle.end()) >= vertices_.size()) {
      refuse_index(i, vertices_.size());
    }
  }
}

void HostMesh::move_vertices(Call& call, const Column& vertices, std::uint64_t first) {
  Column rounded = vertices;
  if (precision_ == Precision::float64) {
    const MutableView kept = MutableView(doubles_).slice(first, vertices.view.size());
    convert_on_host(call, vertices, kept);
    rounded = {kept, Scalar::float32, tree_origin_};
  }
  convert_on_host(call, rounded, MutableView(vertices_).slice(first, vertices.view.size()));
}

Double3 HostMesh::query_corner(std::size_t triangle, std::size_t k) const {
  if (precision_ == Precision::float64) return doubles_[vertex_of(triangle, k)];
  const Float3& p = corner(triangle, k);
  return {p[0], p[1], p[2]};
}

template <class Vertex>
View HostMesh::gather(const std::vector<Vertex>& vertices, std::size_t first, std::size_t count,
                      std::vector<Vertex>& storage) const {
  if (soup_) return View(vertices).slice(3 * first, 3 * count);
  storage.resize(3 * count);
  for (std::size_t i = 0; i < 3 * count; ++i)
    storage[i] = vertices[vertex_of(first + i / 3, i % 3)];
  return storage;
}

void HostMesh::set_masks(Call& call, const View& masks) {
  std::vector<std::uint32_t> copy(masks.size());
  convert_on_host(call, {masks, Scalar::uint32}, copy);
  masks_ = std::move(copy);
}

TriangleTree HostMesh::piece(Call& call, std::size_t first, std::size_t count) const {
  std::vector<Float3> floats;
  std::vector<Double3> doubles;
  const Column vertices = precision_ == Precision::float64
                              ? Column{gather(doubles_, first, count, doubles), Scalar::float64}
                              : Column{gather(vertices_, first, count, floats)};
  TriangleTree tree(call, vertices, nullptr, Purpose::update, tree_origin_,
                    TriangleTree::Lifetime::one_query);
  if (!masks_.empty()) tree.set_masks(call, View(masks_).slice(first, count));
  return tree;
}

TriangleTree HostMesh::whole(Call& call, Purpose purpose) const {
  const Column vertices =
      precision_ == Precision::float64 ? Column{doubles_, Scalar::float64} : Column{vertices_};
  const View indices = triangles_;
  TriangleTree tree(call, vertices, soup_ ? nullptr : &indices, purpose, tree_origin_);
  tree.set_masks(call, masks_);
  return tree;
}

bool HostMesh::is_finite(std::size_t triangle) const {
  bool finite = true;
  for (std::size_t k = 0; k < 9; ++k)
    finite = finite && std::isfinite(corner(triangle, k / 3)[k % 3]);
  return finite;
}

std::size_t HostMesh::non_finite() const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < triangle_count(); ++i) count += is_finite(i) ? 0 : 1;
  return count;
}

Bounds HostMesh::bounds() const {
  Bounds all;
  for (std::size_t i = 0; i < triangle_count(); ++i) {
    if (!is_finite(i)) continue;
    for (std::size_t k = 0; k < 3; ++k) {
      const auto [x, y, z] = corner(i, k);
      all.add({{x, y, z}, {x, y, z}});
    }
  }
  return all;
}

}  // namespace kerf::detail
