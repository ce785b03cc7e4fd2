// Clash checks of whole assemblies: tori that run through each other, and shafts in their bushes.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench/clash_rows.hpp"
#include "bench/collision_scenes.hpp"
#include "bench/plant_scenes.hpp"
#include "bench/turned_parts.hpp"
#include "kerf/assembly.hpp"

namespace kerf::bench {
namespace {

// Returns a copy on the host, with no points.
std::vector<Clash> time_clashes(Bench& bench, Row& row, const Assembly& assembly,
                                const ClashOptions& options) {
  Clashes found(bench.context(), Memory::device);
  row.time([&] { assembly.clashes(found, options); });
  const auto a = found.a.to_vector();
  const auto b = found.b.to_vector();
  const auto kind = found.kind.to_vector();
  const auto decided = found.decided.to_vector();
  const auto distance = found.distance.to_vector();
  const auto depth = found.depth.to_vector();
  std::vector<Clash> clashes(found.size());
  for (std::size_t i = 0; i < clashes.size(); ++i) {
    clashes[i] = {a[i],
                  b[i],
                  static_cast<ClashKind>(kind[i]),
                  decided[i] != 0,
                  distance[i],
                  options.with_depth ? depth.at(i) : 0};
  }
  const auto pair_of = [](const Clash& clash) { return std::pair(clash.a, clash.b); };
  row.expect(std::ranges::adjacent_find(clashes, std::greater_equal(), pair_of) == clashes.end(),
             "each pair once, in order");
  row.expect(!clashes.empty() && std::ranges::all_of(clashes, &Clash::decided),
             "some pairs, all decided");
  return clashes;
}

template <class Term>
double sum_over(const std::vector<Clash>& clashes, const Term& term) {
  return std::transform_reduce(clashes.begin(), clashes.end(), 0.0, std::plus(), term);
}

void answer_plant_clashes(Row& row, const std::vector<Clash>& clashes) {
  row.answer("meet", sum_over(clashes, [](const Clash& c) { return c.distance == 0 ? 1.0 : 0; }),
             7514);
  row.answer("within", static_cast<double>(clashes.size()), 8197);
  row.answer("distances", sum_over(clashes, [](const Clash& c) { return c.distance; }), 17.3728,
             2e-4);
  row.expect(std::ranges::all_of(clashes,
                                 [](const Clash& c) {
                                   return c.distance <=
                                          (c.kind == ClashKind::overlap ? 0 : plant_clearance);
                                 }),
             "no gap at an overlap, and none above the clearance");
}

// Each step moves one instance and checks it against the rest, from and to the host.
void time_dragged_clashes(Bench& bench, Row& row, const workloads::Plant& plant) {
  Assembly assembly = assembled(bench.context(), plant);
  Clashes found;
  ClashOptions options{.clearance = plant_clearance};
  std::size_t step = 0;
  const auto drag_and_check = [&] {
    const Drag drag(plant, step++);
    assembly.move(drag.instance, drag.pose);
    options.first = {drag.instance};
    assembly.clashes(found, options);
  };
  row.time(drag_and_check);

  // After its second step an instance is back in its place, so this ends with all at rest.
  if (step % 2 != 0) drag_and_check();
  const Clashes at_rest = assembly.clashes({.clearance = plant_clearance, .with_depth = false});
  bool same = true;
  step = 0;
  for (int instance = 0; instance < 16; ++instance) {
    drag_and_check();
    drag_and_check();
    const std::uint32_t moved = options.first->front();
    same = same && std::ranges::count(at_rest.a, moved) + std::ranges::count(at_rest.b, moved) ==
                       std::ssize(found);
  }
  row.expect(same, "the pairs that the check of all has");
}

// A shaft and its bush share no ball wider than the difference of their radii and the bore's
// deflection, and share one that is narrower by the deflections of both.
void add_fit_row(Bench& bench, const std::string& name, double radius,
                 const workloads::Turn& drawn) {
  bench.row(name, [&](Row& row) {
    const std::size_t count = bench.scale().count(8000) / 8;
    const Assembly assembly = assembled(bench.context(), workloads::fits(count, radius, drawn));
    const double deflection = 10 * workloads::deflection(workloads::bore_sides);
    const std::vector<Clash> clashes =
        time_clashes(bench, row, assembly, {.tolerance = 2 * deflection});
    const double interference = radius - 10;
    const auto is_right = [&](const Clash& c) {
      if (c.a % 2 != 0 || c.b != c.a + 1 || c.distance != 0) return false;
      if (interference == 0) return c.kind == ClashKind::touch && c.depth == 0;
      return c.kind == ClashKind::overlap && c.depth >= 0.9 * (interference - deflection) &&
             c.depth <= interference + deflection;
    };
    row.answer("pairs", static_cast<double>(clashes.size()));
    row.expect(clashes.size() == count && std::ranges::all_of(clashes, is_right),
               interference == 0 ? "each shaft touches its bush" : "the depth of each fit");
  });
}

}  // namespace

void add_plant_clash_rows(Bench& bench) {
  Lazy<workloads::Plant> plant([&] { return crowded_plant(bench.scale()); });
  Lazy<Assembly> assembly([&] { return assembled(bench.context(), *plant); });

  bench.row("clash", [&](Row& row) {
    answer_plant_clashes(row, time_clashes(bench, row, *assembly,
                                           {.clearance = plant_clearance, .with_depth = false}));
  });

  bench.row("depths", [&](Row& row) {
    const std::vector<Clash> clashes =
        time_clashes(bench, row, *assembly, {.clearance = plant_clearance});
    answer_plant_clashes(row, clashes);
    row.answer("depths", sum_over(clashes, [](const Clash& c) { return c.depth; }));
    // The radius of a torus's tube is at most 0.39.
    row.expect(std::ranges::all_of(clashes,
                                   [](const Clash& c) {
                                     return (c.depth > 0) == (c.kind == ClashKind::overlap) &&
                                            c.depth <= 0.78;
                                   }),
               "a depth for each overlap, within the tube's width");
  });

  bench.row("drag-clash", [&](Row& row) { time_dragged_clashes(bench, row, *plant); });

  bench.row("two-parts", [&](Row& row) {
    const Assembly two =
        assembled(bench.context(), {{plant->parts[0]}, {0, 0}, {identity_pose, crossing_pose()}});
    Clashes found;
    row.time([&] { two.clashes(found, {.with_depth = false}); });
    row.expect(found.size() == 1 && found[0].kind == ClashKind::overlap, "one overlap");
  });
}

void fits(Bench& bench) {
  add_fit_row(bench, "sliding", 10, {0, 0});
  add_fit_row(bench, "sliding-tilted", 10, {0.9, 0.6});
  add_fit_row(bench, "pressed", 10.1, {0, 0});
}

}  // namespace kerf::bench
