#pragma once

#include <functional>
#include <string_view>

#include "runtime/call.hpp"

namespace kerf::detail {

/// Runs `work` in a Call and finishes it. If memory runs out, which the driver may report long
/// before the memory limit does, it frees the pool and starts `work` over with less
/// Call::available(), and so with smaller batches. If that fails too, the first error stands.
///
/// `work` must give the same result when it is repeated after stopping anywhere.
void run_call(Runtime& runtime, std::string_view operation, const std::function<void(Call&)>& work);

/// Throws `out_of_memory` unless `bytes` are available, and the device allows a buffer of
/// `largest_buffer`. The message says how much `what` ("a height field of ...") needs.
void require_memory(const Call& call, std::string_view what, std::uint64_t bytes,
                    std::uint64_t largest_buffer);

}  // namespace kerf::detail
