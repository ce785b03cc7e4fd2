#include "runtime/host_queue.hpp"

#include <utility>

#include "runtime/host_process.hpp"
#include "runtime/runtime.hpp"

namespace kerf::detail {
namespace {

// With no wait list, a marker follows every earlier command of an out-of-order queue too.
cl::Event mark_host_queue(const Runtime& runtime) {
  refuse_if_forked();
  cl::Event marker;
  check(runtime.host_queue.enqueueMarkerWithWaitList(nullptr, &marker), "marking the host's queue");
  check(runtime.host_queue.flush(), "flushing the host's queue");
  return marker;
}

void await_host_marker(const cl::Event& marker) {
  check(marker.wait(), "waiting for the host's queue");
}

}  // namespace

void follow_host_queue(Runtime& runtime) {
  if (runtime.host_queue() == nullptr || runtime.caller.is_own_thread()) return;
  // This thread is in a progress callback, which holds the device. Call will refuse the nested
  // call.
  if (runtime.reporting == std::this_thread::get_id()) return;
  await_host_marker(mark_host_queue(runtime));
}

std::function<void()> after_host_queue(Runtime& runtime, std::function<void()> task) {
  if (runtime.host_queue() == nullptr) return task;
  return [marker = mark_host_queue(runtime), task = std::move(task)] {
    await_host_marker(marker);
    task();
  };
}

}  // namespace kerf::detail
