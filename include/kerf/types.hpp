#pragma once

#include <array>
#include <cstdint>
#include <limits>

namespace kerf {

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;
using Double2 = std::array<double, 2>;
using Double3 = std::array<double, 3>;

/// Three vertex numbers. The normal follows them by the right-hand rule.
using Triangle = std::array<std::uint32_t, 3>;

/// The triangle or point number that stands for "none".
inline constexpr std::uint32_t miss = 0xFFFFFFFF;

/// The points `origin + t * direction` with `t_min <= t <= t_max`. The direction has any length.
template <class Real>
struct BasicRay {
  std::array<Real, 3> origin{};
  std::array<Real, 3> direction{};
  Real t_min = 0;
  Real t_max = std::numeric_limits<Real>::infinity();
};

using Ray = BasicRay<float>;
using DoubleRay = BasicRay<double>;

}  // namespace kerf
