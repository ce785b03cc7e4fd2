#pragma once

#include <array>
#include <mutex>

#include "runtime/opencl.hpp"

namespace kerf::detail {

enum class Queue { compute, upload, download };

/// The queues on which one call at a time runs. They are in order, and empty between calls.
struct Lane {
  std::mutex turn;
  std::array<cl::CommandQueue, 3> queues;
  std::array<bool, 3> used{};  ///< Whether a queue has had work since it was last finished.
  bool in_call = false;        ///< Guarded by the memory pool's mutex.

  cl::CommandQueue& use(Queue queue) {
    used.at(static_cast<std::size_t>(queue)) = true;
    return queues.at(static_cast<std::size_t>(queue));
  }

  /// Waits for every queue, and returns the first failure.
  cl_int finish() noexcept {
    cl_int result = CL_SUCCESS;
    for (std::size_t i = 0; i < queues.size(); ++i) {
      if (!used[i]) continue;
      const cl_int status = queues[i].finish();
      used[i] = status != CL_SUCCESS;
      if (result == CL_SUCCESS) result = status;
    }
    return result;
  }
};

}  // namespace kerf::detail
