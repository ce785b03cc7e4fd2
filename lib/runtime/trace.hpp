#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/lane.hpp"

namespace kerf::detail {

/// One launch or copy.
struct TraceEntry {
  std::string_view name;       ///< A literal.
  std::string_view operation;  ///< A literal: the API call.
  int track = 0;               ///< The queue: three for each lane.
  std::uint64_t first = 0;
  std::uint64_t count = 0;       ///< Items or tiles of a launch, bytes of a copy.
  std::uint64_t group = 0;       ///< 0 for a copy.
  std::uint32_t items = 0;       ///< As in LaunchShape.
  std::string_view tile_file{};  ///< A literal. Empty but for a tile kernel.
  std::uint64_t start = 0;       ///< Nanoseconds of the device's clock.
  std::uint64_t end = 0;
};

/// The record of a context's commands, timed by the device.
class Trace {
 public:
  void add(const TraceEntry& entry, cl::Event event);

  /// Takes the times of the commands that have finished, and lets go of their events.
  void collect() noexcept;

  /// Hands over the entries so far, and forgets them.
  std::vector<TraceEntry> take();

  /// JSON in the Chrome trace format.
  [[nodiscard]] std::string json(const std::string& device) const;

 private:
  mutable std::mutex mutex_;
  std::vector<TraceEntry> entries_;
  std::vector<std::pair<std::size_t, cl::Event>> running_;
};

}  // namespace kerf::detail
