#pragma once

#include <functional>

namespace kerf::detail {

class Runtime;

// kerf waits for the application's adopted queue, but launches on queues of its own. A call is many
// commands with waits between them. In the application's queue, a command that waits for the call's
// end could land between two of them and deadlock. For the same reason these waits hold no lock.

/// Waits for the commands now in the adopted queue, if there is one. On the context's own thread
/// this does nothing, since an asynchronous call has already waited for those that preceded it.
void follow_host_queue(Runtime& runtime);

/// Wraps `task` so that it first waits for the commands now in the adopted queue.
std::function<void()> after_host_queue(Runtime& runtime, std::function<void()> task);

}  // namespace kerf::detail
