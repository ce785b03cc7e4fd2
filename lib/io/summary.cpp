#include <cmath>

#include "io/edges.hpp"
#include "runtime/default_floats.hpp"

namespace kerf::io {
namespace {

/// The volume is summed over tetrahedra with an apex in the middle of the mesh, which keeps its
/// digits far from the origin.
void measure_triangles(const MeshData& mesh, MeshSummary& summary) {
  const MeshSummary::Bounds bounds = summary.bounds.value_or(MeshSummary::Bounds());
  for (std::size_t i = 0; i < summary.triangles; ++i) {
    if (!detail::is_finite_triangle(mesh, i)) {
      ++summary.non_finite_triangles;
      continue;
    }
    const Triangle triangle = mesh.triangle(i);
    const auto side = [&](std::size_t corner, std::size_t axis) {
      return mesh.vertices(triangle[corner], axis % 3) - mesh.vertices(triangle[0], axis % 3);
    };
    Double3 normal{};
    for (std::size_t k = 0; k < 3; ++k) {
      normal[k] = side(1, k + 1) * side(2, k + 2) - side(1, k + 2) * side(2, k + 1);
      const double middle = bounds.min[k] / 2 + bounds.max[k] / 2;
      summary.volume += normal[k] * (mesh.vertices(triangle[0], k) - middle);
    }
    if (normal == Double3{}) ++summary.degenerate_triangles;
    summary.area += std::hypot(normal[0], normal[1], normal[2]);
  }
  summary.area /= 2;
  summary.volume /= 6;
}

}  // namespace

MeshSummary summarize(const MeshData& mesh) {
  const detail::DefaultFloats floats;
  const std::vector<std::uint32_t> joined = detail::first_equal_vertices(mesh);
  MeshSummary summary;
  summary.triangles = mesh.triangle_count();
  for (std::size_t i = 0; i < joined.size(); ++i) {
    if (!mesh.soup || joined[i] == i) ++summary.vertices;
  }
  summary.bounds = detail::bounds_of(mesh);
  measure_triangles(mesh, summary);

  bool has_edges = false;
  detail::for_each_edge(mesh, joined, [&](const detail::MeshEdge& edge) {
    has_edges = true;
    if (edge.forward + edge.backward > 2) ++summary.non_manifold_edges;
    if (edge.is_open()) {
      ++summary.open_edges;
    } else if (edge.forward != edge.backward) {
      ++summary.clashing_edges;
    }
  });
  summary.closed = has_edges && summary.open_edges == 0;
  return summary;
}

}  // namespace kerf::io
