// Finds the thinnest wall of a cast pipe elbow whose core has sagged in the mould. Given a file
// name, it also saves the elbow as OBJ.

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <kerf/kerf.hpp>
#include <vector>

namespace {

constexpr double pi = 3.141592653589793;
constexpr double bend_radius = 45;
constexpr double bend_length = bend_radius * pi / 2;
constexpr double leg = 24;
constexpr std::uint32_t sides = 160;

struct Elbow {
  std::vector<kerf::Double3> vertices;
  std::vector<kerf::Triangle> triangles;

  // Adds a circle around the centre line, `along` from the start of the bend, and joins it to the
  // one before.
  void add_ring(double along, double radius, double sag = 0) {
    const double bent = std::clamp(along, 0.0, bend_length);
    const double cosine = std::cos(bent / bend_radius);
    const double sine = std::sin(bent / bend_radius);
    const auto first = static_cast<std::uint32_t>(vertices.size());
    for (std::uint32_t i = 0; i < sides; ++i) {
      const double out = bend_radius + radius * std::cos(2 * pi * i / sides) + 0.5 * sag;
      vertices.push_back({(along - bent) * sine - out * cosine,
                          radius * std::sin(2 * pi * i / sides) - sag,
                          (along - bent) * cosine + out * sine});
      if (first == 0) continue;
      const std::uint32_t next = first + (i + 1) % sides;
      triangles.push_back({first + i - sides, next, next - sides});
      triangles.push_back({first + i - sides, first + i, next});
    }
  }
};

// In millimetres. Walls of 3.5 were meant, and flanges of 5.
Elbow make_elbow() {
  constexpr double start = -leg;
  constexpr double end = bend_length + leg;
  constexpr int steps = 120;
  Elbow elbow;
  const auto flange = [&elbow](double from, double to, int inner_from, int inner_to) {
    for (int radius = inner_from; radius <= 32; ++radius) elbow.add_ring(from, radius);
    for (int radius = 32; radius >= inner_to; --radius) elbow.add_ring(to, radius);
  };
  flange(start, start + 5, 17, 21);
  for (int i = 0; i <= steps; ++i) elbow.add_ring(start + 6 + (end - start - 12) * i / steps, 20);
  flange(end - 5, end, 21, 17);
  for (int i = steps; i >= 0; --i) {
    const double sag = 2 * std::pow(std::sin(pi * i / steps), 2);
    elbow.add_ring(start + (end - start) * i / steps, 16.5, sag);
  }
  elbow.add_ring(start, 17);
  return elbow;
}

}  // namespace

int main(int argc, char** argv) try {
  const Elbow elbow = make_elbow();
  const kerf::Context context;
  const kerf::LeastWalls walls = kerf::Mesh(context, elbow.vertices, elbow.triangles).least_walls();
  const double* thinnest = std::min_element(walls.thickness.begin(), walls.thickness.end());
  std::cout << "The thinnest wall is " << *thinnest << " mm, behind triangle "
            << thinnest - walls.thickness.begin() << '\n';

  if (argc > 1) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(argv[1]);
    file.precision(9);
    for (const auto& [x, y, z] : elbow.vertices) file << "v " << x << ' ' << y << ' ' << z << '\n';
    for (const auto& [a, b, c] : elbow.triangles) {
      file << "f " << a + 1 << ' ' << b + 1 << ' ' << c + 1 << '\n';
    }
    file.close();
  }
  // The core has moved by 2 sideways and 1 outwards.
  return std::abs(*thinnest - (3.5 - std::sqrt(5.0))) < 0.01 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
