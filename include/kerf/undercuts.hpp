#pragma once

// The options and results of Mesh::undercuts() and Assembly::instance_undercuts().

#include <cstddef>
#include <cstdint>

#include "kerf/array.hpp"
#include "kerf/detail/later_fields.hpp"

namespace kerf {

struct UndercutOptions {
  /// A triangle whose mask shares no bit with this one is not judged, and hides nothing. See
  /// Mesh::set_masks().
  std::uint32_t mask = 0xFFFFFFFF;

  detail::LaterFields later{};
};

/// How each triangle of a part leaves a mould of two halves. Passing the same object to another
/// query reuses its storage.
struct Undercuts {
  /// In degrees: 90 where the outward normal points along the pull, -90 against it, and 0 for a
  /// wall that is parallel to within rounding. NaN for a triangle that is masked, is not finite,
  /// has no area or has material on both sides.
  Array<float> draft;

  /// 1 if some of the triangle is hidden both along the pull and against it, and otherwise 0.
  Array<std::uint8_t> undercut;

  /// The whole area of those triangles. A face that is written twice counts once.
  double area = 0;

  detail::LaterFields later{};

  /// Results in host memory.
  Undercuts() = default;
  Undercuts(const Context& context, Memory memory)
      : draft(context, memory), undercut(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return draft.size(); }
};

}  // namespace kerf
