// What it costs to bound launches in time, how well they are bounded, and how time and memory grow
// with size. Each row makes its own contexts on the device.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "bench/bench.hpp"
#include "bench/ray_checks.hpp"
#include "bench/ray_scenes.hpp"
#include "kerf/mesh.hpp"

namespace kerf::bench {
namespace {

using Seconds = std::chrono::duration<double>;

/// A mesh and rays on the device, in a context of their own.
struct Casting {
  Casting(const ContextOptions& options, const workloads::IndexedMesh& surface, View given_rays)
      : context(options),
        input(context, surface),
        mesh(context, input.vertices, input.triangles),
        rays(context, Memory::device, given_rays),
        hits(context, Memory::device) {}

  void build() { mesh.assign(input.vertices, input.triangles); }
  void cast() { mesh.closest_hits(rays, hits, triangle_and_t); }

  Context context;
  DeviceMesh input;
  Mesh mesh;
  Array<Ray> rays;
  Hits hits;
};

using Step = void (*)(Casting&);

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return Seconds(std::chrono::steady_clock::now() - start).count();
}

/// The median seconds of `step` on each. They take turns, so that a drifting clock rate hits both.
std::array<double, 2> time_in_turns(const std::array<Casting*, 2>& both, Step step, Seconds span) {
  using Clock = std::chrono::steady_clock;
  std::array<std::vector<double>, 2> times;
  for (const auto first = Clock::now(); times[0].size() < 3 || Clock::now() - first < span;) {
    for (std::size_t i = 0; i < 2; ++i) {
      step(*both.at(i));  // Untimed: the device changes contexts, and its caches fill.
      times.at(i).push_back(seconds_of([&] { step(*both.at(i)); }));
    }
  }
  for (std::vector<double>& runs : times) std::sort(runs.begin(), runs.end());
  return {times[0][times[0].size() / 2], times[1][times[1].size() / 2]};
}

void time_chunking(const Bench& bench, Row& row, const workloads::IndexedMesh& mesh, View rays,
                   Step step) {
  ContextOptions options = bench.same_device();
  Casting bounded(options, mesh, rays);
  options.launch_budget = Seconds(0);
  Casting unbounded(options, mesh, rays);
  const auto [with, without] = time_in_turns({&bounded, &unbounded}, step, Seconds(row.seconds()));
  row.figure(100 * (with / without - 1), "% slower");
  row.answer("ms without a budget", 1e3 * without);
  row.expect(bounded.hits.t.to_vector() == unbounded.hits.t.to_vector(), "the same bits");
}

/// Rays along z pass through the box of every triangle, and hit only the last, at z = 2.
std::vector<Float3> near_misses(std::size_t count) {
  std::vector<Float3> soup;
  for (std::size_t i = 0; i < count; ++i) {
    const float z = static_cast<float>(i) / static_cast<float>(count);
    soup.insert(soup.end(), {{0, 0, z}, {1, 0, z}, {0, 1, z}});
  }
  soup.insert(soup.end(), {{0, 0, 2}, {3, 0, 2}, {0, 3, 2}});
  return soup;
}

std::vector<Ray> rays_through_near_misses(const DeviceInfo& device, Scale scale) {
  const std::size_t to_a_unit = scale.count(device.kind == DeviceKind::cpu ? 2048 : 8192);
  std::vector<Ray> rays(to_a_unit * device.compute_units);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const auto place = [&](unsigned k) {
      return static_cast<float>(0.6 + 0.3 * workloads::u(7, i, k));
    };
    rays[i] = {{place(0), place(1), -1}, {0, 0, 1}};
  }
  return rays;
}

// The context has learnt a light mesh's rate when the heavy one comes. With `sky`, as many rays
// come first that meet nothing.
void time_longest_launch(const Bench& bench, Row& row, bool sky) {
  const Scale scale = bench.scale();
  ContextOptions options = bench.same_device();
  options.trace = true;
  Casting light(options, scatter_mesh(scale), scatter_rays(scale));
  const Mesh heavy(light.context, near_misses(scale.count(80'000)));
  std::vector<Ray> rays = rays_through_near_misses(light.context.device(), scale);
  const std::size_t misses = sky ? rays.size() : 0;
  rays.insert(rays.begin(), misses, {{0, 0, -1}, {0, 0, -1}});
  const Array<Ray> heavy_rays(light.context, Memory::device, rays);

  light.cast();
  const double light_each =
      seconds_of([&] { light.cast(); }) / static_cast<double>(light.rays.size());
  const double heavy_all = seconds_of([&] { heavy.closest_hits(heavy_rays, light.hits); });
  const std::vector<float> t = light.hits.t.to_vector();
  row.expect(std::all_of(t.begin() + static_cast<std::ptrdiff_t>(misses), t.end(),
                         [](float one) { return std::abs(one - 3) < 1e-5; }),
             "every heavy ray hits the last triangle");

  double longest = 0;
  const auto trace = nlohmann::json::parse(light.context.trace());
  for (const auto& event : trace.at("traceEvents")) {
    if (event.value("cat", "") == "launch") longest = std::max(longest, event.value("dur", 0.0));
  }
  row.figure(longest / 1e3, "ms");
  row.answer("heavy call in ms", 1e3 * heavy_all);
  row.answer("times the work a ray",
             heavy_all / static_cast<double>(rays.size() - misses) / light_each);
}

// One ray after another, while an asynchronous call casts many heavy ones.
void time_picks(const Bench& bench, Row& row) {
  const Scale scale = bench.scale();
  Casting heavy(bench.same_device(), part_mesh(scale),
                rays_through_near_misses(bench.context().device(), scale));
  const Mesh part =
      std::exchange(heavy.mesh, Mesh(heavy.context, near_misses(scale.count(80'000))));
  const auto rays = part_rays(scale);
  const auto pick = [&] { return part.closest_hits(View(rays).slice(0, 1)).t[0]; };
  const float wanted = pick();
  const double alone = seconds_of(pick);
  const double heavy_all = seconds_of([&] { heavy.cast(); });
  const std::vector<float> heavy_t = heavy.hits.t.to_vector();

  heavy.context.allow_overtaking();
  Pending query = heavy.mesh.closest_hits_async(heavy.rays, heavy.hits, triangle_and_t);
  double longest = 0;
  bool same = true;
  do {
    longest = std::max(longest, seconds_of([&] { same = pick() == wanted && same; }));
  } while (!query.ready());
  query.wait();
  row.figure(1e3 * longest, "ms");
  row.answer("ms alone", 1e3 * alone);
  row.answer("heavy call in ms", 1e3 * heavy_all);
  row.expect(same && heavy.hits.t.to_vector() == heavy_t, "the same bits");
}

void report_growth(Row& row, Casting& usual, Casting& tenfold, Step step, std::size_t count) {
  const auto [small, large] = time_in_turns({&usual, &tenfold}, step, Seconds(row.seconds()));
  const auto peak = [](const Casting& casting) {
    return static_cast<double>(casting.context.usage().peak_bytes_held);
  };
  const auto n = static_cast<double>(count);
  row.figure(large / small, "times the time");
  row.answer("times the memory", peak(tenfold) / peak(usual));
  row.answer("n log n", 10 * std::log(10 * n) / std::log(n));
  for (Casting* casting : {&usual, &tenfold}) {
    casting->cast();
    check_first_of_all(row, casting->hits, checked_all_hits(row, casting->mesh, casting->rays));
  }
}

}  // namespace

void launches(Bench& bench) {
  const Scale scale = bench.scale();
  const Step build = [](Casting& casting) { casting.build(); };
  const Step cast = [](Casting& casting) { casting.cast(); };
  const auto some_rays = [&](std::size_t count) {
    return workloads::scattered_rays(scale.count(count));
  };

  bench.row("chunking", [&](Row& row) {
    time_chunking(bench, row, scatter_mesh(scale), scatter_rays(scale), cast);
  });
  bench.row("chunking-1m-rays", [&](Row& row) {
    time_chunking(bench, row, scatter_mesh(scale), some_rays(1'000'000), cast);
  });
  bench.row("chunking-part", [&](Row& row) {
    time_chunking(bench, row, part_mesh(scale), part_rays(scale), [](Casting& casting) {
      casting.build();
      casting.cast();
    });
  });
  bench.row("longest", [&](Row& row) { time_longest_launch(bench, row, false); });
  bench.row("longest-after-sky", [&](Row& row) { time_longest_launch(bench, row, true); });
  bench.row("pick", [&](Row& row) { time_picks(bench, row); });

  bench.row("tenfold-build", [&](Row& row) {
    Casting usual(bench.same_device(), scatter_mesh(scale), part_rays(scale));
    Casting tenfold(bench.same_device(), scatter_large_mesh(scale), part_rays(scale));
    report_growth(row, usual, tenfold, build, usual.mesh.triangle_count());
  });
  bench.row("tenfold-cast", [&](Row& row) {
    Casting usual(bench.same_device(), scatter_mesh(scale), some_rays(2'000'000));
    Casting tenfold(bench.same_device(), scatter_mesh(scale), some_rays(20'000'000));
    report_growth(row, usual, tenfold, cast, usual.rays.size());
  });
}

}  // namespace kerf::bench
