#include "runtime/retry.hpp"

#include <exception>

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

}  // namespace

void run_call(Runtime& runtime, std::string_view operation,
              const std::function<void(Call&)>& work) {
  follow_host_queue(runtime);
  Call call(runtime, operation);
  const RationScope scope{runtime.memory};
  std::exception_ptr first;
  for (std::uint64_t ration = 1024 * mebibyte;; ration /= 16) {
    try {
      work(call);
      call.finish();
      return;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) throw;
      if (!first) first = std::current_exception();
      if (ration < mebibyte) std::rethrow_exception(first);
      call.log(LogLevel::info, fmt::format("{}; trying again with less", error.what()));
    }
    // Queued commands may report the same shortage again.
    if (call.queue_set().finish() != CL_SUCCESS) call.finish();
    runtime.memory.settle(call.queue_set(), true);
    runtime.memory.trim();
    runtime.memory.ration(ration);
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
