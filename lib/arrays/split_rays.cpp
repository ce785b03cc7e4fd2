#include "kerf/split_rays.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "arrays/host_points.hpp"
#include "arrays/split_rays.hpp"
#include "arrays/views.hpp"
#include "runtime/access.hpp"
#include "runtime/default_floats.hpp"
#include "runtime/fail.hpp"

namespace kerf {
namespace detail {
namespace {

constexpr std::size_t rays_to_a_block = 256;  // They stay in the first cache.
constexpr std::array<std::size_t, 4> places_in_ray = {0, 3, 6, 7};
constexpr std::array<float, 2> whole_range = {0, INFINITY};

bool floats_can_hold(const View& vectors) {
  if (vectors.scalar() == Scalar::float32) return true;
  if (vectors.size() != 1) return false;
  const DefaultFloats floats;
  return std::ranges::all_of(point_at(vectors, 0),
                             [](double number) { return static_cast<float>(number) == number; });
}

template <class From, std::size_t width, class Real>
void spread_part(const View& part, std::size_t first, std::size_t count, Real* to,
                 std::size_t pitch) {
  const std::size_t stride = part.size() == 1 ? 0 : part.stride();
  const std::byte* const from = static_cast<const std::byte*>(part.data()) + first * stride;
  for (std::size_t i = 0; i < count; ++i) {
    std::array<From, width> item;
    std::memcpy(item.data(), from + i * stride, sizeof item);
    for (std::size_t k = 0; k < width; ++k) to[i * pitch + k] = static_cast<Real>(item[k]);
  }
}

template <class Real>
void join_in_blocks(const View& split, const std::function<void(std::size_t, const View&)>& take) {
  const std::array<View, 4> parts = parts_of(split);
  const std::size_t width = split.width();
  std::array<Real, 8 * rays_to_a_block> block;
  for (std::size_t first = 0; first < split.size(); first += rays_to_a_block) {
    const std::size_t count = std::min(rays_to_a_block, split.size() - first);
    for (std::size_t i = 0; i < (width == 8 ? 4 : 2); ++i) {
      const bool doubles = parts[i].scalar() == Scalar::float64;
      const auto spread =
          i < 2 ? (doubles ? spread_part<double, 3, Real> : spread_part<float, 3, Real>)
                : (doubles ? spread_part<double, 1, Real> : spread_part<float, 1, Real>);
      spread(parts[i], first, count, block.data() + places_in_ray[i], width);
    }
    take(first, View(block.data(), count, width, width * sizeof(Real)));
  }
}

}  // namespace

std::array<View, 4> parts_of(const View& split) {
  std::array<View, 4> parts = Access::parts(*static_cast<const SplitRays*>(split.data()));
  for (View& part : parts) {
    if (part.size() > 1) part = part.slice(Access::offset(split), split.size());
  }
  return parts;
}

void in_blocks(const View& view, const std::function<void(std::size_t, const View&)>& take) {
  if (!is_split(view)) return take(0, view);
  if (view.scalar() == Scalar::float64) return join_in_blocks<double>(view, take);
  join_in_blocks<float>(view, take);
}

}  // namespace detail

SplitRays::SplitRays(View origins, View directions, View t_min, View t_max)
    : parts_{origins, directions, t_min, t_max} {
  constexpr std::array<std::string_view, 4> names = {"origins", "directions", "t_min", "t_max"};
  std::size_t count = 1;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    View& part = parts_[i];
    if (i >= 2 && part.empty()) part = View(&detail::whole_range[i - 2], 1);
    part = detail::real_items(part, i < 2 ? 3 : 1, names[i]);
    if (detail::on_device(part))
      detail::refuse("split rays cannot have {} on the device", names[i]);
    if (count != 1 && part.size() != 1 && part.size() != count) {
      detail::refuse("there are {} rays, but {} {}", count, part.size(), names[i]);
    }
    if (count == 1) count = part.size();
  }
  const bool floats =
      count == 0 ||
      ((origins.scalar() == Scalar::float32 || directions.scalar() == Scalar::float32) &&
       detail::floats_can_hold(parts_[0]) && detail::floats_can_hold(parts_[1]));
  whole_ = detail::Access::split_view(nullptr, floats ? Scalar::float32 : Scalar::float64, count,
                                      t_min.empty() && t_max.empty() ? 6 : 8);
}

SplitRays::operator View() const {
  return detail::Access::split_view(this, whole_.scalar(), whole_.size(), whole_.width());
}

}  // namespace kerf
