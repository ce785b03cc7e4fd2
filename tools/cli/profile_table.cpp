#include "profile_table.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "kerf/profile.hpp"
#include "output.hpp"

namespace kerf::cli {

void report_profile(const Context& context, const std::string& title) {
  std::vector<KernelProfile> rows = take_profile(context);
  KernelProfile total{"total"};
  std::size_t longest = std::string("kernel").size();
  for (const KernelProfile& row : rows) {
    total.calls += row.calls;
    total.seconds += row.seconds;
    total.bytes += row.bytes;
    longest = std::max(longest, row.name.size());
  }
  rows.push_back(total);

  std::ostringstream table;
  table << std::fixed;
  const auto name = [&](const std::string& text) {
    table << '\n' << std::left << std::setw(static_cast<int>(longest)) << text << std::right;
  };
  const auto cell = [&](const auto& value, int decimals = 0) {
    table << ' ' << std::setw(10) << std::setprecision(decimals) << value;
  };
  const auto ratio = [](double over, double under) { return under > 0 ? over / under : 0; };
  name("kernel");
  for (const char* heading : {"calls", "time ms", "us a call", "share %", "GB/s"}) cell(heading);
  for (const KernelProfile& row : rows) {
    name(row.name);
    cell(row.calls);
    cell(1e3 * row.seconds, 3);
    cell(ratio(1e6 * row.seconds, static_cast<double>(row.calls)), 1);
    cell(ratio(100 * row.seconds, total.seconds), 1);
    cell(ratio(1e-9 * static_cast<double>(row.bytes), row.seconds), 2);
  }
  report(title + "; a kernel's GB/s counts each of its arrays once" + table.str());
}

}  // namespace kerf::cli
