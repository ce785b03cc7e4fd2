#include "io/mesh_joiner.hpp"

#include <algorithm>
#include <utility>

#include "io/edges.hpp"

namespace kerf::detail {
namespace {

constexpr Triangle corners_without_uvs = {miss, miss, miss};

}  // namespace

MeshJoiner::MeshJoiner(std::uint64_t vertices, std::uint64_t triangles, bool soup) {
  mesh_.soup = soup;
  coordinates_.reserve(3 * vertices);
  if (!soup) mesh_.triangles.reserve(triangles);
}

void MeshJoiner::add(const io::MeshData& part, const Placement* placement) {
  const auto first = static_cast<std::uint32_t>(coordinates_.size() / 3);
  const auto first_uv = static_cast<std::uint32_t>(mesh_.uvs.size());
  const bool mirrored = placement != nullptr && is_mirror(*placement);
  const Triangle order = mirrored ? Triangle{0, 2, 1} : Triangle{0, 1, 2};
  if (placement != nullptr || part.vertices.scalar() != Scalar::float32) all_floats_ = false;

  const std::size_t count = mesh_.soup ? 3 * part.triangle_count() : part.vertices.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Double3 point = position_of(part.vertices, mesh_.soup ? i - i % 3 + order[i % 3] : i);
    for (const double x : placement != nullptr ? placed(*placement, point) : point) {
      coordinates_.push_back(x);
    }
  }
  if (mesh_.soup) return;

  mesh_.uvs.insert(mesh_.uvs.end(), part.uvs.begin(), part.uvs.end());
  const auto shifted = [&order](const Triangle& corners, std::uint32_t shift) {
    Triangle moved{};
    for (std::size_t k = 0; k < 3; ++k) {
      moved[k] = corners[order[k]] == miss ? miss : corners[order[k]] + shift;
    }
    return moved;
  };
  for (std::size_t i = 0, end = part.triangle_count(); i < end; ++i) {
    if (i < part.uv_triangles.size() && part.uv_triangles[i] != corners_without_uvs) {
      mesh_.uv_triangles.resize(mesh_.triangles.size(), corners_without_uvs);
      mesh_.uv_triangles.push_back(shifted(part.uv_triangles[i], first_uv));
    }
    mesh_.triangles.push_back(shifted(part.triangle(i), first));
  }
}

io::MeshData MeshJoiner::finish() {
  if (!mesh_.uv_triangles.empty()) {
    mesh_.uv_triangles.resize(mesh_.triangles.size(), corners_without_uvs);
  }
  if (all_floats_ && !coordinates_.empty()) {
    std::vector<float> floats(coordinates_.size());
    std::transform(coordinates_.begin(), coordinates_.end(), floats.begin(),
                   [](double x) { return static_cast<float>(x); });
    mesh_.vertices = io::Rows(std::move(floats), 3);
  } else {
    mesh_.vertices = io::Rows(std::move(coordinates_), 3);
  }
  return std::move(mesh_);
}

}  // namespace kerf::detail
