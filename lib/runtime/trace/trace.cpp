#include "runtime/trace/trace.hpp"

#include <algorithm>
#include <utility>

#include "runtime/device.hpp"
#include "runtime/path_text.hpp"

namespace kerf::detail {
namespace {

constexpr const char* trace_variable = "KERF_TRACE";

// The chunks of a range, or the levels of a tree, are launches of one kernel on the same arrays.
// Each covers a part of those, so they share the arrays' bytes by their counts.
void share_bytes(std::vector<TraceEntry>& entries) {
  std::vector<TraceEntry*> launches;
  for (TraceEntry& entry : entries) {
    if (entry.group != 0) launches.push_back(&entry);
  }
  for (auto first = launches.begin(); first != launches.end();) {
    const TraceEntry head = **first;
    const auto end = std::find_if(first, launches.end(), [&](const TraceEntry* entry) {
      return entry->name != head.name || entry->arrays != head.arrays;
    });
    std::uint64_t count = 0;
    for (auto i = first; i != end; ++i) count += (*i)->count;
    for (std::uint64_t left = head.bytes; first != end; ++first) {
      TraceEntry& entry = **first;
      const double share = static_cast<double>(entry.count) / static_cast<double>(count);
      entry.bytes = static_cast<std::uint64_t>(static_cast<double>(left) * share);
      left -= entry.bytes;
      count -= entry.count;
    }
  }
}

}  // namespace

Trace::Trace(bool keep, bool tracing, const DeviceInfo& device, const Log& log)
    : keep_(keep),
      device_(device.name),
      file_(tracing ? path_from_text(environment(trace_variable)) : "", log) {
  if (file_.is_open()) file_.append(TraceFormat::opening(device_), TraceFormat::closing);
}

bool Trace::wanted(const ContextOptions& options) {
  return options.trace || !environment(trace_variable).empty();
}

void Trace::add(const TraceEntry& entry, cl::Event event) {
  const std::lock_guard lock(mutex_);
  running_.emplace_back(entry, std::move(event));
}

std::vector<TraceEntry> Trace::take_finished() {
  std::vector<TraceEntry> finished;
  finished.reserve(running_.size());
  bool first_is_running = false;
  std::erase_if(running_, [&](const Running& command) {
    const cl::Event& event = command.second;
    const cl_int state = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    if (first_is_running || state > CL_COMPLETE) {
      first_is_running = zero_ == 0;
      return false;
    }
    if (state != CL_COMPLETE) return true;  // It failed.
    cl_ulong start = 0;
    cl_ulong end = 0;
    event.getProfilingInfo(CL_PROFILING_COMMAND_END, &end);
    if (event.getProfilingInfo(CL_PROFILING_COMMAND_START, &start) != CL_SUCCESS) start = end;
    if (zero_ == 0) {
      cl_ulong queued = 0;
      event.getProfilingInfo(CL_PROFILING_COMMAND_QUEUED, &queued);
      zero_ = queued != 0 && queued < start ? queued : start;
    }
    // A queue runs one command at a time, but a driver's stamps may overlap or be missing. Viewers
    // drop slices that overlap on one track.
    TraceEntry& entry = finished.emplace_back(command.first);
    std::uint64_t& track_end = track_ends_.at(entry.track);
    entry.start = std::max<std::uint64_t>(start, zero_ + track_end) - zero_;
    entry.end = track_end = std::max<std::uint64_t>(end, zero_ + entry.start) - zero_;
    return true;
  });
  return finished;
}

void Trace::collect() noexcept {
  const std::lock_guard lock(mutex_);
  try {
    std::vector<TraceEntry> finished = take_finished();
    if (finished.empty()) return;
    share_bytes(finished);
    if (file_.is_open()) file_.append(file_format_.events(finished), TraceFormat::closing);
    if (!keep_) return;
    entries_.insert(entries_.end(), finished.begin(), finished.end());
    for (const TraceEntry& entry : finished) {
      KernelProfile& total = totals_[entry.name];
      ++total.calls;
      total.seconds += 1e-9 * static_cast<double>(entry.end - entry.start);
      total.bytes += entry.bytes;
    }
  } catch (const std::exception&) {
    // The host is out of memory. Lose the trace entries rather than fail the call.
  }
}

std::vector<TraceEntry> Trace::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(entries_, {});
}

std::vector<KernelProfile> Trace::take_totals() {
  const std::lock_guard lock(mutex_);
  std::vector<KernelProfile> totals;
  for (const auto& [name, total] : std::exchange(totals_, {})) {
    totals.emplace_back(total).name = name;
  }
  std::ranges::stable_sort(totals, std::greater(), &KernelProfile::seconds);
  return totals;
}

std::string Trace::json() const {
  const std::lock_guard lock(mutex_);
  return TraceFormat::opening(device_)
      .append(TraceFormat().events(entries_))
      .append(TraceFormat::closing);
}

}  // namespace kerf::detail
