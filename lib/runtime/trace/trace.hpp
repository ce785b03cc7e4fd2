#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/profile.hpp"
#include "runtime/opencl.hpp"
#include "runtime/trace/trace_file.hpp"

namespace kerf::detail {

/// The names of the trace's tracks: one for each of the three queues of the two QueueSets.
inline constexpr std::array<std::string_view, 6> track_names = {
    "compute", "upload", "download", "async copy", "async upload", "async download"};

/// One launch or copy.
struct TraceEntry {
  std::string_view name;       ///< A literal.
  std::string_view operation;  ///< A literal: the API call.
  int track = 0;               ///< In track_names.
  std::uint64_t chunk = 0;     ///< Its number among the enqueues of a range or batches of a stream.
  std::uint64_t first = 0;
  std::uint64_t count = 0;        ///< Items or tiles of a launch.
  std::uint64_t group = 0;        ///< 0 for a copy.
  std::uint32_t items = 0;        ///< As in LaunchShape.
  std::string_view tuning_key{};  ///< A literal.
  bool tiles = false;
  std::uint64_t bytes = 0;   ///< Of a copy, or of a launch's arrays.
  std::uint64_t arrays = 0;  ///< A hash of which arrays a launch has, and of its call.
  std::uint64_t start = 0;   ///< Nanoseconds since the first command was queued.
  std::uint64_t end = 0;
};

/// The record of a context's commands, timed by the device.
class Trace {
 public:
  /// With `keep`, entries stay for take() and json(). They also go to $KERF_TRACE, if that is set.
  Trace(bool keep, bool tracing, const DeviceInfo& device, const Log& log);

  /// Whether a context with these options records anything.
  static bool wanted(const ContextOptions& options);

  void add(const TraceEntry& entry, cl::Event event);

  /// Takes the times of the commands that have finished, and lets go of their events. No launch
  /// may be running.
  void collect() noexcept;

  /// Hands over the entries so far, and forgets them.
  std::vector<TraceEntry> take();
  std::vector<KernelProfile> take_totals();

  /// JSON in the Chrome trace format.
  [[nodiscard]] std::string json() const;

 private:
  using Running = std::pair<TraceEntry, cl::Event>;

  std::vector<TraceEntry> take_finished();

  const bool keep_;
  const std::string& device_;
  mutable std::mutex mutex_;
  std::vector<Running> running_;
  std::uint64_t zero_ = 0;  // On the device's clock.
  std::array<std::uint64_t, track_names.size()> track_ends_{};
  std::vector<TraceEntry> entries_;
  std::map<std::string_view, KernelProfile> totals_;
  TraceFile file_;
  TraceFormat file_format_;
};

}  // namespace kerf::detail
