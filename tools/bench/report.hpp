#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "bench/result.hpp"
#include "kerf/context.hpp"

namespace kerf::bench {

/// Whole numbers in full, and others with 8 digits.
std::string number_text(double value);

/// Text for people, written as the rows finish.
void print_heading(std::ostream& out, const DeviceInfo& device, double scale);
void print_row(std::ostream& out, const Result& result);

void print_json(std::ostream& out, const DeviceInfo& device, double scale,
                const std::vector<Result>& results);

}  // namespace kerf::bench
