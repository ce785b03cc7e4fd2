// A ring of bolts that are stored once: pick one, drag it, hide it, and draw a box round some.

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <kerf/kerf.hpp>
#include <vector>

int main() try {
  // A spike stands in for the bolt.
  const std::vector<kerf::Float3> vertices = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}, {0, 0, 8}};
  const std::vector<kerf::Triangle> triangles = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}};

  const kerf::Context context;
  kerf::Assembly flange(context);
  const std::uint32_t bolt = flange.add_part(vertices, triangles);
  for (int degrees = 0; degrees < 360; degrees += 10) {
    const double c = std::cos(degrees * 3.14159265358979 / 180);
    const double s = std::sin(degrees * 3.14159265358979 / 180);
    flange.add(bolt, {{{c, -s, 0, 50 * c}, {s, c, 0, 50 * s}, {0, 0, 1, 0}}});
  }

  const std::vector<kerf::DoubleRay> from_below = {{{0, 50, -100}, {0, 0, 1}}};
  const kerf::InstanceHit picked = flange.closest_hits(from_below)[0];
  std::cout << "bolt " << picked.instance << ", triangle " << picked.triangle << '\n';

  kerf::Pose pose = flange.instance(picked.instance).pose;
  pose[2][3] -= 20;
  flange.move(picked.instance, pose);
  const double nearer = picked.t - flange.closest_hits(from_below)[0].t;

  flange.hide(picked.instance);
  const kerf::Selection half = flange.select(kerf::box_region({-60, 5, -60}, {60, 60, 60}));
  std::cout << "it came " << nearer << " nearer, and " << half.size() << " others are in the box\n";
  const bool right = picked.instance == 9 && std::abs(nearer - 20) < 1e-4 && half.size() == 16;
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const kerf::Error& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
