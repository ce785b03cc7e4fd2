// Each wedge of space between the sheets at an edge has a count: 0 for air, or else how often its
// body is written. A sheet has as many triangles as the counts on its two sides add up to, however
// they are wound. So the counts at one triangle decide those of the whole knot, and every further
// edge tests them.
//
// Faces that touch at one edge may part further on. So a triangle is a partition only if it has
// material on both sides at all of its edges.

#include "solids/knots.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <unordered_map>
#include <utility>

#include "runtime/disjoint_sets.hpp"
#include "solids/edge_fans.hpp"

namespace kerf::detail {
namespace {

// The counts behind a triangle and in front of it, or before a sheet and after it.
using Counts = std::array<int, 2>;
constexpr Counts no_counts = {0, 0};

bool is_partition(const Counts& counts) { return counts[0] != 0 && counts[1] != 0; }

// From the order of a fan to that of the blade's triangle, and back.
Counts turned_by(const Blade& blade, const Counts& counts) {
  return blade.forward ? counts : Counts{counts[1], counts[0]};
}

class KnotCounter {
 public:
  explicit KnotCounter(const ShellTriangles& triangles)
      : triangles_(triangles),
        fans_(triangles),
        counts_(triangles.keys.size()),
        passed_(3 * counts_.size()),
        bodies_(2 * counts_.size()) {}

  void untie(std::uint32_t triangle, Shells& shells) {
    knot_ = fans_.gather(triangle);
    if (knot_.empty()) return;
    // Partitions are guessed first, since each would also fit as two faces that only touch.
    for (const bool thin : {false, true}) {
      for (const Counts& guess :
           {Counts{1, 1}, {1, 2}, {2, 1}, {2, 2}, {1, 0}, {2, 0}, {0, 1}, {0, 2}}) {
        if (spread_counts(triangle, guess, thin) && bounds_bodies()) return adopt(shells);
      }
    }
  }

 private:
  bool spread_counts(std::uint32_t first, const Counts& guess, bool thin) {
    for (const std::uint32_t i : knot_) {
      counts_[i] = no_counts;
      bodies_.reset(2 * i);
      bodies_.reset(2 * i + 1);
    }
    waiting_.clear();
    learn(first, guess);
    while (!waiting_.empty()) {
      const std::uint32_t i = waiting_.front();
      waiting_.pop_front();
      for (const std::uint32_t half_edge : {3 * i, 3 * i + 1, 3 * i + 2}) {
        if (passed_[half_edge]) continue;
        if (!fans_.spread(half_edge, thin, fan_) || !pass_round(half_edge)) return false;
        for (const Blade& blade : fan_.blades) passed_[blade.half_edge] = true;
      }
    }
    return true;
  }

  // Air prevails over a neighbour's material. False if the counts contradict earlier ones.
  bool learn(std::uint32_t triangle, Counts found) {
    Counts& known = counts_[triangle];
    for (std::size_t k = 0; k < 2 && known != no_counts; ++k) {
      if (found[k] != known[k] && found[k] != 0 && known[k] != 0) return false;
      found[k] = std::min(found[k], known[k]);
    }
    if (std::exchange(known, found) != found) {
      std::fill_n(passed_.begin() + 3 * std::ptrdiff_t{triangle}, 3, false);
      waiting_.insert(is_partition(found) ? waiting_.end() : waiting_.begin(), triangle);
    }
    return found != no_counts;
  }

  [[nodiscard]] Counts known_of(const Blade& blade) const {
    return turned_by(blade, counts_[blade.half_edge / 3]);
  }

  // Where all the triangles of one body are known, the sheet's others are those of the other body.
  bool learn_sheet(std::span<const Blade> sheet, const Counts& counts) {
    const Counts before = {counts[0], 0};
    const Counts after = {0, counts[1]};
    const auto all_known = [&](const Counts& own) {
      return std::ranges::count(sheet, own, [this](const Blade& b) { return known_of(b); }) ==
             own[0] + own[1];
    };
    const Counts rest = !is_partition(counts) ? counts
                        : all_known(before)   ? after
                        : all_known(after)    ? before
                                              : counts;
    return std::ranges::all_of(sheet, [&](const Blade& blade) {
      const bool settled = known_of(blade) == before || known_of(blade) == after;
      return learn(blade.half_edge / 3, turned_by(blade, settled ? counts : rest));
    });
  }

  // The sides that face one wedge of material bound one body.
  void join_wedge(std::span<const Blade> one, std::span<const Blade> next) {
    std::uint32_t first = miss;
    for (const std::size_t k : {1U, 0U}) {
      for (const Blade& blade : k == 1 ? one : next) {
        if (known_of(blade)[k] == 0) continue;
        const std::uint32_t side = blade.half_edge / 3 * 2 + (blade.forward == (k == 1) ? 1 : 0);
        if (first == miss) first = side;
        bodies_.join(first, side);
      }
    }
  }

  // Passes a triangle's counts on to the others in its fan. False if they do not fit.
  bool pass_round(std::uint32_t half_edge) {
    const Counts own = known_of(*std::ranges::find(fan_.blades, half_edge, &Blade::half_edge));
    // Within a face whose copies are split differently, an edge has only some of them.
    const auto size_of = [least = fan_.flat ? own[0] + own[1] : 0](std::span<const Blade> sheet) {
      return std::max(static_cast<int>(sheet.size()), least);
    };
    const int of_neighbour = size_of(fan_.sheets[0]) - own[0] - own[1];
    if (of_neighbour < 0 || (of_neighbour > 0 && is_partition(own))) return false;
    const int start = own[0] != 0 ? own[0] : of_neighbour;
    int count = start;
    for (const std::span<const Blade> sheet : fan_.sheets) {
      const int next = size_of(sheet) - count;
      if (next < 0 || next > 2 || !learn_sheet(sheet, {count, next})) return false;
      count = next;
    }
    std::span<const Blade> last = fan_.sheets.back();
    for (const auto sheet : fan_.sheets) join_wedge(std::exchange(last, sheet), sheet);
    return count == start;
  }

  [[nodiscard]] Shells::Member member_of(std::uint32_t triangle, std::uint32_t shell) const {
    const auto [behind, in_front] = counts_[triangle];
    return {shell, behind == 0, behind + in_front == 2};
  }

  // Counts may also fit with a body's inside and outside exchanged, or with a part that overlaps it
  // taken for its cavity. The volume shows the one, and the winding the other if there is any.
  bool bounds_bodies() {
    struct Sums {
      double volume = 0;
      std::array<bool, 2> wound{};  // Whether a single triangle faces out of it, and one into it.
    };
    std::unordered_map<std::uint32_t, Sums> bodies;
    std::uint64_t as_written = 0;
    std::uint64_t as_counted = 0;
    for (const std::uint32_t i : knot_) {
      const Counts& counts = counts_[i];
      const std::uint64_t boundary = triangles_.boundary(i);
      as_written += boundary;
      if (!is_partition(counts)) as_counted += member_of(i, 0).weight() * boundary;
      const Double3 area = area_vector(triangles_.corners[i]);
      double cone = 0;
      for (std::size_t k = 0; k < 3; ++k) {
        cone += area[k] * (triangles_.corners[i][k] - triangles_.corners[knot_[0]][k]);
      }
      const int copies = counts[0] + counts[1];
      for (const std::uint32_t side : {0U, 1U}) {
        if (counts[side] == 0) continue;
        Sums& body = bodies[bodies_.find(2 * i + side)];
        body.volume += (side == 0 ? cone : -cone) / copies;
        if (copies == 1) body.wound[side] = true;
      }
    }
    return as_counted == 0 && std::ranges::all_of(bodies, [&](const auto& entry) {
             const Sums& body = entry.second;
             return body.volume >= 0 && !(as_written == 0 && body.wound[0] && body.wound[1]);
           });
  }

  // Bodies with a partition between them make one shell, as they do where edges are joined.
  void adopt(Shells& shells) {
    const auto partitions = static_cast<std::uint32_t>(shells.flags.size());
    shells.flags.push_back({.untied = true, .partitions = true});
    for (const std::uint32_t i : knot_) {
      shells.flags[shells.members[i].shell] = {};
      shells.members[i] = {partitions};
      if (is_partition(counts_[i])) bodies_.join(2 * i, 2 * i + 1);
    }
    std::unordered_map<std::uint32_t, Shells::Member> firsts;
    for (const std::uint32_t i : knot_) {
      if (is_partition(counts_[i])) continue;
      const Shells::Member own = member_of(i, static_cast<std::uint32_t>(shells.flags.size()));
      const auto [found, is_new] =
          firsts.try_emplace(bodies_.find(2 * i + (own.against ? 1 : 0)), own);
      if (is_new) shells.flags.push_back({.untied = true});
      const Shells::Member& first = found->second;
      shells.members[i] = {first.shell, own.against != first.against, own.doubled};
      shells.flags[first.shell].doubled |= own.doubled;
    }
  }

  const ShellTriangles& triangles_;
  EdgeFans fans_;
  std::vector<Counts> counts_;  // For each triangle.
  std::vector<bool> passed_;    // For each half-edge: whether its fan has had those counts.
  DisjointSets bodies_;         // Of sides: 2 i is behind triangle i, and 2 i + 1 in front.

  std::vector<std::uint32_t> knot_;    // Triangles.
  std::deque<std::uint32_t> waiting_;  // To pass their counts on. Partitions come last.
  Fan fan_;
};

}  // namespace

void untie_knots(const ShellTriangles& triangles, Shells& shells) {
  std::optional<KnotCounter> counter;
  for (std::uint32_t i = 0; i < shells.members.size(); ++i) {
    const ShellFlags flags = shells.flags[shells.members[i].shell];
    if (!flags.loose && !flags.unresolved) continue;
    if (!counter) counter.emplace(triangles);
    counter->untie(i, shells);
  }
}

}  // namespace kerf::detail
