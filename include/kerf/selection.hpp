#pragma once

// The arguments and results of Assembly::select() and Assembly::snap().

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "kerf/array.hpp"
#include "kerf/detail/later_fields.hpp"
#include "kerf/export.hpp"
#include "kerf/pose.hpp"
#include "kerf/types.hpp"

namespace kerf {

/// The points where `a x + b y + c z + d <= 0` for each of six planes `{a, b, c, d}`. A plane of
/// four zeros bounds nothing.
using Region = std::array<std::array<double, 4>, 6>;

/// The box from `low` to `high`, placed by `pose`. An infinite bound leaves that side open.
KERF_API Region box_region(const Double3& low, const Double3& high,
                           const Pose& pose = identity_pose);

/// The frustum behind a rubber band. The first four corners go round its near face, either way, and
/// the other four lie behind them in the same order. The near ones may all be the eye. A band with
/// no width or no height is refused.
KERF_API Region frustum_region(const std::array<Double3, 8>& corners);

struct SelectionOptions {
  /// Selects triangles, each with its instance, rather than whole instances.
  bool triangles = false;

  /// Selects only what lies wholly within the region, rather than all that meets it.
  bool wholly_within = false;

  /// An instance is seen if its mask shares a bit with this one.
  std::uint32_t mask = 0xFFFFFFFF;

  detail::LaterFields later{};
};

/// What was selected, by instance and then by triangle.
struct Selection {
  Array<std::uint32_t> instance;
  Array<std::uint32_t> triangle;  ///< The part's own numbers. Empty if instances were selected.
  detail::LaterFields later{};

  /// Results in host memory.
  Selection() = default;
  Selection(const Context& context, Memory memory)
      : instance(context, memory), triangle(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return instance.size(); }
};

enum class SnapTo { edge, vertex };

struct SnapOptions {
  SnapTo to = SnapTo::edge;

  /// The angle in degrees between the cone's axis and its rim: at least 0 and below 90.
  double cone_angle = 0.5;

  /// The cone's radius at the ray's origin. With an angle of 0 it is a cylinder, as an orthographic
  /// view needs.
  double radius = 0;

  /// An instance is seen if its mask shares a bit with this one.
  std::uint32_t mask = 0xFFFFFFFF;

  detail::LaterFields later{};
};

/// A vertex or a point of an edge, or none.
struct Snap {
  std::uint32_t instance = miss;
  std::uint32_t triangle = miss;  ///< The part's own number.
  int corner = 0;  ///< 0, 1 or 2: the vertex, or the edge from that corner to the next.

  /// Its distance from the axis over the cone's radius there: 0 on the axis, and 1 on the rim.
  float offset = std::numeric_limits<float>::infinity();

  double t = std::numeric_limits<double>::infinity();  ///< Where the ray is nearest to it.
  Double3 point{};  ///< In the world's frame. A query gives NaN for none.

  explicit operator bool() const noexcept { return instance != miss; }
};

/// Snaps, as one array for each field. Passing the same object to another query reuses its storage.
struct Snaps {
  Array<std::uint32_t> instance;
  Array<std::uint32_t> triangle;
  Array<std::uint8_t> corner;
  Array<float> offset;
  Array<double> t;
  Array<Double3> point;
  detail::LaterFields later{};

  /// Results in host memory.
  Snaps() = default;
  Snaps(const Context& context, Memory memory)
      : instance(context, memory),
        triangle(context, memory),
        corner(context, memory),
        offset(context, memory),
        t(context, memory),
        point(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return instance.size(); }

  /// Gathers snap `i`. Throws for device memory.
  [[nodiscard]] Snap operator[](std::size_t i) const {
    return {instance[i], triangle[i], corner[i], offset[i], t[i], point[i]};
  }
};

}  // namespace kerf
