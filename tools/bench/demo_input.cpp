// The input of tools/demo: a part for those who have none, and rays that suit any part.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/workloads.hpp"
#include "kerf/io/io.hpp"
#include "runtime/path_text.hpp"

namespace kerf {
namespace {

static_assert(std::endian::native == std::endian::little, "binary STL is little-endian");

template <class T>
void write_bytes(io::OutputFile& file, const T& value) {
  file.write({reinterpret_cast<const char*>(&value), sizeof value});
}

void write_part(const std::string& path) {
  const workloads::IndexedMesh torus = workloads::torus(250, 211);
  io::OutputFile file(detail::path_from_text(path));
  write_bytes(file, std::array<char, 80>{"kerf's bumpy torus"});
  write_bytes(file, static_cast<std::uint32_t>(torus.triangles.size()));
  for (const Triangle& triangle : torus.triangles) {
    write_bytes(file, Float3{});  // A zero normal: the winding tells it.
    for (const std::uint32_t vertex : triangle) write_bytes(file, torus.vertices[vertex]);
    write_bytes(file, std::uint16_t{0});
  }
  file.commit();
}

// The point a + u (b - a) + v (c - a) of a triangle, less `origin`.
Double3 point_on(const io::MeshData& mesh, std::size_t triangle, double u, double v,
                 const Double3& origin) {
  const auto [a, b, c] = mesh.triangle(triangle);
  const io::Rows& at = mesh.vertices;
  Double3 point{};
  for (std::size_t k = 0; k < 3; ++k) {
    point[k] = at(a, k) - origin[k] + u * (at(b, k) - at(a, k)) + v * (at(c, k) - at(a, k));
  }
  return point;
}

// Running totals of twice the area. A triangle that is not finite has none.
std::vector<double> area_totals(const io::MeshData& mesh) {
  std::vector<double> totals(mesh.triangle_count());
  double total = 0;
  for (std::size_t i = 0; i < totals.size(); ++i) {
    const Double3 a = point_on(mesh, i, 0, 0, {});
    const Double3 e = point_on(mesh, i, 1, 0, a);
    const Double3 f = point_on(mesh, i, 0, 1, a);
    const double area =
        std::hypot(e[1] * f[2] - e[2] * f[1], e[2] * f[0] - e[0] * f[2], e[0] * f[1] - e[1] * f[0]);
    if (std::isfinite(area)) total += area;
    totals[i] = total;
  }
  return totals;
}

// From one point outside the part's box towards points that are spread evenly over its surface.
void write_rays(const std::string& part, const std::string& path) {
  constexpr std::size_t count = 20'000;
  const io::MeshData mesh = io::read_mesh(detail::path_from_text(part));
  const std::vector<double> totals = area_totals(mesh);
  const auto box = io::summarize(mesh).bounds;
  if (!box || !(totals.back() > 0)) throw std::runtime_error(part + " has no surface to aim at");

  // Off the axes and their diagonals, so that the point is not in the plane of a usual face.
  const auto& [low, high] = *box;
  const double size = std::hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2]);
  const Double3 origin{low[0] - 0.31 * size, low[1] - 0.43 * size, high[2] + 0.59 * size};

  std::vector<Double3> directions(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double area = (static_cast<double>(i) + 0.5) / count * totals.back();
    const auto triangle = std::lower_bound(totals.begin(), totals.end(), area) - totals.begin();
    const double across = std::sqrt(workloads::u(0, i, 0));
    const double along = workloads::u(0, i, 1);
    directions[i] = point_on(mesh, triangle, across * (1 - along), across * along, origin);
  }
  io::OutputFile file(detail::path_from_text(path));
  io::TableWriter table(file, io::TableFormat::csv,
                        {{"ox"}, {"oy"}, {"oz"}, {"dx"}, {"dy"}, {"dz"}});
  table.append({std::vector<Double3>(count, origin), directions});
  table.finish();
}

}  // namespace
}  // namespace kerf

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv, argv + argc);
    if (argc == 3 && arguments[1] == "part") {
      kerf::write_part(arguments[2]);
    } else if (argc == 4 && arguments[1] == "rays") {
      kerf::write_rays(arguments[2], arguments[3]);
    } else {
      std::cerr << "usage: kerf-demo-input part OUT.stl | rays MESH OUT.csv\n";
      return 2;
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "kerf-demo-input: " << error.what() << '\n';
    return 1;
  }
}
