#pragma once

#include <functional>

namespace kerf::detail {

class Runtime;

// kerf follows an adopted queue, but launches on queues of its own. A call is many commands with
// waits between them. In the host's queue, a command that waits for the call's end could get
// between two of them, and neither would ever run. For the same reason these waits hold no lock.

/// Waits for what the adopted queue holds now, if there is one. An asynchronous call has already
/// waited for its share, so on the context's own thread this does nothing.
void follow_host_queue(Runtime& runtime);

/// `task`, after a wait for what the adopted queue holds now.
std::function<void()> after_host_queue(Runtime& runtime, std::function<void()> task);

}  // namespace kerf::detail
