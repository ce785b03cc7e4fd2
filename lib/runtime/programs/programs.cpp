#include "runtime/programs/programs.hpp"

#include <algorithm>

#include "runtime/fail.hpp"

namespace kerf::detail {

// A kernel's registers can put this below the device's limit.
std::uint32_t Programs::largest_group(const cl::Kernel& kernel) const {
  cl_int status = CL_SUCCESS;
  const std::size_t own =
      kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_.handle, &status);
  check(status, "asking a kernel for its largest group");
  return static_cast<std::uint32_t>(std::min(own, device_.info.largest_group));
}

bool Programs::tiles_fit(cl::Program& program) const {
  std::vector<cl::Kernel> kernels;
  check(program.createKernels(&kernels), "creating a program's kernels");
  return std::ranges::all_of(kernels, [&](const cl::Kernel& kernel) {
    cl_int status = CL_SUCCESS;
    const auto required =
        kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device_.handle, &status);
    check(status, "asking a kernel for its group size");
    return required[0] <= largest_group(kernel);
  });
}

CompiledKernel& Programs::get(const Kernel& kernel, std::uint32_t group_size,
                              std::uint32_t registers) {
  const bool portable = store_->portable;
  const KernelKey key(kernel.name, group_size, registers, kernel.file, kernel.variant, portable);
  if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;

  std::string defines = kernel.variant.defines();
  if (registers != 0 && device_.nvidia)
    defines += fmt::format(" -cl-nv-maxrregcount={}", registers);
  cl::Program program;
  for (;; group_size /= 2) {
    program =
        store_->get(kernel.file, fmt::format("-DGROUP_SIZE={}{}", group_size, defines), portable);
    if (kernel.unit == Unit::item || group_size == 1 || tiles_fit(program)) break;
  }
  cl_int status = CL_SUCCESS;
  CompiledKernel compiled{cl::Kernel(program, std::string(kernel.name).c_str(), &status),
                          group_size, group_size};
  check(status, fmt::format("creating the kernel {}", kernel.name));
  compiled.parameters = compiled.handle.getInfo<CL_KERNEL_NUM_ARGS>(&status);
  check(status, "asking a kernel for its parameters");
  if (kernel.unit == Unit::item) compiled.largest_group = largest_group(compiled.handle);
  return kernels_[key] = std::move(compiled);
}

}  // namespace kerf::detail
