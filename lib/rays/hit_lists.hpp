#pragma once

// Lists of hits, whose size is not known beforehand: record them optimistically, total the counts,
// and write them out. Only a batch whose records overflow is cast again.

#include <cstdint>
#include <functional>
#include <vector>

#include "arrays/results.hpp"

namespace kerf::detail {

/// A query for lists, as far as it differs between kinds of target. See cl/rays/spill.h.
struct ListPlan {
  /// Launches a kernel over `count` items. `more` follows the parameters for the target and for the
  /// `rays`, which are a span for each input.
  using Step = std::function<void(const std::vector<Span>& rays, std::uint64_t count,
                                  const std::vector<Argument>& more)>;
  using Write = std::function<void(const std::vector<Span>& rays, std::uint64_t count,
                                   const std::vector<Argument>& more, const std::vector<Span>& to)>;

  std::vector<Column> inputs;  ///< The rays come first.
  Array<std::uint64_t>& offsets;
  Fields fields;
  bool merge = false;
  bool through_host = false;  ///< Whether some field is in host memory, or is converted there.

  std::uint32_t room = 0;  ///< The records that each ray has to itself.
  std::uint64_t record_bytes = 0;

  /// The spill area, in records, that the last lists needed. This query starts with it.
  std::uint64_t& spill_hint;

  Step search;  ///< As list_hits, order_hits and write_hits of cl/rays.
  Step order;
  Write write;
};

void list_hits(Call& call, const ListPlan& plan);

}  // namespace kerf::detail
