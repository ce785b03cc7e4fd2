#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/context.hpp"
#include "runtime/buffer.hpp"
#include "runtime/default_floats.hpp"
#include "runtime/kernel.hpp"
#include "runtime/progress_scope.hpp"
#include "runtime/threads.hpp"

namespace kerf::detail {

struct QueueSet;
class ChunkSizer;
class HostPool;
class Tuning;
class TuningFile;

/// Per-device choices between equivalent kernels. Answers do not depend on them.
struct DeviceChoices {
  bool serial_tiles = false;    ///< One work-item sorts or fits a whole tile, which suits a CPU.
  std::uint64_t few_rays = 0;   ///< Up to this many rays are cast cooperatively.
  std::uint64_t many_rays = 0;  ///< From this many rays on, the fast path is used.
  bool quick_doubles = false;   ///< Comparing doubles is quicker than comparing 64-bit integers.
  bool regrows = true;          ///< A mesh that is queried often optimizes itself.

  std::uint32_t wide_lanes = 0;  ///< The children of a node of a WideTree, or 0 for no such trees.
  std::uint64_t wide_rays = 0;   ///< One is made for no fewer rays. With 0, it is made at once.
};

/// One traced launch, for the tuner.
struct LaunchTime {
  std::string_view setting;  ///< Its key in Settings.
  bool tiles = false;
  std::uint32_t group = 0;
  std::uint32_t items = 0;
  double seconds = 0;
};

/// Exclusive use of the device for one API call, and the only way for an operation to reach it.
///
/// Commands are queued, and run in order. End a call with finish(), which reports their failures.
/// If an exception ends it, the destructor waits, so no memory is touched afterwards.
///
/// Short calls of other threads may run within launch() and checkpoint(). See run_short_call().
class Call {
 public:
  /// Waits for earlier calls, asynchronous ones included. `operation` is a literal.
  Call(Runtime& runtime, std::string_view operation);

  /// Selects a call that runs concurrently with the others. It may copy but not launch.
  struct Loading {};
  Call(Runtime& runtime, std::string_view operation, Loading tag);

  /// Selects a call that may cut in between the launches of another.
  struct Short {};
  Call(Runtime& runtime, std::string_view operation, Short tag);

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  /// Whether another call is paused for this one.
  [[nodiscard]] bool cuts_in() const { return cuts_in_; }

  [[nodiscard]] const DeviceInfo& device() const;

  /// See Device.
  [[nodiscard]] std::uint32_t cores() const;
  [[nodiscard]] bool shares_memory() const;

  [[nodiscard]] DeviceChoices& choices() const;
  void log(LogLevel level, std::string_view message) const;

  /// Threads for passes over the caller's arrays.
  [[nodiscard]] Workers& copiers() const;

  /// Device memory with unset contents.
  [[nodiscard]] Buffer allocate(std::uint64_t bytes);
  [[nodiscard]] Buffer allocate_pinned(std::uint64_t bytes);
  [[nodiscard]] Buffer allocate_for_array(std::uint64_t bytes, bool pinned);

  /// For results in host memory.
  [[nodiscard]] std::shared_ptr<HostPool> host_pool() const;

  /// What the memory limit still allows.
  [[nodiscard]] std::uint64_t available() const;

  /// Runs `kernel` on items or tiles 0 to `count` - 1, each exactly once, in as many enqueues as it
  /// takes to keep each short. It waits for those that may be long, and may throw `cancelled`.
  /// `arguments` follow the kernel's RANGE.
  void launch(const Kernel& kernel, std::uint64_t count, std::span<const Argument> arguments);
  void launch(const Kernel& kernel, std::uint64_t count, std::initializer_list<Argument> list) {
    launch(kernel, count, std::span(list.begin(), list.size()));
  }

  /// GROUP_SIZE in the kernel's program.
  [[nodiscard]] std::uint32_t tile_group(const Kernel& kernel) const;

  /// Sets the first `count` 32-bit words of `buffer`.
  void fill(const Buffer& buffer, std::uint64_t count, std::uint32_t word);

  void copy(const Buffer& from, std::uint64_t from_offset, const Buffer& to,
            std::uint64_t to_offset, std::uint64_t bytes);

  /// Small transfers, which wait for all that is queued. Arrays go through stream().
  void write(const Buffer& to, std::uint64_t offset, const void* from, std::uint64_t bytes);
  void read(const Buffer& from, std::uint64_t offset, void* to, std::uint64_t bytes);

  /// The same into pinned memory, which is returned.
  [[nodiscard]] Buffer read_pinned(const Buffer& from, std::uint64_t offset, std::uint64_t bytes);

  template <class T>
  [[nodiscard]] T read(const Buffer& from, std::uint64_t offset = 0) {
    T value{};
    read(from, offset, &value, sizeof(T));
    return value;
  }

  /// Waits for all that is queued. The call may go on.
  void finish();

  /// For a ProgressScope.
  [[nodiscard]] Advance& advance() { return advance_; }

  /// Reports the progress so far, lets short calls in, and throws if the call is cancelled.
  void checkpoint();

  /// Adds a kernel file that is not embedded in the library.
  void add_source(const std::string& name, std::string text) const;

  // For the tuner.
  void set_portable(bool portable) const;
  [[nodiscard]] Tuning& tuning() const;
  [[nodiscard]] const TuningFile& tuning_file() const;

  /// Returns the launch times of earlier calls, and empties the trace.
  [[nodiscard]] std::vector<LaunchTime> take_launch_times() const;

  // For the runtime's own files.
  [[nodiscard]] Runtime& runtime() const { return runtime_; }
  [[nodiscard]] QueueSet& queue_set() const { return queue_set_; }
  [[nodiscard]] std::string_view operation() const { return operation_; }

 private:
  using Clock = std::chrono::steady_clock;

  // The last launch of uneven work that was queued untimed, kept in case it turns out slow.
  struct Untimed {
    ChunkSizer* sizer = nullptr;
    std::uint64_t count = 0;
    Clock::time_point queued;
  };

  void begin();
  void let_short_calls_in();
  void stop_if_cancelled() const;
  void report(double fraction);
  void wait_for_launches();
  void launches_are_done();

  DefaultFloats floats_;
  Runtime& runtime_;
  QueueSet& queue_set_;
  std::string_view operation_;
  bool cuts_in_ = false;
  std::uint64_t number_ = 0;  // Among the calls that have used this QueueSet.
  Advance advance_;
  double reported_ = -1;  // Negative until the first report.
  int exceptions_ = std::uncaught_exceptions();
  double backlog_ = 0;  // The expected seconds of the launches queued since the last wait.
  Untimed untimed_;
};

/// Waits for the asynchronous calls made so far, as a Call does first. Refuses a progress callback
/// and a forked process, which would wait for ever. `overtaking` counts if the context allows it.
void wait_for_earlier_calls(Runtime& runtime, std::string_view operation,
                            Overtaking overtaking = Overtaking::never);

}  // namespace kerf::detail
