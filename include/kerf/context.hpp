#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/export.hpp"
#include "kerf/pending.hpp"
#include "kerf/progress.hpp"

namespace kerf {

namespace detail {
struct Access;
class Runtime;
}  // namespace detail

/// The library's version, as "major.minor.patch".
KERF_API const char* version() noexcept;

enum class DeviceKind { gpu, cpu, other };

struct DeviceInfo {
  std::size_t index = 0;  ///< The position in devices().
  std::string name;
  std::string vendor;
  std::string platform;
  std::string driver;
  DeviceKind kind = DeviceKind::other;
  std::uint32_t compute_units = 0;
  std::uint64_t memory = 0;          ///< Bytes.
  std::uint64_t largest_buffer = 0;  ///< Bytes.
  std::size_t largest_group = 0;     ///< Work-items.
  bool has_double = false;
  /// Whether division and square root are correctly rounded, and denormal floats are kept. If not,
  /// the last bits of an answer may differ from other devices'.
  bool correctly_rounded = false;
};

/// Every usable OpenCL device, in the drivers' order. Empty without OpenCL or a platform.
KERF_API std::vector<DeviceInfo> devices();

enum class LogLevel { debug, info, warning, off };

struct ContextOptions {
  /// An index into devices(), "gpu", "cpu", or a part of a device's name, vendor or platform in
  /// any letter case. If empty, $KERF_DEVICE; if that is too, the best device, GPUs first.
  std::string device;

  /// The most bytes of device and pinned memory that kerf may hold. 0: what the device has.
  std::uint64_t memory_limit = 0;

  /// How long one launch may keep the device from other work, such as drawing. 0: no limit.
  std::chrono::duration<double> launch_budget = std::chrono::milliseconds(100);

  /// Items in one launch. 0: kerf chooses. Answers do not depend on it.
  std::uint64_t chunk = 0;

  /// Work-items in a group, cut down to what a kernel allows. 0: kerf chooses. Answers do not
  /// depend on it.
  std::size_t group_size = 0;

  /// Where compiled kernels and the results of tune() are kept. Unset: $KERF_CACHE_DIR, or else
  /// "kerf" in the user's cache folder. Empty: nowhere. On Windows it is UTF-8.
  std::optional<std::string> cache_directory;

  /// Records every launch and copy for Context::trace() and take_profile().
  bool trace = false;

  /// The least important messages to log.
  LogLevel log_level = LogLevel::warning;

  /// Receives the messages, one at a time, from any thread. It must not use the context. If empty,
  /// they go to standard error.
  std::function<void(LogLevel, std::string_view)> log;

  /// Called between the launches and batches of a long call, on the thread that runs it, and then
  /// once more when it is complete. It must not use the context. What it throws ends the call.
  std::function<void(const Progress&)> progress;

  /// Keep a copy to cancel the context's calls with.
  CancelToken cancel;
};

/// What a context has used since it was created.
struct Usage {
  std::uint64_t bytes_in_use = 0;  ///< Device and pinned memory of live objects and arrays.
  std::uint64_t bytes_held = 0;    ///< The same, plus what is pooled for reuse.
  std::uint64_t peak_bytes_held = 0;
  std::uint64_t allocations = 0;  ///< Buffers obtained from the driver.
  std::uint64_t programs_compiled = 0;
  std::uint64_t programs_from_cache = 0;
  std::uint64_t launches = 0;
};

/// One device, with its compiled kernels and its memory. Copies refer to the same context, and
/// objects made from it keep it alive. Calls from several threads run one at a time, except that a
/// short one, such as a pick, runs between the launches of a long one.
class KERF_API Context {
 public:
  Context();
  explicit Context(const ContextOptions& options);

  [[nodiscard]] const DeviceInfo& device() const noexcept;
  [[nodiscard]] Usage usage() const;

  /// Compiles on a thread of its own all the programs that these operations may need, in their
  /// order, and keeps them in the context and the cache. The names are those of tune(), such as
  /// "closest_hits"; none means all. Other calls go on meanwhile.
  Pending precompile(const std::vector<std::string>& operations = {}) const;

  /// Lets short calls go ahead of earlier asynchronous queries, though not of updates. You must
  /// then wait for a query's Pending before you use its results or change its inputs.
  void allow_overtaking(bool allowed = true);

  /// Gives pooled memory back to the driver and the system.
  void trim();

  /// The launches and copies so far, as JSON in the Chrome trace format. It has no events unless
  /// ContextOptions::trace is set.
  [[nodiscard]] std::string trace() const;

 private:
  friend struct detail::Access;

  Context(const detail::Access& key, std::shared_ptr<detail::Runtime> runtime);

  std::shared_ptr<detail::Runtime> runtime_;
};

}  // namespace kerf
