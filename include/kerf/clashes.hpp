#pragma once

// The options and results of Assembly::clashes().

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "kerf/array.hpp"
#include "kerf/detail/gathered.hpp"
#include "kerf/detail/later_fields.hpp"
#include "kerf/types.hpp"

namespace kerf {

/// From the worst to the mildest. The last is not `near`, which is a macro on Windows.
enum class ClashKind : std::uint8_t {
  /// The solids share a ball that is wider than the tolerance. Where a part is open, it is also
  /// enough that it crosses the other, or lies within it, by more than the tolerance.
  overlap,
  touch,   ///< Otherwise, their distance is at most the tolerance.
  nearby,  ///< Otherwise, it is at most the clearance.
};

struct ClashOptions {
  /// Unset: the rounding of each pair's coordinates. A ball must be wider than kerf's own rounding
  /// to make an overlap, whatever is set here.
  std::optional<double> tolerance{};

  double clearance = 0;

  /// Without depths, `Clashes::depth` is empty, and the point of an overlap is the centre of any
  /// ball that shows it. The kinds are the same.
  bool with_depth = true;

  /// Only pairs of an instance of `first` and another of `second` are checked. Each is a list of
  /// instance numbers, or unset for all. So `first` alone checks moved instances against the rest.
  std::optional<std::vector<std::uint32_t>> first{};
  std::optional<std::vector<std::uint32_t>> second{};

  /// Pairs of instances, in either order, that are not checked.
  std::vector<std::array<std::uint32_t, 2>> excluded{};

  /// An instance is seen if its mask shares a bit with this one.
  std::uint32_t mask = 0xFFFFFFFF;

  /// How many patches of surface may be examined for each triangle where two parts meet, before the
  /// pair is given up as not `decided`.
  std::uint32_t effort = 256;

  detail::LaterFields later{};
};

/// One pair of instances, with `a < b`. Lengths and the point are in the world's frame.
struct Clash {
  std::uint32_t a = miss;
  std::uint32_t b = miss;
  ClashKind kind = ClashKind::overlap;

  /// False if the effort ran out. The pair is then an overlap, and may be deeper than `depth`.
  bool decided = true;

  double distance = 0;  ///< 0 where the solids meet.

  /// The diameter of the largest ball in both solids, at most 10% too low. It is 0 for the other
  /// kinds, and for an open part that only crosses.
  double depth = 0;

  /// That ball's centre, or else midway between the nearest points.
  Double3 point{};
};

/// Clashes in order of `a` and then of `b`, as one array for each field. Passing the same object to
/// another query reuses its storage.
struct Clashes {
  Array<std::uint32_t> a;
  Array<std::uint32_t> b;
  Array<std::uint8_t> kind;     ///< The values of ClashKind.
  Array<std::uint8_t> decided;  ///< 1 or 0.
  Array<double> distance;
  Array<double> depth;
  Array<Double3> point;
  detail::LaterFields later{};

  /// Results in host memory.
  Clashes() = default;
  Clashes(const Context& context, Memory memory)
      : a(context, memory),
        b(context, memory),
        kind(context, memory),
        decided(context, memory),
        distance(context, memory),
        depth(context, memory),
        point(context, memory) {}

  [[nodiscard]] std::size_t size() const noexcept { return a.size(); }

  /// Gathers clash `i`. Throws for device memory, as iterating does.
  [[nodiscard]] Clash operator[](std::size_t i) const {
    return {a[i],
            b[i],
            static_cast<ClashKind>(kind[i]),
            decided[i] != 0,
            distance[i],
            depth.empty() ? 0 : depth[i],
            point[i]};
  }

  [[nodiscard]] detail::GatheringIterator<Clashes, Clash> begin() const { return {*this, 0}; }
  [[nodiscard]] detail::GatheringIterator<Clashes, Clash> end() const { return {*this, size()}; }
};

}  // namespace kerf
