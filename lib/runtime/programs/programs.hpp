#pragma once

#include <atomic>
#include <map>
#include <string>
#include <tuple>

#include "kerf/profile.hpp"
#include "runtime/cache_files.hpp"
#include "runtime/device.hpp"
#include "runtime/kernel.hpp"
#include "runtime/programs/binary_cache.hpp"
#include "runtime/trace/markers.hpp"
#include "runtime/tuning/chunk_sizer.hpp"

namespace kerf::detail {

struct CompiledKernel {
  cl::Kernel handle;
  std::size_t largest_group = 0;  ///< For a tile kernel, its only group size.
  cl_uint parameters = 0;
  ChunkSizer sizer{};
  std::uint64_t timed_in_call = 0;  ///< The number of the call that last timed it.
};

/// Compiles each program on its first use.
class Programs {
 public:
  Programs(const Device& device, const cl::Context& context, const ContextOptions& options,
           const Log& log, const Markers& markers)
      : device_(device),
        context_(context),
        log_(log),
        markers_(markers),
        cache_(cache_folder(options), log) {
    set_portable(environment("KERF_PORTABLE") == "1");
  }

  /// The kernel, from a program whose GROUP_SIZE is `group_size`. See LaunchShape for `registers`.
  CompiledKernel& get(const Kernel& kernel, std::size_t group_size, std::uint32_t registers);

  /// Makes `text` available as a file below cl/, in place of an embedded one of that name.
  void add_source(const std::string& name, std::string text) { added_[name] = std::move(text); }

  /// Whether later kernels do without inline PTX, as on other vendors' devices.
  void set_portable(bool portable) { ptx_ = device_.nvidia && !portable; }

  /// For compiled_programs().
  [[nodiscard]] std::vector<CompiledProgram> describe() const;

  [[nodiscard]] std::uint64_t compiled() const { return compiled_; }
  [[nodiscard]] std::uint64_t from_cache() const { return from_cache_; }

 private:
  struct Built {
    cl::Program handle;
    std::string file;
    std::string options;
    bool from_cache = false;
  };

  [[nodiscard]] std::string_view source_of(std::string_view name) const;
  void expand(std::string_view name, std::vector<std::string>& seen, std::string& out) const;
  [[nodiscard]] std::string expanded(std::string_view file) const;
  Built build(std::string_view file, const std::string& defines);
  [[nodiscard]] cl::Program compile(std::string_view file, const std::string& source,
                                    const std::string& options) const;
  [[nodiscard]] cl::Program load(const std::string& key, const std::string& options) const;

  const Device& device_;
  const cl::Context& context_;
  const Log& log_;
  const Markers& markers_;
  BinaryCache cache_;
  bool ptx_ = false;
  std::map<std::string, std::string, std::less<>> added_;
  std::map<std::string, Built> programs_;
  // By name, group size, registers, file, variant and `ptx_`. Every launch looks its kernel up
  // here.
  using KernelKey =
      std::tuple<std::string_view, std::size_t, std::uint32_t, std::string_view, Variant, bool>;
  std::map<KernelKey, CompiledKernel> kernels_;
  std::atomic<std::uint64_t> compiled_ = 0;
  std::atomic<std::uint64_t> from_cache_ = 0;
};

}  // namespace kerf::detail
