#include <algorithm>

#include "runtime/arithmetic.hpp"
#include "runtime/commands.hpp"

namespace kerf::detail {
namespace {

// Some devices refuse 2^32 work-items or more. Kernels may also count on fewer items than that.
constexpr std::uint64_t most_work_items = std::uint64_t{1} << 31;

// What keeps a compute unit busy until nearly the end of a launch.
constexpr std::uint64_t work_items_to_a_unit = 4096;

void set_arguments(cl::Kernel& kernel, std::span<const Argument> arguments) {
  cl_uint index = 2;  // After RANGE.
  const auto set = [&](std::size_t size, const void* value) {
    check(kernel.setArg(index++, size, value), "setting a kernel's argument");
  };
  for (const Argument& argument : arguments) {
    if (argument.kind == Argument::Kind::value) {
      set(argument.size, argument.value.data());
      continue;
    }
    const Span& span = argument.span;
    const Block* block = span.buffer != nullptr ? span.buffer->block() : nullptr;
    cl_mem memory = block != nullptr ? block->memory() : nullptr;
    set(sizeof(cl_mem), &memory);
    if (argument.kind == Argument::Kind::span) {
      set(sizeof(span.at), &span.at);
      set(sizeof(span.step), &span.step);
    }
  }
}

}  // namespace

void Call::launch(const Kernel& kernel, std::uint64_t count, std::span<const Argument> arguments) {
  if (count == 0) return;
  const LaunchShape shape = runtime_.tuning.shape(kernel);
  CompiledKernel& compiled = runtime_.programs.get(kernel, tile_group(kernel), shape.registers);
  const std::uint64_t group = std::min<std::uint64_t>(shape.group, compiled.largest_group);
  const std::uint64_t to_fill = std::max(device().compute_units, 1U) * work_items_to_a_unit;
  const std::uint64_t items =
      std::clamp<std::uint64_t>(std::min(count, shape.chunk) / to_fill, 1, shape.items);
  const std::uint64_t per_group = kernel.unit == Unit::tile ? 1 : group * items;
  const std::uint64_t chunk =
      std::min(shape.chunk, most_work_items / (kernel.unit == Unit::tile ? group : 1));
  set_arguments(compiled.handle, arguments);

  for (std::uint64_t first = 0, enqueues = 1; first < count; ++enqueues) {
    const std::uint64_t end = first + std::min(chunk, count - first);
    check(compiled.handle.setArg(0, cl_ulong{first}), "setting a kernel's range");
    check(compiled.handle.setArg(1, cl_ulong{end}), "setting a kernel's range");
    const cl::NDRange work_items(divide_up(end - first, per_group) * group);
    enqueue(*this, Queue::compute,
            {.name = kernel.name, .first = first, .count = end - first, .group = group},
            [&](auto& commands, cl::Event* event) {
              return commands.enqueueNDRangeKernel(compiled.handle, cl::NullRange, work_items,
                                                   cl::NDRange(group), nullptr, event);
            });
    ++runtime_.launches;
    // Drivers queue without limit, at a cost in host memory for each command.
    if (enqueues % 1024 == 0) finish();
    first = end;
  }
}

}  // namespace kerf::detail
