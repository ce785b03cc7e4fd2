#include "runtime/queried_state.hpp"

#include <cstdint>

#include "runtime/retry.hpp"

namespace kerf::detail {

void QueriedState::run_query(std::string_view operation, const std::function<void(Call&)>& work) {
  run_search(operation, SIZE_MAX, work);
}

void QueriedState::run_query_with(QueriedState& other, std::string_view operation,
                                  const std::function<void(Call&)>& work) {
  if (&other == this) return run_query(operation, work);
  bool first_try = true;
  run_query(operation, [&](Call& call) {
    other.prepare_and_run(call, std::exchange(first_try, false), work);
  });
}

void QueriedState::run_search(std::string_view operation, std::size_t count,
                              const std::function<void(Call&)>& work) {
  bool first_try = true;
  run_short_call(
      *runtime, operation, count <= short_call_items,
      [&](Call& call) {
        if (call.cuts_in()) return work(call);
        prepare_and_run(call, std::exchange(first_try, false), work);
      },
      [&] { return changes_ == 0 && is_prepared(); });
}

}  // namespace kerf::detail
