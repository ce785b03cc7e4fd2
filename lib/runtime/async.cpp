#include "runtime/async.hpp"

#include "kerf/error.hpp"
#include "runtime/access.hpp"
#include "runtime/runtime.hpp"
#include "runtime/views.hpp"

namespace kerf::detail {

Pending run_later(Runtime& runtime, std::function<void()> task) {
  return Pending(runtime.caller.post(std::move(task)));
}

Pending run_after_upload(Runtime& runtime, std::string_view operation, const Column& input,
                         std::function<void(const Column&)> task) {
  const View& view = input.view;
  if (view.empty() || on_device(view) || runtime.device.info.kind == DeviceKind::cpu) {
    return run_later(runtime, [input, task = std::move(task)] { task(input); });
  }
  const auto buffer = std::make_shared<Buffer>();
  const std::shared_future<void> uploaded =
      runtime.loader.post([&runtime, operation, input, buffer] {
        Call call(runtime, operation, Call::Loading{});
        *buffer =
            call.allocate(input.view.size() * input.view.width() * scalar_size(input.on_device));
        upload(call, input, *buffer);
        call.finish();
      });
  return run_later(runtime, [uploaded, input, buffer, task = std::move(task)] {
    try {
      uploaded.get();
    } catch (const Error& error) {
      // Without room for a whole copy, the task streams its input as a plain call does.
      if (error.code() != ErrorCode::out_of_memory) throw;
      *buffer = {};
      task(input);
      return;
    }
    task({Access::view(*buffer, input.on_device, input.view.size(), input.view.width()),
          input.on_device});
  });
}

void wait_for_async_calls(Runtime& runtime) { runtime.caller.drain(); }

}  // namespace kerf::detail
