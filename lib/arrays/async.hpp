#pragma once

#include <functional>
#include <string_view>

#include "arrays/stream.hpp"
#include "kerf/pending.hpp"

namespace kerf::detail {

/// Runs `task` on the context's own thread, after the asynchronous calls made before.
Pending run_later(Runtime& runtime, std::function<void()> task);

/// The same for a query, which a short call may overtake.
Pending query_later(Runtime& runtime, std::function<void()> task);

/// run_later() for a task with one large input. Its upload starts at once, while earlier calls run,
/// and the task gets it as a converted column in device memory. `operation` is a literal.
Pending run_after_upload(Runtime& runtime, std::string_view operation, const Column& input,
                         std::function<void(const Column&)> task);

/// Waits for every asynchronous call made so far.
void wait_for_async_calls(Runtime& runtime);

}  // namespace kerf::detail
