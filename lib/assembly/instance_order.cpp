#include "assembly/instance_order.hpp"

#include <algorithm>

namespace kerf::detail {
namespace {

// Splits two or more keys along their widest coordinate: at its middle or, if `even`, their own.
std::size_t split_keys(std::span<InstanceKey> keys, bool even) {
  std::array<float, 7> low = keys[0].coordinates;
  std::array<float, 7> high = low;
  for (const InstanceKey& key : keys) {
    for (std::size_t k = 0; k < 7; ++k) {
      low[k] = std::min(low[k], key.coordinates[k]);
      high[k] = std::max(high[k], key.coordinates[k]);
    }
  }
  std::size_t widest = 0;
  for (std::size_t k = 1; k < 7; ++k) {
    if (high[k] - low[k] > high[widest] - low[widest]) widest = k;
  }
  const auto along = [widest](const InstanceKey& key) { return key.coordinates[widest]; };
  if (!even) {
    const float middle = low[widest] / 2 + high[widest] / 2;
    // Every key is swapped, since a branch here would be mispredicted half the time.
    std::size_t below = 0;
    for (InstanceKey& key : keys) {
      const bool is_below = along(key) < middle;
      std::swap(key, keys[below]);
      below += is_below ? 1 : 0;
    }
    if (below != 0) return below;
  }
  const std::size_t half = keys.size() / 2;
  std::ranges::nth_element(keys, keys.begin() + static_cast<std::ptrdiff_t>(half), {}, along);
  return half;
}

// The start and the end of the longest run.
std::pair<std::size_t, std::size_t> longest_run(const std::array<std::size_t, 4>& ends) {
  std::pair<std::size_t, std::size_t> run{0, ends[0]};
  for (std::size_t k = 1; k < 4; ++k) {
    if (ends[k] - ends[k - 1] > run.second - run.first) run = {ends[k - 1], ends[k]};
  }
  return run;
}

}  // namespace

InstanceKey::InstanceKey(std::uint32_t number, const Hull& hull) : instance(number) {
  // A part is taken to point this way rather than the opposite. Few lie square to it.
  constexpr Double3 forwards{0.8183, 0.4733, 0.3251};
  Double3 lengths{};
  for (std::size_t k = 0; k < 3; ++k) lengths[k] = length3(hull.halves[k]);
  const auto longest =
      static_cast<std::size_t>(std::ranges::max_element(lengths) - lengths.begin());
  const double length = lengths[longest];
  const double second = std::max(lengths[(longest + 1) % 3], lengths[(longest + 2) % 3]);
  // A part that is as wide as it is long has no direction.
  const double weight = length > second ? 0.75 * (1 - second / length) : 0;
  const Double3& half = hull.halves[longest];
  const Double3 way = scaled3(std::copysign(weight, dot3(half, forwards)), half);
  const std::array<double, 7> all{hull.centre[0], hull.centre[1], hull.centre[2], way[0],
                                  way[1],         way[2],         length};
  std::ranges::transform(all, coordinates.begin(),
                         [](double x) { return static_cast<float>(std::clamp(x, -1e37, 1e37)); });
}

std::array<std::size_t, 4> divide_instances(std::span<InstanceKey> keys, std::size_t longest) {
  const std::size_t count = keys.size();
  if (count <= 4)
    return {1, std::min<std::size_t>(count, 2), std::min<std::size_t>(count, 3), count};
  std::array<std::size_t, 4> ends{};
  for (const bool even : {false, true}) {
    ends.fill(count);
    for (std::size_t made = 0; made < 3; ++made) {
      const auto [first, end] = longest_run(ends);
      ends[3] = first + split_keys(keys.subspan(first, end - first), even);
      std::ranges::sort(ends);
    }
    const auto [first, end] = longest_run(ends);
    if (end - first <= longest) break;
  }
  return ends;
}

}  // namespace kerf::detail
