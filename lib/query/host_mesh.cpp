#include "query/host_mesh.hpp"

#include <algorithm>
#include <cmath>

namespace kerf::detail {

HostMesh::HostMesh(Call& call, const Column& vertices, const View* triangles)
    : soup_(triangles == nullptr), vertices_(vertices.view.size()) {
  convert_on_host(call, vertices, vertices_);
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
  convert_on_host(call, vertices, MutableView(vertices_).slice(first, vertices.view.size()));
}

void HostMesh::set_masks(Call& call, const View& masks) {
  std::vector<std::uint32_t> copy(masks.size());
  convert_on_host(call, {masks, Scalar::uint32}, copy);
  masks_ = std::move(copy);
}

TriangleTree HostMesh::piece(Call& call, std::size_t first, std::size_t count) const {
  std::vector<Float3> storage;
  TriangleTree tree(call, {soup(first, count, storage)}, nullptr, Purpose::update);
  if (!masks_.empty()) tree.set_masks(call, View(masks_).slice(first, count));
  return tree;
}

View HostMesh::soup(std::size_t first, std::size_t count, std::vector<Float3>& storage) const {
  if (soup_) return View(vertices_).slice(3 * first, 3 * count);
  storage.resize(3 * count);
  for (std::size_t i = 0; i < 3 * count; ++i) storage[i] = corner(first + i / 3, i % 3);
  return storage;
}

std::size_t HostMesh::non_finite() const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < triangle_count(); ++i) {
    bool finite = true;
    for (std::size_t k = 0; k < 9; ++k) finite = finite && std::isfinite(corner(i, k / 3)[k % 3]);
    count += finite ? 0 : 1;
  }
  return count;
}

}  // namespace kerf::detail
