#include "runtime/call.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/commands.hpp"
#include "runtime/fail.hpp"
#include "runtime/host_process.hpp"

namespace kerf::detail {

void enqueue_upload(Call& call, Queue queue, const void* from, const Buffer& to,
                    std::uint64_t offset, std::uint64_t bytes, std::uint64_t batch) {
  if (bytes == 0) return;
  enqueue(call, queue, {.name = "upload", .chunk = batch, .bytes = bytes},
          [&](auto& commands, cl::Event* event) {
            return commands.enqueueWriteBuffer(to.block()->memory, CL_FALSE, offset, bytes, from,
                                               nullptr, event);
          });
}

void enqueue_download(Call& call, Queue queue, const Buffer& from, std::uint64_t offset, void* to,
                      std::uint64_t bytes, std::uint64_t batch) {
  if (bytes == 0) return;
  enqueue(call, queue, {.name = "download", .chunk = batch, .bytes = bytes},
          [&](auto& commands, cl::Event* event) {
            return commands.enqueueReadBuffer(from.block()->memory, CL_FALSE, offset, bytes, to,
                                              nullptr, event);
          });
}

cl::Event mark(Call& call, Queue queue) {
  cl::Event event;
  cl::CommandQueue& commands = call.queue_set().use(queue);
  check(commands.enqueueMarkerWithWaitList(nullptr, &event), "marking a queue");
  // Another queue may wait only for what has been flushed.
  check(commands.flush(), "flushing a queue");
  return event;
}

void order(Call& call, Queue earlier, Queue later) {
  if (earlier == later) return;
  const std::vector<cl::Event> events{mark(call, earlier)};
  check(call.queue_set().use(later).enqueueBarrierWithWaitList(&events), "ordering two queues");
}

void wait_for_earlier_calls(Runtime& runtime, std::string_view operation, Overtaking overtaking) {
  refuse_if_forked();
  if (runtime.reporting == std::this_thread::get_id()) {
    refuse("a progress callback cannot use its context, as {} would", operation);
  }
  runtime.caller.drain(runtime.allows_overtaking ? overtaking : Overtaking::never);
}

Call::Call(Runtime& runtime, std::string_view operation)
    : runtime_(runtime), queue_set_(runtime.main_queues), operation_(operation) {
  wait_for_earlier_calls(runtime, operation);
  queue_set_.turns.take();
  begin();
}

Call::Call(Runtime& runtime, std::string_view operation, Loading /*tag*/)
    : runtime_(runtime), queue_set_(runtime.loading_queues), operation_(operation) {
  queue_set_.turns.take();
  begin();
}

Call::Call(Runtime& runtime, std::string_view operation, Short /*tag*/)
    : runtime_(runtime), queue_set_(runtime.main_queues), operation_(operation) {
  wait_for_earlier_calls(runtime, operation, Overtaking::allowed);
  cuts_in_ = queue_set_.turns.take_or_borrow();
  begin();
}

void Call::begin() try {
  number_ = ++queue_set_.calls;
  runtime_.memory.settle(queue_set_, true);
  runtime_.markers.push(operation_);
} catch (...) {
  queue_set_.turns.give_back();
  throw;
}

Call::~Call() {
  queue_set_.finish();
  runtime_.memory.settle(queue_set_, false);
  runtime_.markers.pop();
  if (runtime_.tracing && &queue_set_ == &runtime_.main_queues) runtime_.trace.collect();
  try {
    if (reported_ >= 0 && std::uncaught_exceptions() == exceptions_) report(1);
  } catch (...) {
    // The call is complete, so there is nothing left to end.
  }
  queue_set_.turns.give_back();
}

// The queues are emptied first, so that each call hears of its own commands' failures alone.
void Call::let_short_calls_in() {
  if (cuts_in_ || !queue_set_.turns.is_wanted()) return;
  finish();
  queue_set_.turns.lend();
  runtime_.memory.settle(queue_set_, true);
}

void Call::stop_if_cancelled() const {
  if (runtime_.cancel.cancelled()) fail(ErrorCode::cancelled, "{} was cancelled", operation_);
}

void Call::report(double fraction) {
  reported_ = std::max(reported_, fraction);
  runtime_.reporting = std::this_thread::get_id();
  try {
    runtime_.progress({operation_, reported_});
  } catch (...) {
    runtime_.reporting = std::thread::id();
    throw;
  }
  runtime_.reporting = std::thread::id();
}

void Call::checkpoint() {
  constexpr double nearly_all = 0.999;
  if (runtime_.progress && !cuts_in_ && &queue_set_ == &runtime_.main_queues) {
    report(std::min(advance_.done, nearly_all));
  }
  let_short_calls_in();
  stop_if_cancelled();
}

const DeviceInfo& Call::device() const { return runtime_.device.info; }

std::uint32_t Call::cores() const { return runtime_.device.cores; }

bool Call::shares_memory() const { return runtime_.device.shares_memory; }

DeviceChoices& Call::choices() const { return runtime_.tuning.choices(); }

void Call::log(LogLevel level, std::string_view message) const {
  runtime_.log.write(level, message);
}

Workers& Call::copiers() const { return runtime_.copiers; }

std::shared_ptr<HostPool> Call::host_pool() const { return runtime_.host_pool; }

Buffer Call::allocate(std::uint64_t bytes) {
  return runtime_.memory.take(queue_set_, BlockKind::device, bytes, true);
}

Buffer Call::allocate_pinned(std::uint64_t bytes) {
  return runtime_.memory.take(queue_set_, BlockKind::pinned, bytes, false);
}

Buffer Call::allocate_for_array(std::uint64_t bytes, bool pinned) {
  return runtime_.memory.take(queue_set_, pinned ? BlockKind::pinned : BlockKind::device, bytes,
                              !pinned, true);
}

std::uint64_t Call::available() const { return runtime_.memory.available(); }

std::uint32_t Call::tile_group(const Kernel& kernel) const {
  const LaunchShape shape = runtime_.tuning.shape(kernel);
  return runtime_.programs.get(kernel, runtime_.tuning.tile_group(kernel), shape.registers)
      .group_size;
}

void Call::set_portable(bool portable) const { runtime_.programs.store()->portable = portable; }

// A kernel, since Oclgrind does not see clEnqueueFillBuffer as initialising memory.
void Call::fill(const Buffer& buffer, std::uint64_t count, std::uint32_t word) {
  launch({"runtime/copy.cl", "fill_words"}, count, {buffer, word});
}

void Call::copy(const Buffer& from, std::uint64_t from_offset, const Buffer& to,
                std::uint64_t to_offset, std::uint64_t bytes) {
  if (bytes == 0) return;
  enqueue(*this, Queue::compute, {.name = "copy", .bytes = bytes},
          [&](auto& commands, cl::Event* event) {
            return commands.enqueueCopyBuffer(from.block()->memory, to.block()->memory, from_offset,
                                              to_offset, bytes, nullptr, event);
          });
}

void Call::write(const Buffer& to, std::uint64_t offset, const void* from, std::uint64_t bytes) {
  if (bytes == 0) return;
  const Buffer staging = allocate_pinned(bytes);
  std::memcpy(staging.host(), from, bytes);
  enqueue_upload(*this, Queue::compute, staging.host(), to, offset, bytes);
  finish();
}

Buffer Call::read_pinned(const Buffer& from, std::uint64_t offset, std::uint64_t bytes) {
  Buffer staging = allocate_pinned(bytes);
  enqueue_download(*this, Queue::compute, from, offset, staging.host(), bytes);
  finish();
  return staging;
}

void Call::read(const Buffer& from, std::uint64_t offset, void* to, std::uint64_t bytes) {
  if (bytes != 0) std::memcpy(to, read_pinned(from, offset, bytes).host(), bytes);
}

void Call::finish() {
  check(queue_set_.finish(), "running queued commands");
  launches_are_done();
  runtime_.memory.settle(queue_set_, true);
}

Tuning& Call::tuning() const { return runtime_.tuning; }

const TuningFile& Call::tuning_file() const { return runtime_.tuning_file; }

std::vector<LaunchTime> Call::take_launch_times() const {
  std::vector<LaunchTime> times;
  for (const TraceEntry& entry : runtime_.trace.take()) {
    if (entry.group == 0) continue;
    times.push_back({entry.tuning_key, entry.tiles, static_cast<std::uint32_t>(entry.group),
                     entry.items, 1e-9 * static_cast<double>(entry.end - entry.start)});
  }
  return times;
}

void Call::add_source(const std::string& name, std::string text) const {
  runtime_.programs.store()->add_source(name, std::move(text));
}

}  // namespace kerf::detail
