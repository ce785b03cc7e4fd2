// Casts two rays at a tetrahedron.

#include <cstdio>
#include <kerf/kerf.hpp>
#include <vector>

int main() try {
  const std::vector<kerf::Float3> vertices{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const std::vector<kerf::Triangle> triangles{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
  const std::vector<kerf::Ray> rays{{{0.25F, 0.25F, 2}, {0, 0, -1}}, {{5, 5, 2}, {0, 0, -1}}};

  const kerf::Context context;
  const kerf::Mesh part(context, vertices, triangles);
  const kerf::Hits first = part.closest_hits(rays);

  for (const kerf::Hit hit : first) {
    if (hit) {
      std::printf("triangle %u at t = %g\n", hit.triangle, hit.t);
    } else {
      std::printf("miss\n");
    }
  }

  const kerf::HitLists every = part.all_hits(rays);
  for (const kerf::Hit hit : every[0]) {
    std::printf("ray 0 %s at z = %g\n", hit.side > 0 ? "enters" : "leaves", hit.point[2]);
  }
  return first[0].t == 1.5F && !first[1] && every[0].size() == 2 ? 0 : 1;
} catch (const kerf::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
