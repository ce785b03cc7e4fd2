#include "runtime/trace.hpp"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

namespace kerf::detail {

void Trace::add(const TraceEntry& entry, cl::Event event) {
  const std::lock_guard lock(mutex_);
  entries_.push_back(entry);
  running_.emplace_back(entries_.size() - 1, std::move(event));
}

void Trace::collect() noexcept {
  const std::lock_guard lock(mutex_);
  std::erase_if(running_, [&](const std::pair<std::size_t, cl::Event>& command) {
    const cl::Event& event = command.second;
    if (event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) return false;
    TraceEntry& entry = entries_[command.first];
    event.getProfilingInfo(CL_PROFILING_COMMAND_START, &entry.start);
    event.getProfilingInfo(CL_PROFILING_COMMAND_END, &entry.end);
    return true;
  });
}

std::vector<TraceEntry> Trace::take() {
  const std::lock_guard lock(mutex_);
  running_.clear();
  return std::exchange(entries_, {});
}

std::string Trace::json(const std::string& device) const {
  using Json = nlohmann::json;
  constexpr std::array<const char*, 6> tracks = {"compute",    "upload",       "download",
                                                 "async copy", "async upload", "async download"};
  const std::lock_guard lock(mutex_);
  std::uint64_t zero = std::numeric_limits<std::uint64_t>::max();
  for (const TraceEntry& entry : entries_) {
    if (entry.start != 0) zero = std::min(zero, entry.start);
  }

  Json events = Json::array();
  std::array<bool, tracks.size()> named{};
  for (const TraceEntry& entry : entries_) {
    if (entry.start == 0 || entry.end < entry.start) continue;  // It failed.
    if (!std::exchange(named.at(entry.track), true)) {
      events.push_back({{"name", "thread_name"},
                        {"ph", "M"},
                        {"pid", 1},
                        {"tid", entry.track},
                        {"args", {{"name", tracks.at(entry.track)}}}});
    }
    const bool launch = entry.group != 0;
    Json details =
        launch ? Json{{"first", entry.first}, {"count", entry.count}, {"group", entry.group}}
               : Json{{"bytes", entry.count}};
    details["operation"] = entry.operation;
    events.push_back({{"name", entry.name},
                      {"cat", launch ? "launch" : "copy"},
                      {"ph", "X"},
                      {"pid", 1},
                      {"tid", entry.track},
                      {"ts", static_cast<double>(entry.start - zero) / 1000},
                      {"dur", static_cast<double>(entry.end - entry.start) / 1000},
                      {"args", std::move(details)}});
  }
  const Json trace = {{"version", 1}, {"device", device}, {"traceEvents", std::move(events)}};
  return trace.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace kerf::detail
