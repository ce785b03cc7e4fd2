#pragma once

// Judges the clash of two parts, wherever they stand and however it is asked for.

#include <optional>

#include "collisions/fixtures.hpp"
#include "conform/plain_clearance.hpp"

namespace kerf::test::collisions {

struct Placed {
  Soup soup;
  Pose pose = identity_pose;
};

/// What is known of a length.
struct Between {
  double least = 0;
  double most = least;
};

struct Verdict {
  std::optional<ClashKind> kind;  ///< Unset if the pair is not to be listed.
  Between distance{};
  Between depth{};  ///< The true one.
};

inline const Verdict unlisted{};
inline Verdict overlap_of(Between depth) { return {ClashKind::overlap, {}, depth}; }
inline Verdict touch_at(Between distance = {}) { return {ClashKind::touch, distance}; }
inline Verdict near_at(Between distance) { return {ClashKind::nearby, distance}; }

inline auto fields_of(const Clash& c) {
  return std::tuple(c.a, c.b, static_cast<int>(c.kind), c.decided, c.distance, c.depth, c.point);
}

inline std::string text_of(const Clash& clash) {
  return "(a, b, kind, decided, distance, depth, point) = " +
         testing::PrintToString(fields_of(clash));
}

/// Of all but the point. Empty if nothing is wrong.
inline std::string fault_in_numbers(const Clash& found, const Verdict& wanted, bool with_depth,
                                    double slack) {
  const auto is_off = [](double x, double least, double most) {
    return !(x >= least && x <= most);
  };
  const auto range = [](const Between& b) {
    return std::to_string(b.least) + " to " + std::to_string(b.most);
  };
  if (!found.decided) return "it is not decided";
  if (found.kind != wanted.kind) {
    return "the kind should be " + std::to_string(static_cast<int>(wanted.kind.value())) +
           ", with a depth of " + range(wanted.depth);
  }
  const double gap_slack = found.kind == ClashKind::overlap ? 0 : slack;
  if (is_off(found.distance, std::max(wanted.distance.least - gap_slack, 0.0),
             wanted.distance.most + gap_slack)) {
    return "the distance should be " + range(wanted.distance);
  }
  if (!with_depth || wanted.depth.most == 0) return found.depth == 0 ? "" : "it has a depth";
  if (is_off(found.depth, 0.9 * wanted.depth.least - slack, wanted.depth.most + slack))
    return "the true depth is " + range(wanted.depth);
  return {};
}

/// Of a scene of two instances, with depths and without. `shape` is the same scene, soundly wound.
inline std::string fault_in_pair(const HostAssembly& scene, const HostAssembly& shape,
                                 ClashOptions options, const Verdict& wanted, double slack) {
  const Assembly assembly = scene.build(context());
  for (const bool with_depth : {true, false}) {
    options.with_depth = with_depth;
    const std::string way = with_depth ? "with depths, " : "without depths, ";
    const Clashes all = assembly.clashes(options);
    if (all.size() == 0 && !wanted.kind) continue;
    if (all.size() != 1) return way + "there are " + std::to_string(all.size()) + " pairs";
    Clash found = all[0];
    if (!wanted.kind) return way + "it is listed: " + text_of(found);
    std::string fault = fault_in_numbers(found, wanted, with_depth, slack);
    if (!with_depth && wanted.depth.least > 0) found.depth = options.tolerance.value_or(0);
    if (fault.empty())
      fault = fault_in_point(found, shape.corners_of(0), shape.corners_of(1), slack);
    if (!fault.empty()) return way + fault.append(": ").append(text_of(all[0]));
  }
  return {};
}

/// Upright at zero and turned 5 km away, and with either part as the first. `rewound` changes how
/// the parts' triangles are written, but not their solids.
inline testing::AssertionResult clash_is(const Verdict& wanted, const Placed& a, const Placed& b,
                                         const ClashOptions& options = {}, double slack = 2e-5,
                                         Soup (*rewound)(Soup) = nullptr) {
  for (const bool far : {false, true}) {
    const Pose place = far ? turned_5_km_away() : identity_pose;
    HostAssembly shape{{a.soup, b.soup}, {{0, nested(place, a.pose)}, {1, nested(place, b.pose)}}};
    for (const char* order : {"", "swapped, "}) {
      HostAssembly scene = shape;
      if (rewound != nullptr) scene.parts = {rewound(a.soup), rewound(b.soup)};
      const std::string fault = fault_in_pair(scene, shape, options, wanted, slack);
      if (!fault.empty())
        return testing::AssertionFailure() << (far ? "far away, " : "") << order << fault;
      std::swap(shape.instances[0], shape.instances[1]);
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace kerf::test::collisions
