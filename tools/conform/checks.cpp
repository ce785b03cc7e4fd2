#include "conform/checks.hpp"

#include <algorithm>
#include <stdexcept>

namespace kerf::conform {

std::vector<Check> all_checks() {
  std::vector<Check> checks;
  for (const auto& family :
       {array_checks(), ray_checks(), height_checks(), distance_checks(), thickness_checks(),
        assembly_checks(), collision_checks(), clash_checks(), section_checks(), grid_checks(),
        mould_checks(), neighbor_checks(), frame_checks(), operation_checks()}) {
    checks.insert(checks.end(), family.begin(), family.end());
  }
  return checks;
}

std::vector<Check> select_checks(const std::vector<std::string>& names) {
  const auto selects = [](const std::string& name, const Check& check) {
    return name == check.name || name == check.name.substr(0, check.name.find('/'));
  };
  std::vector<Check> checks = all_checks();
  for (const std::string& name : names) {
    if (std::ranges::none_of(checks, [&](const Check& check) { return selects(name, check); })) {
      throw std::invalid_argument("there is no check '" + name + "'");
    }
  }
  if (names.empty()) return checks;
  std::erase_if(checks, [&](const Check& check) {
    return std::ranges::none_of(names, [&](const auto& name) { return selects(name, check); });
  });
  return checks;
}

}  // namespace kerf::conform
