#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>

#include "kerf/profile.hpp"
#include "runtime/cache_files.hpp"
#include "runtime/device.hpp"
#include "runtime/programs/binary_cache.hpp"
#include "runtime/trace/markers.hpp"

namespace kerf::detail {

/// Compiles each program on its first use. Several threads may use it.
class ProgramStore {
 public:
  ProgramStore(const Device& device, const cl::Context& context, const ContextOptions& options,
               const Log& log, const Markers& markers)
      : device_(device),
        context_(context),
        log_(log),
        markers_(markers),
        cache_(cache_folder(options), log) {}

  /// The program of a file below cl/. If another thread is compiling it, this waits for that one.
  cl::Program get(std::string_view file, const std::string& defines, bool is_portable);

  /// Makes `text` available as a file below cl/, in place of an embedded one of that name.
  void add_source(const std::string& name, std::string text);

  /// For compiled_programs().
  [[nodiscard]] std::vector<CompiledProgram> describe();

  [[nodiscard]] std::uint64_t compiled() const { return compiled_; }
  [[nodiscard]] std::uint64_t from_cache() const { return from_cache_; }

  /// Whether later kernels do without inline PTX and votes.
  std::atomic<bool> portable = environment("KERF_PORTABLE") == "1";

 private:
  struct Built {
    std::mutex building;
    cl::Program handle;
    bool from_cache = false;
  };
  using Key = std::pair<std::string, std::string>;  // The file and the options.

  [[nodiscard]] std::string_view source_of(std::string_view name) const;
  void expand(std::string_view name, std::vector<std::string>& seen, std::string& out) const;
  [[nodiscard]] std::string expanded(std::string_view file);
  void build(std::string_view file, const std::string& options, Built& built);
  [[nodiscard]] cl::Program compile(std::string_view file, const std::string& source,
                                    const std::string& options) const;
  [[nodiscard]] cl::Program load(const std::string& key, const std::string& options) const;

  const Device& device_;
  const cl::Context& context_;
  const Log& log_;
  const Markers& markers_;
  BinaryCache cache_;
  std::mutex mutex_;  // For the two maps.
  std::map<std::string, std::string, std::less<>> added_;
  std::map<Key, Built> programs_;
  std::atomic<std::uint64_t> compiled_ = 0;
  std::atomic<std::uint64_t> from_cache_ = 0;
};

}  // namespace kerf::detail
