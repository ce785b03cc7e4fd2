#pragma once

// Queued commands, for the runtime's own files.

#include "runtime/call.hpp"
#include "runtime/runtime.hpp"

namespace kerf::detail {

/// Queues one command through `command(queue, event)` and enters it in the trace.
template <class Command>
void enqueue(Call& call, Queue queue, TraceEntry entry, const Command& command) {
  Runtime& runtime = call.runtime();
  cl::Event event;
  // Failures are detected through events, except on NVIDIA, where clFinish reports them and events
  // slow short launches.
  const bool watched = !runtime.device.nvidia;
  const cl_int status =
      command(call.queue_set().use(queue), watched || runtime.tracing ? &event : nullptr);
  if (status != CL_SUCCESS) fail_opencl(status, "queueing " + std::string(entry.name));
  if (watched) call.queue_set().watch(event);
  if (!runtime.tracing) return;
  entry.operation = call.operation();
  entry.track = static_cast<int>(queue) + (&call.queue_set() == &runtime.main_queues ? 0 : 3);
  runtime.trace.add(entry, std::move(event));
}

/// Neither waits: the host memory must stay until the queue has passed the command. `batch` is for
/// the trace.
void enqueue_upload(Call& call, Queue queue, const void* from, const Buffer& to,
                    std::uint64_t offset, std::uint64_t bytes, std::uint64_t batch = 0);
void enqueue_download(Call& call, Queue queue, const Buffer& from, std::uint64_t offset, void* to,
                      std::uint64_t bytes, std::uint64_t batch = 0);

/// An event that completes when `queue` has done what it holds now.
cl::Event mark(Call& call, Queue queue);

/// Holds `later` back until `earlier` has done what it holds now.
void order(Call& call, Queue earlier, Queue later);

}  // namespace kerf::detail
