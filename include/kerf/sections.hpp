#pragma once

// The options and results of Mesh::section() and Assembly::section().

#include <cstddef>
#include <cstdint>

#include "kerf/array.hpp"
#include "kerf/detail/later_fields.hpp"
#include "kerf/types.hpp"

namespace kerf {

struct SectionOptions {
  /// Only the triangles of a mesh, or the instances of an assembly, whose mask shares a bit with
  /// this one are cut.
  std::uint32_t mask = 0xFFFFFFFF;

  detail::LaterFields later{};
};

/// The loops in which parallel planes cut a surface, by plane and then by instance. Seen from where
/// the normal points, outlines run anticlockwise and holes clockwise. Passing the same object to
/// another query reuses its storage.
struct Sections {
  /// Plane p has the loops from `loop_offsets[p]` to before `loop_offsets[p + 1]`.
  Array<std::uint64_t> loop_offsets;

  /// Loop l has the points from `point_offsets[l]` to before `point_offsets[l + 1]`.
  Array<std::uint64_t> point_offsets;

  /// For each loop: 1 if a segment leads from its last point to its first, 0 for an open chain.
  Array<std::uint8_t> closed;

  /// For each loop: positive for an outline, negative for a hole, and 0 for an open chain.
  Array<double> area;

  /// For each hole: the outline that holds it, counted from its plane's first loop. It is
  /// kerf::miss for any other loop, and for a hole that no closed outline holds.
  Array<std::uint32_t> outline;

  /// For each loop. It is 0 for a mesh.
  Array<std::uint32_t> instance;

  /// In the caller's coordinates. A closed loop does not repeat its first point.
  Array<Double3> point;

  /// For each point: the triangle of the segment that starts there, or kerf::miss at the end of an
  /// open chain.
  Array<std::uint32_t> triangle;

  detail::LaterFields later{};

  /// Results in host memory.
  Sections() = default;
  Sections(const Context& context, Memory memory)
      : loop_offsets(context, memory),
        point_offsets(context, memory),
        closed(context, memory),
        area(context, memory),
        outline(context, memory),
        instance(context, memory),
        point(context, memory),
        triangle(context, memory) {}

  [[nodiscard]] std::size_t plane_count() const noexcept {
    return loop_offsets.empty() ? 0 : loop_offsets.size() - 1;
  }
  [[nodiscard]] std::size_t loop_count() const noexcept { return closed.size(); }
};

}  // namespace kerf
