#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "runtime/call.hpp"

namespace kerf::detail {

/// Runs `work` in a Call and finishes it. If memory runs out, which the driver may report long
/// before the memory limit does, it frees the pool and starts `work` over with less
/// Call::available(), and so with smaller batches. If that fails too, it frees the spare buffers
/// and goes through the same tries. After that, the first error stands.
///
/// `work` must give the same result when it is repeated after stopping anywhere.
void run_call(Runtime& runtime, std::string_view operation, const std::function<void(Call&)>& work);

/// A query of at most so many items, or a copy of at most so many bytes, is a short call.
inline constexpr std::uint64_t short_call_items = 1024;
inline constexpr std::uint64_t short_call_bytes = 1 << 20;

/// run_call(), but if the call `is_short`, it may cut in between the launches of another. `work`
/// must then change nothing that a paused call may be using. It lets the paused call go on
/// until `is_ready()`, and to its end if memory is short.
void run_short_call(Runtime& runtime, std::string_view operation, bool is_short,
                    const std::function<void(Call&)>& work,
                    const std::function<bool()>& is_ready = {});

/// Holds a buffer that only makes queries quicker. Before a later call fails for lack of memory,
/// run_call() empties it.
std::shared_ptr<Buffer> keep_as_spare(Call& call, Buffer buffer);
std::uint64_t spare_bytes(const Call& call);

/// Empties them all now. Returns false if there were none.
bool free_spares(const Call& call);

/// Throws `out_of_memory` unless `bytes` are available, and the device allows a buffer of
/// `largest_buffer`. The message says how much `what` ("a height field of ...") needs.
void require_memory(const Call& call, std::string_view what, std::uint64_t bytes,
                    std::uint64_t largest_buffer);

}  // namespace kerf::detail
