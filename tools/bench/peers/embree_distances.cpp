// Embree's point query. It traverses the BVH, and leaves the distance to a triangle to its user.

#include <algorithm>
#include <cmath>

#include "bench/peers/embree_scene.hpp"
#include "bench/peers/threads.hpp"

namespace kerf::bench {
namespace {

// p - k q.
Float3 less_by(const Float3& p, const Float3& q, float k = 1) {
  return {p[0] - k * q[0], p[1] - k * q[1], p[2] - k * q[2]};
}

float inner(const Float3& p, const Float3& q) { return p[0] * q[0] + p[1] * q[1] + p[2] * q[2]; }

float square_to_edge(const Float3& from_start, const Float3& edge) {
  const float share = std::clamp(inner(from_start, edge) / inner(edge, edge), 0.0F, 1.0F);
  const Float3 offset = less_by(from_start, edge, share);
  return inner(offset, offset);
}

// For triangles with area. Only an edge that has the point on its far side can be nearest.
float square_to_triangle(const Float3& p, const Float3& a, const Float3& b, const Float3& c) {
  const Float3 ap = less_by(p, a);
  const Float3 ab = less_by(b, a);
  const Float3 ac = less_by(c, a);
  const float skew = inner(ab, ac);
  const float area = inner(ab, ab) * inner(ac, ac) - skew * skew;
  const float u = inner(ac, ac) * inner(ap, ab) - skew * inner(ap, ac);
  const float v = inner(ab, ab) * inner(ap, ac) - skew * inner(ap, ab);
  float least = INFINITY;
  if (u < 0) least = square_to_edge(ap, ac);
  if (v < 0) least = std::min(least, square_to_edge(ap, ab));
  if (u + v > area) least = std::min(least, square_to_edge(less_by(p, b), less_by(c, b)));
  if (least < INFINITY) return least;
  const Float3 offset = less_by(less_by(ap, ab, u / area), ac, v / area);
  return inner(offset, offset);
}

struct BorrowedMesh {
  const Float3* vertices;
  const Triangle* triangles;
};

bool shrink_radius(RTCPointQueryFunctionArguments* arguments) {
  const auto& [vertices, triangles] = *static_cast<const BorrowedMesh*>(arguments->userPtr);
  const Triangle& t = triangles[arguments->primID];
  RTCPointQuery& query = *arguments->query;
  const float square = square_to_triangle({query.x, query.y, query.z}, vertices[t[0]],
                                          vertices[t[1]], vertices[t[2]]);
  if (!(square < query.radius * query.radius)) return false;
  query.radius = std::sqrt(square);
  return true;
}

}  // namespace

void EmbreeScene::distances(const PaddedVertices& vertices, const std::vector<Triangle>& triangles,
                            const std::vector<Float3>& points, std::vector<float>& found) const {
  BorrowedMesh mesh{vertices.data(), triangles.data()};
  found.resize(points.size());
  for_each_block(points.size(), 64, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      RTCPointQuery query{points[i][0], points[i][1], points[i][2], 0, INFINITY};
      RTCPointQueryContext context;
      rtcInitPointQueryContext(&context);
      rtcPointQuery(scene_.get(), &query, &context, shrink_radius, &mesh);
      found[i] = query.radius;
    }
  });
}

}  // namespace kerf::bench
