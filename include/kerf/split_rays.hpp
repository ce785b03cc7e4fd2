#pragma once

#include <array>

#include "kerf/export.hpp"
#include "kerf/view.hpp"

namespace kerf {

/// Rays whose origins and directions lie in separate arrays, in host or pinned memory. It can be
/// passed wherever rays are asked for, and to copy(). A query joins the parts batch by batch, on
/// their way to the device. Like a view it owns nothing, and it must outlive its own views.
///
/// Each part is floats or doubles, with an item for each ray or one for all. The rays are doubles
/// if their origins or directions are, unless that is one vector which floats hold exactly and the
/// other part is floats. The range is rounded to that type.
class KERF_API SplitRays {
 public:
  /// An empty `t_min` is 0, and an empty `t_max` is infinity.
  SplitRays(View origins, View directions, View t_min = {}, View t_max = {});

  /// Items of 8 numbers if a range was given, and otherwise of 6. They lie nowhere in memory, so
  /// the view has a stride of 0, and no columns.
  operator View() const KERF_LIFETIME_BOUND;  // NOLINT(google-explicit-constructor)

 private:
  friend struct detail::Access;

  std::array<View, 4> parts_;
  View whole_;  // Without the address of this object, which may be copied.
};

}  // namespace kerf
