#pragma once

// Only the runtime's own files include this header. Operations work through a Call.

#include <atomic>

#include "runtime/device.hpp"
#include "runtime/host_pool.hpp"
#include "runtime/log.hpp"
#include "runtime/memory_pool.hpp"
#include "runtime/programs/programs.hpp"
#include "runtime/queue_set.hpp"
#include "runtime/threads.hpp"
#include "runtime/trace/markers.hpp"
#include "runtime/trace/trace.hpp"
#include "runtime/tuning/tuning.hpp"

namespace kerf::detail {

/// The application's OpenCL objects, to use in place of kerf's own. The queue may be null.
struct Adopted {
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;

  /// If set, the objects are another Runtime's, which also gives its device, tuning and programs.
  Runtime* first = nullptr;
};

/// All that a Context owns. Members are destroyed last to first: threads, memory, then OpenCL.
class Runtime {
 public:
  /// Use make_runtime().
  Runtime(const ContextOptions& options, const Adopted* adopted);

  const bool tracing;
  const decltype(ContextOptions::progress) progress;
  const CancelToken cancel;
  std::atomic<std::thread::id> reporting;  ///< The thread that is inside `progress`.
  const Log log;
  const Markers markers;
  const Device device;
  const cl::Context context;
  const cl::CommandQueue host_queue;     ///< Null, unless adopted. See host_queue.hpp.
  const cl::CommandQueue mapping_queue;  ///< Maps and unmaps pinned memory.
  QueueSet main_queues;                  ///< Runs every kernel.
  QueueSet loading_queues;               ///< Uploads the inputs of asynchronous calls early.
  const cl::Buffer turn_counter;         ///< See TurnCounter.
  Programs programs;
  const TuningFile tuning_file;
  const std::vector<Profile> stored_profiles;  ///< What that file held at the start.
  Tuning tuning;
  Trace trace;
  MemoryPool memory;
  std::vector<std::weak_ptr<Buffer>> spares;  ///< See keep_as_spare().
  const std::shared_ptr<HostPool> host_pool = std::make_shared<HostPool>();
  std::atomic<std::uint64_t> launches = 0;
  std::atomic<bool> allows_overtaking = false;
  Workers copiers;  ///< Help to fill and empty pinned staging buffers.
  Workers loader{1};
  Workers caller{1};  ///< Makes the asynchronous calls.
};

std::shared_ptr<Runtime> make_runtime(const ContextOptions& options,
                                      const Adopted* adopted = nullptr);

}  // namespace kerf::detail
