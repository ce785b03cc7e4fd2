// Casts a row of rays down through a part, and prints where each meets its surface.
#include <iostream>
#include <kerf/io/io.hpp>
#include <kerf/kerf.hpp>
#include <vector>

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: probe PART.stl\n";
    return 2;
  }
  const kerf::io::MeshData file = kerf::io::read_mesh(argv[1]);
  const auto [min, max] = kerf::io::summarize(file).bounds.value();

  const kerf::Context context;                                 // The best device.
  const kerf::Mesh part = kerf::io::make_mesh(context, file);  // The BVH is built there.

  std::vector<kerf::DoubleRay> rays;
  for (const double share : {0.1, 0.3, 0.5, 0.7, 0.9}) {
    const double x = min[0] + share * (max[0] - min[0]);
    rays.push_back({{x, (min[1] + max[1]) / 2, max[2] + 1}, {0, 0, -1}});
  }

  const kerf::HitLists hits = part.all_hits(rays);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    std::cout << "x = " << rays[i].origin[0] << ':';
    for (const kerf::Hit hit : hits[i]) {
      std::cout << (hit.side == 1 ? " in " : " out ") << hit.point[2];
    }
    std::cout << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << "probe: " << error.what() << '\n';
  return 1;
}
