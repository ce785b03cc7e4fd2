#pragma once

#include <array>

namespace kerf {

/// An affine map from a part's frame to the world's: the rows of a 3 by 4 matrix, whose last column
/// is the translation. It may scale, shear and mirror.
using Pose = std::array<std::array<double, 4>, 3>;

inline constexpr Pose identity_pose = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

}  // namespace kerf
