#include <stdexcept>

#include "bench/turned_parts.hpp"
#include "conform/checks.hpp"
#include "conform/collision_scenes.hpp"
#include "conform/plain_clearance.hpp"

namespace kerf::conform {
namespace {

Pose turned_far_away() {
  Dice dice(44);
  return nested(shift_by(far_away), random_turn(dice));
}

void clashes_of_boxes(Trial& trial) {
  for (const Pose& place : {identity_pose, turned_far_away()}) {
    const BoxHeap heap(trial.sized(24, 3), trial.sized(7, 2), place);
    const Assembly assembly = heap.scene.build(trial.context());
    // Upright boxes get the default tolerance and their depths, and turned ones both ways.
    const ClashOptions usual{.clearance = 1.5};
    const ClashOptions lenient{.tolerance = 1.2, .clearance = 2.1, .with_depth = false};
    for (const ClashOptions& options : {usual, lenient}) {
      // A simulator has time for each way once.
      if (place == identity_pose ? options.tolerance.has_value()
                                 : trial.sized(false, !options.tolerance)) {
        continue;
      }
      Clashes found(trial.context(), Memory::device);
      assembly.clashes_async(found, options).wait();
      trial.expect("boxes", clash_answer(found, place), [&] { return heap.clashes(options); });
    }
  }
}

struct KnownClash {
  std::uint32_t a;
  std::uint32_t b;
  ClashKind kind;
  double distance = 0;
  double least_depth = 0;
  double most_depth = 0;
};

// Many points are right, so the one that was found is tested against the parts.
void expect_known_clashes(Trial& trial, const HostAssembly& scene, const ClashOptions& options,
                          double slack, const std::function<std::vector<KnownClash>()>& known) {
  const Clashes found = scene.build(trial.context()).clashes(options);
  trial.expect("parts", clash_answer(found), [&] {
    for (const Clash& clash : found) {
      const std::string fault =
          fault_in_point(clash, scene.corners_of(clash.a), scene.corners_of(clash.b), slack);
      if (fault.empty()) continue;
      throw std::runtime_error("instances " + std::to_string(clash.a) + " and " +
                               std::to_string(clash.b) + ": " + fault);
    }
    Answer wanted = clash_answer({});
    for (const KnownClash& each : known()) {
      wanted[0].rows.push_back({static_cast<double>(each.a), static_cast<double>(each.b),
                                static_cast<double>(each.kind), 1, each.distance,
                                (each.least_depth + each.most_depth) / 2, 0, 0, 0});
      wanted[0].slack.push_back({0, 0, 0, 0, slack,
                                 (each.most_depth - each.least_depth) / 2 + slack, HUGE_VAL,
                                 HUGE_VAL, HUGE_VAL});
    }
    return wanted;
  });
}

// A shaft that slides in a differently faceted bush, and one that is pressed into it. All three
// parts are drawn tilted.
void clashes_of_fits(Trial& trial) {
  const int n = trial.sized(12, 1);
  const double deflection = 0.5 / (n * n);
  const double interference = 4 * deflection;
  Dice dice(45);
  const Pose tilt = random_turn(dice);
  const auto drawn = [&](std::vector<Double3> soup) {
    for (Double3& p : soup) p = posed(tilt, p);
    return rounded_soup(soup);
  };
  const Pose far = turned_far_away();
  HostAssembly scene{{drawn(workloads::bush(1, 2, -4, 4, rational_circle(n))),
                      drawn(workloads::bush(0, 1, -30, 30, rational_circle(n + 1))),
                      drawn(workloads::bush(0, 1 + interference, -30, 30, rational_circle(n + 1)))},
                     {{0, far}, {1, far}, {2, identity_pose}, {0, identity_pose}}};
  std::vector<KnownClash> known{
      {0, 1, ClashKind::touch},
      {2, 3, ClashKind::overlap, 0, 0.9 * (interference - deflection), interference + deflection}};
  scene.instances.resize(trial.sized(4, 2));
  known.resize(scene.instances.size() / 2);
  expect_known_clashes(trial, scene, {.tolerance = 2 * deflection}, 0x1p-15, [&] { return known; });
}

// Round a box that lacks a triangle: a sheet through it, one that lies on it and one that crosses
// that, and a box buried in it. A tilted rod that meets nothing makes the kernels those of
// oriented nodes.
template <bool Oriented>
void clashes_of_open_parts(Trial& trial) {
  Soup leaky = rounded_soup(box_soup({{0, 0, 0}, {8, 8, 8}}, trial.sized(4, 1)));
  leaky.resize(leaky.size() - 3);
  const Pose far = turned_far_away();
  const auto square = [&](const Pose& pose) { return HostAssembly::Placing{1, nested(far, pose)}; };
  HostAssembly scene{{leaky, placed(sheets(1), 4), rounded_soup(box_soup({{2, 5, 1}, {4, 7, 3}}))},
                     {{0, far},
                      square(shift_by({-2, -1, 5})),
                      {2, far},
                      square(shift_by({6, 1, 0})),
                      square({{{0, 0, 1, 9}, {1, 0, 0, 2}, {0, 1, 0, -2}}})}};
  std::vector<KnownClash> known{{0, 1, ClashKind::overlap},
                                {0, 2, ClashKind::overlap, 0, 1.8, 2},
                                {0, 3, ClashKind::touch},
                                {3, 4, ClashKind::overlap}};
  if (Oriented) {
    scene.instances.resize(trial.sized(5, 2));
    known.resize(scene.instances.size() - 1);
    scene.parts.push_back(long_rod(12, 80));
    scene.instances.push_back({3, identity_pose});
  }
  expect_known_clashes(trial, scene, {}, 0x1p-15, [&] { return known; });
}

// A box whose triangles have all shrunk apart, so that only solid angles tell its inside. One small
// box is buried in it, one is sunk into it, and one lies against it.
void clashes_of_cracked_parts(Trial& trial) {
  const Soup sound = rounded_soup(box_soup({{0, 0, 0}, {8, 8, 8}}, trial.sized(4, 2)));
  Soup cracked = sound;
  for (std::size_t i = 0; i < sound.size(); ++i)
    cracked[i] = step(sound[i], 0x1p-10F, step(sound[i - i % 3 + (i + 1) % 3], -1, sound[i]));
  HostAssembly scene{{cracked, rounded_soup(box_soup({{0, 0, 0}, {2, 2, 2}}))},
                     {{0, identity_pose},
                      {1, shift_by({1, 4.5, 3})},
                      {1, shift_by({7.5, 0.5, 3})},
                      {1, shift_by({4.5, 4.5, 8})}}};
  std::vector<KnownClash> known{{0, 1, ClashKind::overlap, 0, 1.8, 2},
                                {0, 2, ClashKind::overlap, 0, 0.45, 0.5},
                                {0, 3, ClashKind::touch}};
  scene.instances.resize(trial.sized(4, 2));
  known.resize(scene.instances.size() - 1);
  expect_known_clashes(trial, scene, {}, 0x1p-15, [&] { return known; });
}

// Lumpy balls in poses of every kind. Their depths are only known to fit at their points.
void clashes_of_balls(Trial& trial) {
  const HostAssembly scene = heap_of_balls(trial.sized(2, 1), trial.sized(14, 2), far_away);
  const double clearance = trial.sized(0.5, 2.0);
  expect_known_clashes(trial, scene, {.clearance = clearance}, 0x1p-11, [&] {
    std::vector<KnownClash> known;
    for (std::uint32_t a = 0; a < scene.instances.size(); ++a) {
      for (std::uint32_t b = a + 1; b < scene.instances.size(); ++b) {
        const double distance = plain_clearance(scene.corners_of(a), scene.corners_of(b));
        if (distance == 0) known.push_back({a, b, ClashKind::overlap, 0, 0x1p-10, 2.5});
        if (distance > 0 && distance <= clearance)
          known.push_back({a, b, ClashKind::nearby, distance});
      }
    }
    return known;
  });
}

}  // namespace

std::vector<Check> clash_checks() {
  return {{"clashes/boxes", clashes_of_boxes, not_cooperative | little_memory},
          {"clashes/balls", clashes_of_balls, not_cooperative},
          {"clashes/fits", clashes_of_fits, not_cooperative},
          {"clashes/cracked", clashes_of_cracked_parts, not_cooperative},
          {"clashes/open", clashes_of_open_parts<false>, not_cooperative},
          {"clashes/open-tilted", clashes_of_open_parts<true>, not_cooperative}};
}

}  // namespace kerf::conform
