#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace kerf::bench {

/// Wall-clock seconds for one run.
struct Timing {
  double median = 0;
  double fastest = 0;
  std::size_t runs = 0;
};

/// One number of a row's answer.
struct Quantity {
  std::string name;
  double value = 0;
};

struct Result {
  std::string name;  ///< "workload/row".
  std::string peer;  ///< Empty for kerf.
  std::string device;
  double figure = 0;
  std::string unit;  ///< Empty if the row failed before it had a figure.
  std::optional<Timing> timing;
  std::optional<std::uint64_t> device_bytes;  ///< Inputs, objects, results and scratch, if timed.
  std::string skipped;                        ///< Why the row could not run, if so.
  std::optional<double> kerf_speedup;         ///< In a peer's row: its time over kerf's.
  std::vector<Quantity> answer;
  std::vector<std::string> passed;  ///< What was checked and found true.
  std::vector<std::string> failed;  ///< The row is right if this is empty.
};

}  // namespace kerf::bench
