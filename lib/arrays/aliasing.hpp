#pragma once

// Inputs that share memory with the results of the same query. The query may free or overwrite its
// results before it has read all of its input, and it reads the input again if it is retried.

#include <cstddef>
#include <limits>
#include <list>
#include <vector>

#include "arrays/results.hpp"

namespace kerf::detail {

/// Whether any byte of `input` lies in the storage of one of the fields, wanted or not. A caller's
/// cl_mem is never freed, so only its first `most_written` items count.
bool aliases(const View& input, const Fields& results,
             std::size_t most_written = std::numeric_limits<std::size_t>::max());

/// Keeps copies of the inputs that alias a query's results. Use it outside of any Call.
class SafeInputs {
 public:
  /// Waits for asynchronous calls, which may still be filling the same results. A caller who allows
  /// overtaking has waited for such a query already.
  SafeInputs(Runtime& runtime, Fields results);

  /// `input` itself, or a copy on the host that lives as long as this object.
  [[nodiscard]] View operator()(const View& input);

 private:
  Fields results_;
  std::list<std::vector<std::byte>> copies_;
};

}  // namespace kerf::detail
