// Measures how far some scanned points lie from a part, and on which side.

#include <cstdio>
#include <kerf/kerf.hpp>
#include <vector>

int main() try {
  const std::vector<kerf::Float3> vertices{{0, 0, 0}, {8, 0, 0}, {0, 8, 0}, {0, 0, 8}};
  const std::vector<kerf::Triangle> triangles{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
  const std::vector<kerf::Double3> scan{{2, 2, -0.25}, {2, 0.5, 2}, {40, 0, 0}};

  const kerf::Context context;
  const kerf::Mesh part(context, vertices, triangles);
  if (!part.is_solid()) std::puts("the part is no solid, so signs are approximate");

  kerf::DistanceOptions options;
  options.max_distance = 1;
  options.with_sign = true;
  const kerf::ClosestPoints nearest = part.closest_points(scan, options);
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    if (const kerf::ClosestPoint closest = nearest[i]) {
      std::printf("point %zu is %+g from triangle %u\n", i, closest.distance, closest.triangle);
    } else {
      std::printf("point %zu is not on the part\n", i);
    }
  }
  return nearest.distance[0] == 0.25 && nearest.distance[1] == -0.5 && !nearest[2] ? 0 : 1;
} catch (const kerf::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
