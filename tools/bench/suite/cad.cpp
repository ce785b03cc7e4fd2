// Real parts, which have long thin triangles and flat faces, alone and in an assembly of many
// sizes. They come from Debian's package occt-misc.

#include <cmath>
#include <filesystem>
#include <numbers>

#include "bench/bench.hpp"
#include "bench/parallel.hpp"
#include "bench/ray_checks.hpp"
#include "kerf/io/mesh_data.hpp"
#include "runtime/path_text.hpp"

namespace kerf::bench {
namespace {

constexpr const char* cad_folder = "/usr/share/opencascade/data/stl/";

// A part as a soup, within the ball of radius 1 about zero.
struct CadPart {
  explicit CadPart(const std::string& file) {
    const io::MeshData data = io::read_mesh(detail::path_from_text(cad_folder + file));
    const io::MeshSummary::Bounds box = io::summarize(data).bounds.value();
    const double diameter =
        std::hypot(box.max[0] - box.min[0], box.max[1] - box.min[1], box.max[2] - box.min[2]);
    soup.resize(data.vertices.size());
    for (std::size_t k = 0; k < 3; ++k) {
      half_size[k] = (box.max[k] - box.min[k]) / diameter;
      for (std::size_t i = 0; i < soup.size(); ++i) {
        soup[i][k] = (2 * data.vertices(i, k) - box.min[k] - box.max[k]) / diameter;
      }
    }
  }

  std::vector<Double3> soup;
  Double3 half_size{};
};

// Turned about z and then x, scaled and moved.
struct Placement {
  Placement(const CadPart& placed, double first_turn, double second_turn, double by, Double3 to)
      : part(&placed),
        cosines{std::cos(first_turn), std::cos(second_turn)},
        sines{std::sin(first_turn), std::sin(second_turn)},
        size(by),
        centre(to) {}

  [[nodiscard]] Float3 operator()(const Double3& p) const {
    const double y = sines[0] * p[0] + cosines[0] * p[1];
    return {static_cast<float>(centre[0] + size * (cosines[0] * p[0] - sines[0] * p[1])),
            static_cast<float>(centre[1] + size * (cosines[1] * y - sines[1] * p[2])),
            static_cast<float>(centre[2] + size * (sines[1] * y + cosines[1] * p[2]))};
  }

  const CadPart* part;
  Double2 cosines;
  Double2 sines;
  double size;
  Double3 centre;
};

// Sizes from 0.02 to 20 in a box of side 100. Every other pair keeps to the axes.
std::vector<Placement> assembly_of(const CadPart& head, const CadPart& bearing, std::size_t count) {
  std::vector<Placement> copies;
  for (std::size_t i = 0; i < count; ++i) {
    const auto u = [&](std::uint64_t k) { return workloads::u(7, i, k); };
    const double turn = i / 2 % 2 == 0 ? 0 : 2 * std::numbers::pi;
    copies.emplace_back(i % 2 == 0 ? head : bearing, turn * u(0), turn * u(1),
                        20 * std::pow(1000.0, -u(2)), Double3{100 * u(3), 100 * u(4), 100 * u(5)});
  }
  return copies;
}

// Ray i starts 1.5 radii from a random copy, towards a random point of its box.
Ray ray_at_a_copy(const std::vector<Placement>& copies, std::size_t i) {
  const auto u = [&](std::uint64_t k) { return workloads::u(8, i, k); };
  const Placement& place =
      copies[static_cast<std::size_t>(u(0) * static_cast<double>(copies.size()))];
  const double z = 2 * u(1) - 1;
  const double ring = 1.5 * std::sqrt(1 - z * z);
  const double angle = 2 * std::numbers::pi * u(2);
  const Double3& half = place.part->half_size;
  const Float3 from = place({ring * std::cos(angle), ring * std::sin(angle), 1.5 * z});
  const Float3 to =
      place({half[0] * (2 * u(3) - 1), half[1] * (2 * u(4) - 1), half[2] * (2 * u(5) - 1)});
  return {from, {to[0] - from[0], to[1] - from[1], to[2] - from[2]}};
}

void time_copies(Bench& bench, Row& row, const std::vector<Placement>& copies) {
  std::vector<Float3> soup;
  for (const Placement& place : copies) {
    for (const Double3& vertex : place.part->soup) soup.push_back(place(vertex));
  }
  const Mesh mesh(bench.context(), soup);
  std::vector<Ray> on_host(bench.scale().count(std::size_t{1} << 24));
  workloads::parallel_for(on_host.size(), 4096,
                          [&](std::size_t i) { on_host[i] = ray_at_a_copy(copies, i); });
  const Array<Ray> rays(bench.context(), Memory::device, on_host);
  Hits hits(bench.context(), Memory::device);
  row.time_rays([&] { mesh.closest_hits(rays, hits, triangle_and_t); }, rays.size());

  HitLists lists(bench.context(), Memory::device);
  mesh.all_hits(rays, lists, triangle_and_t);
  const HostLists all(lists);
  row.answer("triangles", static_cast<double>(mesh.triangle_count()));
  row.answer("hit", static_cast<double>(all.rays_that_hit()));
  check_first_of_all(row, hits, all);
}

}  // namespace

void cad(Bench& bench) {
  Lazy<CadPart> head([] { return CadPart("head.stl"); });
  Lazy<CadPart> bearing([] { return CadPart("bearing.stl"); });
  const auto add_row = [&](const std::string& name, const auto& copies) {
    bench.row(name, [&](Row& row) {
      if (!std::filesystem::exists(detail::path_from_text(cad_folder)))
        return row.skip("occt-misc is not installed");
      time_copies(bench, row, copies());
    });
  };
  add_row("head", [&] { return std::vector{Placement(*head, 0, 0, 1, {})}; });
  add_row("bearing", [&] { return std::vector{Placement(*bearing, 0, 0, 1, {})}; });
  add_row("head-tilted", [&] { return std::vector{Placement(*head, 0.6, 0.9, 1, {})}; });
  add_row("bearing-tilted", [&] { return std::vector{Placement(*bearing, 0.6, 0.9, 1, {})}; });
  add_row("assembly", [&] { return assembly_of(*head, *bearing, bench.scale().count(100)); });
}

}  // namespace kerf::bench
