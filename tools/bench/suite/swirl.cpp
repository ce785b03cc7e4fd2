// Small bodies that orbit at different speeds. The scene is equally hard in every frame, but a tree
// that was only refitted would grow slower and slower.

#include <chrono>
#include <cmath>
#include <numeric>

#include "bench/bench.hpp"
#include "bench/ray_checks.hpp"
#include "kerf/mesh.hpp"

namespace kerf::bench {
namespace {

constexpr std::size_t swirl_frames = 1000;
constexpr std::size_t swirl_window = 100;

std::vector<Float3> swirl_soup(const std::vector<Float3>& body, std::size_t bodies,
                               std::size_t frame) {
  std::vector<Float3> soup;
  soup.reserve(bodies * body.size());
  for (std::size_t i = 0; i < bodies; ++i) {
    const double radius = 0.3 + workloads::u(7, i, 0);
    const double angle = 6.3 * workloads::u(7, i, 1) +
                         (workloads::u(7, i, 2) - 0.5) * static_cast<double>(frame) / 50;
    const Double3 centre{radius * std::cos(angle), radius * std::sin(angle),
                         0.8 * workloads::u(7, i, 3) - 0.4};
    for (const Float3& p : body) {
      soup.push_back({static_cast<float>(centre[0] + p[0] / 16),
                      static_cast<float>(centre[1] + p[1] / 16),
                      static_cast<float>(centre[2] + p[2] / 16)});
    }
  }
  return soup;
}

struct Swirl {
  std::vector<double> milliseconds;
  bool agrees = false;  // In the last frame, with a new mesh.
};

Swirl run_swirl(const Context& context, Scale scale) {
  const std::vector<Float3> body = workloads::torus_soup(10, 10);
  const std::size_t bodies = scale.count(500);
  const Array<Ray> rays(context, Memory::device, workloads::scattered_rays(scale.count(1U << 20)));
  Array<Float3> soup(context, Memory::device, swirl_soup(body, bodies, 0));
  Mesh mesh(context, soup, {.purpose = Purpose::update});
  Hits hits(context, Memory::device);
  mesh.closest_hits(rays, hits, triangle_and_t);

  Swirl swirl;
  for (std::size_t frame = 1; frame <= swirl_frames; ++frame) {
    copy(swirl_soup(body, bodies, frame), soup);
    const auto start = std::chrono::steady_clock::now();
    mesh.update_vertices(soup);
    mesh.closest_hits(rays, hits, triangle_and_t);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    swirl.milliseconds.push_back(time.count());
  }
  const Hits fresh = Mesh(context, soup).closest_hits(rays, triangle_and_t);
  swirl.agrees = fresh.triangle.to_vector() == hits.triangle.to_vector() &&
                 fresh.t.to_vector() == hits.t.to_vector();
  return swirl;
}

}  // namespace

void swirl(Bench& bench) {
  Lazy<Swirl> run([&] { return run_swirl(bench.context(), bench.scale()); });
  // Means, since a median would hide the frames that rebuild.
  const auto report = [&](Row& row, std::size_t first) {
    const double* times = &run->milliseconds[first];
    row.figure(std::accumulate(times, times + swirl_window, 0.0) / swirl_window, "ms");
    row.expect(run->agrees, "the bits of a new mesh");
  };
  bench.row("first-frames", [&](Row& row) { report(row, 0); });
  bench.row("last-frames", [&](Row& row) { report(row, swirl_frames - swirl_window); });
}

}  // namespace kerf::bench
