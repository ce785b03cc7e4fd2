#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "runtime/kernel.hpp"
#include "runtime/programs/program_store.hpp"
#include "runtime/tuning/chunk_sizer.hpp"

namespace kerf::detail {

struct CompiledKernel {
  cl::Kernel handle;
  std::uint32_t group_size = 0;     ///< GROUP_SIZE in its program.
  std::uint32_t largest_group = 0;  ///< For a tile kernel, its only group size.
  cl_uint parameters = 0;
  ChunkSizer sizer{};
  std::uint64_t timed_in_call = 0;  ///< The number of the call that last timed it.
};

/// The kernels of one Runtime, for the call whose turn it is.
class Programs {
 public:
  Programs(const Device& device, std::shared_ptr<ProgramStore> store)
      : device_(device), store_(std::move(store)) {}

  /// The kernel, from a program whose GROUP_SIZE is `group_size`. For a tile kernel that is halved
  /// until the device can run every tile kernel of the program. See LaunchShape for `registers`.
  CompiledKernel& get(const Kernel& kernel, std::uint32_t group_size, std::uint32_t registers);

  [[nodiscard]] const std::shared_ptr<ProgramStore>& store() const { return store_; }

 private:
  [[nodiscard]] std::uint32_t largest_group(const cl::Kernel& kernel) const;
  [[nodiscard]] bool tiles_fit(cl::Program& program) const;

  const Device& device_;
  std::shared_ptr<ProgramStore> store_;
  // By name, group size, registers, file, variant and whether it is portable. Every launch looks
  // its kernel up here.
  using KernelKey =
      std::tuple<std::string_view, std::uint32_t, std::uint32_t, std::string_view, Variant, bool>;
  std::map<KernelKey, CompiledKernel> kernels_;
};

}  // namespace kerf::detail
