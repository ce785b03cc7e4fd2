// Equal triangles make a stack. Stacks that meet at edges of no others make a patch, and patches
// with the same border and corners are copies of one face. Stacks that meet at any edge are in one
// cluster, and each cluster is thinned by one rule.

#include "solids/copies.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "runtime/bucket_sort.hpp"
#include "runtime/disjoint_sets.hpp"

namespace kerf::detail {
namespace {

// Calls `work` with each run of items that have the same key.
template <class Item, class Key, class Step>
void for_each_run(const std::vector<Item>& sorted, const Key& key, const Step& work) {
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && key(sorted[end]) == key(sorted[first])) ++end;
    work(std::span(sorted).subspan(first, end - first));
  }
}

class CopyFinder {
 public:
  CopyFinder(const ShellTriangles& triangles, const std::vector<std::int8_t>& signs)
      : triangles_(triangles), signs_(signs), stacks_(signs.size()), clusters_(signs.size()) {}

  std::vector<FaceCopy> find() {
    stack_triangles();
    match_patches();
    count_faults();
    std::vector<FaceCopy> copies;
    for_each_run(by_boundary_, &CopyFinder::key_of, [&](std::span<const Keyed> run) {
      const Stack& stack = stacks_[run[0].second];
      const Cluster& cluster = cluster_of(run[0].second);
      const Rule rule = cluster.rule();
      const Stack& patch = stacks_[stack.patch];
      const std::uint32_t original = rule == one_in_all ? patch.first_of_all : patch.first_alike;
      for (const Keyed& copy : run.subspan(kept(stack, rule, cluster.divisor))) {
        copies.push_back({copy.second, original, stacks_[original].border != patch.border});
      }
    });
    return copies;
  }

 private:
  using Keyed = std::pair<std::uint64_t, std::uint32_t>;
  static std::uint64_t key_of(const Keyed& item) { return item.first; }

  // A stack, patch or cluster has the number of its first triangle.
  struct Stack {
    std::uint32_t height = 0;
    std::uint32_t patch = 0;
    std::uint32_t cluster = miss;  // For a cluster: its place in `found_`.

    // The rest is for a patch. Its face's copies are alike if they have the same winding.
    std::uint32_t first_of_all = 0;
    std::uint32_t first_alike = 0;
    std::uint32_t alike = 0;
    std::uint32_t alike_before = 0;
    std::uint64_t border = 0;
  };

  // Which copies of a face stay. Dividing all counts by their common divisor is always safe.
  enum Rule { divided, one_each_way, one_in_all };

  struct Cluster {
    std::uint32_t divisor = 0;
    bool two_sided = true;  // Whether every face has both windings.

    // For each rule: the edges with an odd number of triangles, and those with more one way.
    std::array<std::size_t, 3> open{};
    std::array<std::size_t, 3> unbalanced{};

    // Opposite copies tell a cavity from a part, so they stay unless they open the surface.
    [[nodiscard]] Rule rule() const {
      if (open[one_in_all] < std::min(open[divided], open[one_each_way])) return one_in_all;
      const bool no_worse = std::pair(open[one_each_way], unbalanced[one_each_way]) <=
                            std::pair(open[divided], unbalanced[divided]);
      return no_worse && !two_sided ? one_each_way : divided;
    }
  };

  [[nodiscard]] std::uint64_t boundary(std::uint32_t i) const {
    return static_cast<std::uint64_t>(signs_[i]) * triangles_.boundary(i);
  }

  [[nodiscard]] int direction(std::uint32_t half_edge) const {
    return (triangles_.runs_forward(half_edge / 3, half_edge % 3) ? 1 : -1) * signs_[half_edge / 3];
  }

  Cluster& cluster_of(std::uint32_t stack) {
    std::uint32_t& place = stacks_[clusters_.find(stack)].cluster;
    if (place == miss) {
      place = static_cast<std::uint32_t>(found_.size());
      found_.emplace_back();
    }
    return found_[place];
  }

  [[nodiscard]] std::uint32_t kept(const Stack& stack, Rule rule, std::uint32_t divisor) const {
    const Stack& patch = stacks_[stack.patch];
    if (rule == one_in_all) return patch.first_of_all == stack.patch ? 1 : 0;
    const std::uint32_t wanted = rule == divided ? patch.alike / divisor : 1;
    return std::min(wanted - std::min(wanted, patch.alike_before), stack.height);
  }

  void stack_triangles() {
    for (std::uint32_t i = 0; i < signs_.size(); ++i) {
      if (signs_[i] != 0 && triangles_.takes_part(i)) by_boundary_.emplace_back(boundary(i), i);
    }
    bucket_sort(nullptr, by_boundary_, &Keyed::first);
    for_each_run(by_boundary_, &CopyFinder::key_of, [&](std::span<const Keyed> run) {
      const std::uint32_t i = run[0].second;
      stacks_[i].height = static_cast<std::uint32_t>(run.size());
      for (std::uint32_t k = 0; k < 3; ++k) edges_.emplace_back(triangles_.edge(i, k), 3 * i + k);
    });
    bucket_sort(nullptr, edges_, &Keyed::first);
  }

  void match_patches() {
    DisjointSets patches(stacks_.size());
    for_each_run(edges_, &CopyFinder::key_of, [&](std::span<const Keyed> run) {
      const std::uint32_t one = run.front().second;
      const std::uint32_t other = run.back().second;
      for (const Keyed& each : run) clusters_.join(one / 3, each.second / 3);
      if (run.size() == 2 && direction(one) != direction(other) &&
          stacks_[one / 3].height == stacks_[other / 3].height) {
        patches.join(one / 3, other / 3);
      }
    });
    std::vector<std::pair<std::uint32_t, std::uint64_t>> corners;
    for (std::uint32_t i = 0; i < stacks_.size(); ++i) {
      if (stacks_[i].height == 0) continue;
      const std::uint32_t patch = stacks_[i].patch = patches.find(i);
      stacks_[patch].border += boundary(i);
      for (const std::uint64_t key : triangles_.keys[i]) corners.emplace_back(patch, key);
    }
    bucket_sort(nullptr, corners, [](const auto& corner) -> std::uint64_t { return corner.first; });
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());

    // A hash of each patch's corners and its border, whichever way that runs.
    std::vector<Keyed> faces;
    for (const auto& [patch, key] : corners) {
      const std::uint64_t border = stacks_[patch].border;
      if (faces.empty() || faces.back().second != patch) {
        faces.emplace_back(std::min(border, 0 - border), patch);
      }
      faces.back().first += key;
    }
    bucket_sort(nullptr, faces, &Keyed::first);
    for_each_run(faces, &CopyFinder::key_of,
                 [&](std::span<const Keyed> run) { count_copies(run); });
  }

  void count_copies(std::span<const Keyed> face) {
    const auto way_of = [&](const Stack& patch) {
      return patch.border == stacks_[face[0].second].border ? 0U : 1U;
    };
    std::array<std::uint32_t, 2> first{};
    std::array<std::uint32_t, 2> count{};
    for (const auto& [key, number] : face) {
      Stack& patch = stacks_[number];
      const std::size_t way = way_of(patch);
      if (count[way] == 0) first[way] = number;
      patch.first_of_all = first[0];
      patch.first_alike = first[way];
      patch.alike_before = count[way];
      count[way] += patch.height;
    }
    for (const auto& [key, number] : face) {
      stacks_[number].alike = count[way_of(stacks_[number])];
      Cluster& cluster = cluster_of(number);
      cluster.divisor = std::gcd(cluster.divisor, stacks_[number].alike);
      cluster.two_sided = cluster.two_sided && count[1] != 0;
    }
  }

  void count_faults() {
    for_each_run(edges_, &CopyFinder::key_of, [&](std::span<const Keyed> run) {
      Cluster& cluster = cluster_of(run[0].second / 3);
      for (const Rule rule : {divided, one_each_way, one_in_all}) {
        std::int64_t sum = 0;
        for (const auto& [key, half_edge] : run) {
          sum += direction(half_edge) *
                 std::int64_t{kept(stacks_[half_edge / 3], rule, cluster.divisor)};
        }
        cluster.open[rule] += sum % 2 != 0 ? 1 : 0;
        cluster.unbalanced[rule] += sum != 0 ? 1 : 0;
      }
    });
  }

  const ShellTriangles& triangles_;
  const std::vector<std::int8_t>& signs_;
  std::vector<Keyed> by_boundary_;  // Triangles.
  std::vector<Keyed> edges_;        // The half-edges of each stack's first triangle.
  std::vector<Stack> stacks_;
  DisjointSets clusters_;
  std::vector<Cluster> found_;
};

}  // namespace

std::vector<FaceCopy> find_face_copies(const ShellTriangles& triangles,
                                       const std::vector<std::int8_t>& signs) {
  if (std::ranges::all_of(signs, [](int sign) { return sign == 0; })) return {};
  return CopyFinder(triangles, signs).find();
}

void unjoin_seated(const ShellTriangles& triangles, Shells& shells) {
  std::vector<std::int8_t> signs(shells.members.size());
  std::vector<std::uint64_t> boundaries(shells.flags.size());
  std::vector<std::int64_t> singles(shells.flags.size());
  for (std::size_t i = 0; i < signs.size(); ++i) {
    const auto [shell, against, doubled] = shells.members[i];
    const ShellFlags& flags = shells.flags[shell];
    if (!doubled || flags.mixed || flags.conflicting || flags.untied) continue;
    signs[i] = against ? -1 : 1;
    boundaries[shell] += triangles.boundary(i);
    ++singles[shell];
  }
  for (std::size_t i = 0; i < signs.size(); ++i) {
    if (boundaries[shells.members[i].shell] != 0) signs[i] = 0;
  }
  for (const FaceCopy& copy : find_face_copies(triangles, signs)) {
    singles[shells.members[copy.number].shell] -= 4;
  }
  for (Shells::Member& member : shells.members) {
    if (singles[member.shell] > 0 && boundaries[member.shell] == 0) member = {member.shell};
  }
}

}  // namespace kerf::detail
