// Assembly::clashes().

#include <algorithm>
#include <cmath>

#include "arrays/async.hpp"
#include "collisions/clash_batch.hpp"
#include "collisions/front.hpp"
#include "kerf/assembly.hpp"
#include "runtime/fail.hpp"

namespace kerf {
namespace detail {
namespace {

template <class T, class Field>
void put_field(Call& call, Array<T>& array, const std::vector<Clash>& clashes,
               Field Clash::*field) {
  std::vector<T> items;
  items.reserve(clashes.size());
  for (const Clash& clash : clashes) items.push_back(static_cast<T>(clash.*field));
  put_result(call, array, items);
}

void find_clashes(AssemblyState& assembly, const ClashOptions& options, Clashes& found) {
  const DefaultFloats floats;
  if (const double tolerance = options.tolerance.value_or(0);
      !(tolerance >= 0 && std::isfinite(tolerance))) {
    refuse("the tolerance must be finite, and zero or more, not {}", tolerance);
  }
  if (!(options.clearance >= 0)) {
    refuse("the clearance must be zero or more, not {}", options.clearance);
  }
  assembly.run_query("clashes", [&](Call& call) {
    const ClosePairs pairs(call, assembly, options);
    const std::size_t at_once = Front::most_couples(call);
    std::vector<Clash> clashes;
    for (std::size_t first = 0; first < pairs.size(); first += at_once) {
      const std::size_t count = std::min(at_once, pairs.size() - first);
      const ProgressScope scope(
          call.advance(), static_cast<double>(count) / static_cast<double>(pairs.size() - first));
      find_batch_clashes(call, assembly, options, pairs, first, count, clashes);
    }
    put_field(call, found.a, clashes, &Clash::a);
    put_field(call, found.b, clashes, &Clash::b);
    put_field(call, found.kind, clashes, &Clash::kind);
    put_field(call, found.decided, clashes, &Clash::decided);
    put_field(call, found.distance, clashes, &Clash::distance);
    put_field(call, found.point, clashes, &Clash::point);
    if (!options.with_depth) clashes.clear();
    put_field(call, found.depth, clashes, &Clash::depth);
  });
}

}  // namespace
}  // namespace detail

Clashes Assembly::clashes(const ClashOptions& options) const {
  Clashes found;
  clashes(found, options);
  return found;
}

void Assembly::clashes(Clashes& found, const ClashOptions& options) const {
  detail::find_clashes(state(), options, found);
}

Pending Assembly::clashes_async(Clashes& found, const ClashOptions& options) const {
  detail::AssemblyState& assembly = state();
  return detail::query_later(*assembly.runtime, [&assembly, &found, options] {
    detail::find_clashes(assembly, options, found);
  });
}

}  // namespace kerf
