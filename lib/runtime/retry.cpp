#include "runtime/retry.hpp"

#include <exception>
#include <utility>

#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"
#include "runtime/host_queue.hpp"
#include "runtime/runtime.hpp"

namespace kerf::detail {

namespace {

struct RationScope {
  MemoryPool& memory;
  ~RationScope() { memory.ration(0); }
};

constexpr std::uint64_t first_ration = 1024 * mebibyte;

void run_with_retries(Call& call, const std::function<void(Call&)>& work) {
  Runtime& runtime = call.runtime();
  const RationScope scope{runtime.memory};
  std::exception_ptr first;
  bool freed_spares = false;
  for (std::uint64_t ration = first_ration;; ration /= 16) {
    try {
      work(call);
      call.finish();
      return;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) throw;
      if (!first) first = std::current_exception();
      if (ration < mebibyte) {
        if (std::exchange(freed_spares, true) || !free_spares(call)) std::rethrow_exception(first);
        ration = first_ration;
      }
      call.log(LogLevel::info, fmt::format("{}; trying again with less", error.what()));
    }
    // Queued commands may report the same shortage again.
    if (call.queue_set().finish() != CL_SUCCESS) call.finish();
    runtime.memory.settle(call.queue_set(), true);
    runtime.memory.trim();
    runtime.memory.ration(ration);
  }
}

}  // namespace

std::uint64_t spare_bytes(const Call& call) {
  std::uint64_t bytes = 0;
  for (const std::weak_ptr<Buffer>& spare : call.runtime().spares) {
    if (const std::shared_ptr<Buffer> held = spare.lock()) bytes += held->size();
  }
  return bytes;
}

bool free_spares(const Call& call) {
  const std::uint64_t bytes = spare_bytes(call);
  if (bytes == 0) return false;
  for (const std::weak_ptr<Buffer>& spare : std::exchange(call.runtime().spares, {})) {
    if (const std::shared_ptr<Buffer> held = spare.lock()) *held = {};
  }
  call.log(LogLevel::info, fmt::format("{} bytes of spare trees were freed to make room", bytes));
  return true;
}

std::shared_ptr<Buffer> keep_as_spare(Call& call, Buffer buffer) {
  auto held = std::make_shared<Buffer>(std::move(buffer));
  if (!*held) return held;
  std::vector<std::weak_ptr<Buffer>>& spares = call.runtime().spares;
  // Pruning only before the vector grows keeps many meshes from taking quadratic time.
  if (spares.size() == spares.capacity())
    std::erase_if(spares, std::mem_fn(&std::weak_ptr<Buffer>::expired));
  spares.push_back(held);
  return held;
}

void run_call(Runtime& runtime, std::string_view operation,
              const std::function<void(Call&)>& work) {
  follow_host_queue(runtime);
  Call call(runtime, operation);
  run_with_retries(call, work);
}

void run_short_call(Runtime& runtime, std::string_view operation, bool is_short,
                    const std::function<void(Call&)>& work, const std::function<bool()>& is_ready) {
  if (!is_short) return run_call(runtime, operation, work);
  follow_host_queue(runtime);
  for (bool has_room = true;;) {
    Call call(runtime, operation, Call::Short{});
    if (!call.cuts_in()) return run_with_retries(call, work);
    if (!has_room || (is_ready && !is_ready())) continue;
    try {
      work(call);
      return call.finish();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) throw;
      has_room = false;  // Making room would take buffers from the paused call.
    }
  }
}

void require_memory(const Call& call, std::string_view what, std::uint64_t bytes,
                    std::uint64_t largest_buffer) {
  if (largest_buffer > call.device().largest_buffer) {
    fail(ErrorCode::out_of_memory, "{} needs a buffer of {} bytes, but the device's largest has {}",
         what, largest_buffer, call.device().largest_buffer);
  }
  const std::uint64_t available = call.runtime().memory.under_limit();
  if (bytes > available) {
    fail(ErrorCode::out_of_memory,
         "{} needs {} bytes of device memory, but the memory limit leaves {}", what, bytes,
         available);
  }
}

}  // namespace kerf::detail
