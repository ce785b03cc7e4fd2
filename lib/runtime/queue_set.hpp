#pragma once

#include <array>
#include <vector>

#include "runtime/opencl.hpp"
#include "runtime/turns.hpp"

namespace kerf::detail {

enum class Queue { compute, upload, download };

/// The in-order command queues that one call at a time uses. They are empty between calls.
struct QueueSet {
  Turns turns;
  std::uint64_t calls = 0;  ///< How many have used it.
  std::array<cl::CommandQueue, 3> queues;
  std::array<bool, 3> used{};  ///< Whether a queue has had work since it was last finished.
  bool in_call = false;        ///< Guarded by the memory pool's mutex.

  cl::CommandQueue& use(Queue queue) {
    used.at(static_cast<std::size_t>(queue)) = true;
    return queues.at(static_cast<std::size_t>(queue));
  }

  /// Makes finish() report a failure of this command. clFinish need not do so, and AMD's does not.
  void watch(cl::Event event);

  /// Waits for every queue, and returns the first failure.
  cl_int finish() noexcept;

 private:
  void drop_finished() noexcept;

  std::vector<cl::Event> watched_;
  cl_int failure_ = CL_SUCCESS;  // Of a watched command, and not yet reported.
};

}  // namespace kerf::detail
