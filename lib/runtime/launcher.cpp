#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/arithmetic.hpp"
#include "runtime/commands.hpp"
#include "runtime/fail.hpp"
#include "runtime/tuning/shuffle.hpp"

namespace kerf::detail {
namespace {

// Some devices refuse 2^32 work-items or more. Kernels may also count a launch's items and
// work-items together in 32 bits.
constexpr std::uint64_t most_work_items = std::uint64_t{1} << 30;

// With this many work-items, a core stays busy until nearly the end of a launch.
constexpr std::uint64_t work_items_to_a_core = 4096;

// Few items of a traversal are spread over up to this many. See cl/tree/next_turn.h.
constexpr std::uint64_t spread_to_a_core = 512;

// RANGE in cl/common.h.
constexpr cl_uint range_parameters = 3;

// OpenCL keeps a kernel's arguments from one launch to the next, so it would not report missing
// ones.
void check_argument_count(const Kernel& kernel, const CompiledKernel& compiled,
                          std::span<const Argument> arguments) {
  std::size_t given = range_parameters;
  for (const Argument& argument : arguments) given += argument.kind == Argument::Kind::span ? 3 : 1;
  if (given != compiled.parameters) {
    fail(ErrorCode::build_failed, "{} in {} has {} parameters, but was given {} arguments",
         kernel.name, kernel.file, compiled.parameters, given);
  }
}

void set_arguments(cl::Kernel& kernel, std::span<const Argument> arguments, cl_mem counter) {
  cl_uint index = range_parameters;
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
    set(sizeof(cl_mem), argument.kind == Argument::Kind::counter ? &counter : &memory);
    if (argument.kind == Argument::Kind::span) {
      set(sizeof(span.at), &span.at);
      set(sizeof(span.step), &span.step);
    }
  }
}

// What the trace says of a launch's arrays.
struct Footprint {
  std::uint64_t bytes = 0;
  std::uint64_t hash = 0;
};

Footprint footprint_of(std::span<const Argument> arguments, std::uint64_t call) {
  Footprint footprint{0, call};
  std::vector<std::pair<const Block*, std::uint64_t>> seen;
  for (const Argument& argument : arguments) {
    const Span& span = argument.span;
    const Block* block = span.buffer != nullptr ? span.buffer->block() : nullptr;
    const std::pair array(block, span.at);
    if (block == nullptr || std::ranges::find(seen, array) != seen.end()) continue;
    seen.push_back(array);
    const std::uint64_t whole = block->asked != 0 ? block->asked : block->size;
    footprint.bytes += span.item_bytes != 0 ? span.item_bytes * span.count : whole;
    for (const std::uint64_t part : {std::uint64_t{std::hash<const Block*>{}(block)}, span.at}) {
      footprint.hash = (std::rotl(footprint.hash, 29) + part) * 0x9E3779B97F4A7C15;
    }
  }
  return footprint;
}

// Queues ranges of one kernel, whose arguments are set.
struct Enqueuer {
  void operator()(std::uint64_t first, std::uint64_t end) {
    const std::uint64_t to_fill = call.cores() * work_items_to_a_core;
    const bool tiles = kernel.unit == Unit::tile;
    const std::uint64_t chunk = std::min(shape.chunk, most_work_items / (tiles ? shape.group : 1));
    while (first < end) {
      const std::uint64_t count = std::min(chunk, end - first);
      const std::uint64_t items =
          std::clamp<std::uint64_t>(count / to_fill, 1, shape.items != 0 ? shape.items : count);
      const std::uint64_t spread = std::clamp<std::uint64_t>(room / count, 1, call.tuning().wave());
      const cl::NDRange work_items(divide_up(count * spread, tiles ? 1 : shape.group * items) *
                                   shape.group);
      check(handle.setArg(0, cl_ulong{first}), "setting a kernel's range");
      check(handle.setArg(1, cl_ulong{first + count}), "setting a kernel's range");
      check(handle.setArg(2, Shuffle::of(shuffled, first, first + count)),
            "setting a kernel's range");
      enqueue(call, Queue::compute,
              {.name = kernel.name,
               .chunk = enqueues,
               .first = first,
               .count = count,
               .group = shape.group,
               .items = shape.items,
               .tuning_key = kernel.tuning_key(),
               .tiles = tiles,
               .bytes = footprint.bytes,
               .arrays = footprint.hash},
              [&](auto& commands, cl::Event* event) {
                return commands.enqueueNDRangeKernel(handle, cl::NullRange, work_items,
                                                     cl::NDRange(shape.group), nullptr, event);
              });
      ++call.runtime().launches;
      // Drivers queue without limit, at a cost in host memory for each command.
      if (++enqueues % 1024 == 0) call.finish();
      first += count;
    }
  }

  Call& call;
  const Kernel& kernel;
  const LaunchShape& shape;
  cl::Kernel& handle;
  std::uint64_t room = 0;      // The work-items that few items may be spread over.
  std::uint64_t shuffled = 0;  // The size of the whole range, if it is to be shuffled.
  Footprint footprint{};
  std::uint64_t enqueues = 0;
};

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

void Call::launches_are_done() {
  backlog_ = 0;
  const Untimed last = std::exchange(untimed_, {});
  if (last.sizer == nullptr) return;
  // The time may include other launches. If so, this kernel's next launch, which will now be timed,
  // corrects the rate.
  const double seconds = seconds_since(last.queued);
  if (seconds > runtime_.tuning.budget()) last.sizer->record(last.count, seconds);
}

// Waits for the compute queue alone, so that copies on the other queues go on.
void Call::wait_for_launches() {
  check(queue_set_.use(Queue::compute).finish(), "running queued commands");
  launches_are_done();
}

// Steps are timed by the host's clock, around a wait. Events would need a profiling queue, which
// slows the short launches too.
void Call::launch(const Kernel& kernel, std::uint64_t count, std::span<const Argument> arguments) {
  if (count == 0) return;
  let_short_calls_in();
  stop_if_cancelled();
  LaunchShape shape = runtime_.tuning.shape(kernel);
  CompiledKernel& compiled =
      runtime_.programs.get(kernel, runtime_.tuning.tile_group(kernel), shape.registers);
  shape.group = std::min(shape.group, compiled.largest_group);
  if (kernel.largest_group < 256) shape.group = std::min(shape.group, compiled.group_size);
  check_argument_count(kernel, compiled, arguments);
  set_arguments(compiled.handle, arguments, runtime_.turn_counter());
  Enqueuer enqueue_range{*this, kernel, shape, compiled.handle};
  if (device().kind != DeviceKind::cpu &&
      std::ranges::count(arguments, Argument::Kind::counter, &Argument::kind) != 0) {
    enqueue_range.room = cores() * spread_to_a_core;
  }
  if (runtime_.tracing) enqueue_range.footprint = footprint_of(arguments, number_);
  const Marker marker(runtime_.markers, kernel.name);

  ChunkSizer& sizer = compiled.sizer;
  const ChunkLimits limits = runtime_.tuning.chunk_limits(kernel, shape.group);
  const bool search = kernel.work == Work::uneven;
  // The speed of uneven work depends on its data. Items may differ from the last launch's, such as
  // a picture's from its sky's. The tiles of one call are alike.
  const bool alike = kernel.unit == Unit::tile || kernel.sampling == Sampling::rest;
  if (!search || !alike || compiled.timed_in_call != number_) sizer.distrust();
  if ((kernel.sampling != Sampling::sample || limits.budget == 0) &&
      sizer.is_short(limits, count)) {
    enqueue_range(0, count);
    if (search && limits.budget != 0) untimed_ = {&sizer, count, Clock::now()};
    backlog_ += sizer.expected(count);
    if (backlog_ > limits.budget) {
      wait_for_launches();
      checkpoint();
    }
    return;
  }

  // For progress, a traversal is most of its operation; any other kernel is one stage of dozens.
  const ProgressScope scope(advance_, search ? 0.9 : 0.05);
  if (search && sizer.step(limits, count) < count) enqueue_range.shuffled = count;
  wait_for_launches();
  for (std::uint64_t first = 0; first < count;) {
    const std::uint64_t step =
        std::min(runtime_.tuning.whole_chunks(sizer.step(limits, count - first)), count - first);
    const Clock::time_point start = Clock::now();
    enqueue_range(first, first + step);
    wait_for_launches();
    sizer.record(step, seconds_since(start));
    first += step;
    scope.reach(static_cast<double>(first) / static_cast<double>(count));
    // A short call may launch the same kernel meanwhile.
    const ChunkSizer own_sizer = sizer;
    const std::uint64_t calls = queue_set_.calls;
    checkpoint();
    sizer = own_sizer;
    compiled.timed_in_call = number_;
    if (queue_set_.calls != calls) {
      set_arguments(compiled.handle, arguments, runtime_.turn_counter());
    }
  }
}

}  // namespace kerf::detail
