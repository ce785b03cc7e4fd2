#include "clash/findings.hpp"

#include <map>
#include <string_view>
#include <tuple>

#include "output.hpp"
#include "picture/color_scale.hpp"

namespace kerf::cli {

const char* clash_word(ClashKind kind) {
  if (kind == ClashKind::overlap) return "overlap";
  return kind == ClashKind::touch ? "touch" : "near";
}

std::vector<ClashGroup> group_by_name(const Solids& solids, std::vector<Clash> clashes) {
  const auto rank = [](const Clash& clash) {
    return std::tuple(clash.kind, clash.decided, clash.depth > 0 ? -clash.depth : 0,
                      clash.distance);
  };
  std::stable_sort(clashes.begin(), clashes.end(),
                   [&](const Clash& one, const Clash& other) { return rank(one) < rank(other); });
  std::map<std::tuple<ClashKind, std::string_view, std::string_view>, std::size_t> numbers;
  std::vector<ClashGroup> groups;
  for (const Clash& clash : clashes) {
    const auto [low, high] = std::minmax(solids.name(clash.a), solids.name(clash.b));
    const auto [found, is_new] = numbers.try_emplace({clash.kind, low, high}, groups.size());
    if (is_new) groups.emplace_back();
    groups[found->second].push_back(clash);
  }
  return groups;
}

std::string shown_name(const Solids& solids, std::uint32_t solid) {
  std::string name = solids.name(solid);
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return name.empty() ? "(no name)" : name;
}

std::string numbered_name(const Solids& solids, std::uint32_t solid) {
  return shown_name(solids, solid) + " [" + std::to_string(solids.instance(solid)) + "]";
}

std::string clash_measure(const Clash& clash) {
  if (!clash.decided) {
    return clash.depth > 0 ? "undecided, at least " + short_text(clash.depth, 4) + " deep"
                           : "undecided";
  }
  if (clash.depth > 0) return short_text(clash.depth, 4) + " deep";
  return clash.distance > 0 ? short_text(clash.distance, 4) + " apart" : "";
}

std::string clash_details(const Clash& clash) {
  const auto [x, y, z] = clash.point;
  const std::string measure = clash_measure(clash);
  return measure + (measure.empty() ? "at " : " at ") + short_text(x, 9) + ", " + short_text(y, 9) +
         ", " + short_text(z, 9);
}

std::string clash_tally(const Solids& solids, const std::vector<ClashGroup>& groups) {
  std::map<ClashKind, std::uint64_t> counts;
  std::uint64_t undecided = 0;
  for (const ClashGroup& group : groups) {
    counts[group[0].kind] += group.size();
    for (const Clash& clash : group) undecided += clash.decided ? 0 : 1;
  }
  std::string tally;
  for (const auto& [kind, count] : counts) {
    const char* const noun = kind == ClashKind::overlap ? "overlap"
                             : kind == ClashKind::touch ? "touching pair"
                                                        : "near pair";
    tally += (tally.empty() ? "" : ", ") + counted(count, noun);
    if (kind == ClashKind::overlap && undecided != 0) {
      tally += " (" + counted(undecided, "undecided pair") + " among them)";
    }
  }
  return counted(solids.model().instance_count(), "instance") + ": " +
         (tally.empty() ? "no clash" : tally);
}

void report_groups(const Solids& solids, const std::vector<ClashGroup>& groups) {
  constexpr std::size_t most_listed = 40;
  std::uint64_t unlisted = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (i >= most_listed) {
      unlisted += groups[i].size();
      continue;
    }
    const Clash& worst = groups[i][0];
    const std::size_t more = groups[i].size() - 1;
    report(clash_word(worst.kind) + (": " + numbered_name(solids, worst.a)) + " and " +
           numbered_name(solids, worst.b) + ", " + clash_details(worst) +
           (more == 0 ? "" : "; and " + counted(more, "more pair") + " of these names"));
  }
  if (unlisted != 0) report("and " + counted(unlisted, "pair") + " of other names");
}

}  // namespace kerf::cli
