#pragma once

// For an application that uses OpenCL itself. This header includes none of OpenCL's, so the
// application keeps its own version of them and its own settings.

#include <cstddef>

#include "kerf/array.hpp"
#include "kerf/context.hpp"
#include "kerf/export.hpp"
#include "kerf/pending.hpp"

// NOLINTBEGIN(readability-identifier-naming): what cl_context, cl_mem and so on point to.
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_mem;
// NOLINTEND(readability-identifier-naming)

namespace kerf::opencl {

struct Handles {
  _cl_context* context = nullptr;

  /// Optional; in order or out of order. Each kerf call starts after the commands that were in this
  /// queue when the call was made.
  _cl_command_queue* queue = nullptr;

  /// Null: the queue's, or else the context's only one.
  _cl_device_id* device = nullptr;
};

/// Creates a kerf context inside the application's OpenCL context. It retains the handles.
/// `options.device` must be empty.
KERF_API Context adopt(const Handles& host, const ContextOptions& options = {});

/// The OpenCL handles of any context, not retained. There is a queue only if one was adopted.
KERF_API Handles handles(const Context& context);

/// Makes `buffer` the storage of a device array, which retains it and has as many items as fit.
/// The array never grows beyond them: a result that needs more is refused.
KERF_API void attach(UntypedArray& array, _cl_mem* buffer);

/// A new array with `buffer` attached.
template <class T>
Array<T> borrow(const Context& context, _cl_mem* buffer) {
  Array<T> array(context, Memory::device);
  attach(array, buffer);
  return array;
}

/// The buffer that holds a device array, from offset 0, not retained; null if it has no storage
/// yet. It is valid until the array grows or is destroyed.
KERF_API _cl_mem* buffer(const UntypedArray& array);

/// An asynchronous call that waits for `events`, and so holds back the context's later calls. It
/// retains the events, and fails if one of them does.
KERF_API Pending wait_for(const Context& context, _cl_event* const* events, std::size_t count);

/// An event that completes once the calls made so far have ended, successfully or not. The caller
/// releases it.
[[nodiscard]] KERF_API _cl_event* signal_event(const Context& context);

}  // namespace kerf::opencl
