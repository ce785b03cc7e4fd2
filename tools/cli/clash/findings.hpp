#pragma once

// Clashes as people read them. Their `a` and `b` are numbers of solids.

#include <string>
#include <vector>

#include "clash/solids.hpp"

namespace kerf::cli {

/// "overlap", "touch" or "near".
const char* clash_word(ClashKind kind);

/// Clashes of one kind between instances with the same two names, the worst first. An overlap whose
/// depth was left out has NaN.
using ClashGroup = std::vector<Clash>;

/// The worst first: overlaps by depth, with undecided ones ahead, and then the others by distance.
std::vector<ClashGroup> group_by_name(const Solids& solids, std::vector<Clash> clashes);

/// A solid's name for people, with no control characters.
std::string shown_name(const Solids& solids, std::uint32_t solid);

/// "bolt [7]", with the number of the instance.
std::string numbered_name(const Solids& solids, std::uint32_t solid);

/// "0.5 deep" or "0.1 apart", or empty if there is no such figure.
std::string clash_measure(const Clash& clash);

/// "0.5 deep at 1, 2, 3".
std::string clash_details(const Clash& clash);

/// "18 instances: 2 overlaps, 32 touching pairs".
std::string clash_tally(const Solids& solids, const std::vector<ClashGroup>& groups);

/// Writes a line for each of the worst groups to standard error.
void report_groups(const Solids& solids, const std::vector<ClashGroup>& groups);

}  // namespace kerf::cli
