#include "arrays/async.hpp"

#include "arrays/convert.hpp"
#include "arrays/views.hpp"
#include "kerf/error.hpp"
#include "runtime/access.hpp"
#include "runtime/host_queue.hpp"
#include "runtime/runtime.hpp"

namespace kerf::detail {

Pending run_later(Runtime& runtime, std::function<void()> task) {
  return Access::pending(runtime.caller.post(after_host_queue(runtime, std::move(task))));
}

Pending query_later(Runtime& runtime, std::function<void()> task) {
  return Access::pending(
      runtime.caller.post(after_host_queue(runtime, std::move(task)), Overtaking::allowed));
}

Pending run_after_upload(Runtime& runtime, std::string_view operation, const Column& input,
                         std::function<void(const Column&)> task) {
  const View& view = input.view;
  const bool used_in_place =
      runtime.device.shares_memory && !converts(view.scalar(), input.on_device, {input.origin});
  if (view.empty() || on_device(view) || used_in_place) {
    return run_later(runtime, [input, task = std::move(task)] { task(input); });
  }
  const auto buffer = std::make_shared<Buffer>();
  const std::shared_future<void> uploaded =
      runtime.loader.post(after_host_queue(runtime, [&runtime, operation, input, buffer] {
        Call call(runtime, operation, Call::Loading{});
        // Calls that are queued before this one must keep room for their work.
        const std::uint64_t bytes =
            input.view.size() * input.view.width() * scalar_size(input.on_device);
        if (bytes > call.available() / 4) return;
        Buffer copy = call.allocate(bytes);
        upload(call, input, copy);
        call.finish();
        MemoryPool::hand_over(copy, runtime.main_queues);
        *buffer = std::move(copy);
      }));
  return run_later(runtime, [uploaded, input, buffer, task = std::move(task)] {
    try {
      uploaded.get();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) throw;
    }
    // Without room for a whole copy, the task streams its input as a plain call does.
    if (!*buffer) {
      task(input);
      return;
    }
    task({Access::view(*buffer, input.on_device, input.view.size(), input.view.width()),
          input.on_device});
  });
}

void wait_for_async_calls(Runtime& runtime) { runtime.caller.drain(); }

}  // namespace kerf::detail
