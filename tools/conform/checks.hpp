#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "conform/trial.hpp"

namespace kerf::conform {

// Each is defined in the file of its name.
std::vector<Check> array_checks();
std::vector<Check> assembly_checks();
std::vector<Check> clash_checks();
std::vector<Check> collision_checks();
std::vector<Check> distance_checks();
std::vector<Check> frame_checks();
std::vector<Check> grid_checks();
std::vector<Check> height_checks();
std::vector<Check> mould_checks();
std::vector<Check> neighbor_checks();
std::vector<Check> operation_checks();
std::vector<Check> ray_checks();
std::vector<Check> section_checks();
std::vector<Check> thickness_checks();

std::vector<Check> all_checks();

/// Those with one of these names or families; all if there is none. Throws std::invalid_argument
/// for a name that selects nothing.
std::vector<Check> select_checks(const std::vector<std::string>& names);

/// Empty for a check that has none.
std::string_view expected_digest(const Check& check, Size size);

}  // namespace kerf::conform
