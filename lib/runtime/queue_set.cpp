#include "runtime/queue_set.hpp"

#include <utility>

namespace kerf::detail {

void QueueSet::watch(cl::Event event) {
  constexpr std::size_t between_looks = 1024;
  watched_.push_back(std::move(event));
  if (watched_.size() % between_looks == 0) drop_finished();
}

void QueueSet::drop_finished() noexcept {
  std::erase_if(watched_, [&](const cl::Event& event) {
    cl_int state = CL_COMPLETE;
    const cl_int status = event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &state);
    if (status != CL_SUCCESS) state = status;
    if (state < 0 && failure_ == CL_SUCCESS) failure_ = state;
    return state <= CL_COMPLETE;
  });
}

cl_int QueueSet::finish() noexcept {
  cl_int result = CL_SUCCESS;
  for (std::size_t i = 0; i < queues.size(); ++i) {
    if (!used[i]) continue;
    const cl_int status = queues[i].finish();
    used[i] = status != CL_SUCCESS;
    if (result == CL_SUCCESS) result = status;
  }
  drop_finished();
  const cl_int failure = std::exchange(failure_, CL_SUCCESS);
  return result != CL_SUCCESS ? result : failure;
}

}  // namespace kerf::detail
