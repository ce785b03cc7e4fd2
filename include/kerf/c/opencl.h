#pragma once

#include "kerf/c/array.h"

#ifdef __cplusplus
extern "C" {
#endif

// What cl_context, cl_mem and so on point to. The application includes OpenCL's headers itself.
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_mem;

typedef struct kerf_opencl_handles {
  struct _cl_context* context;
  struct _cl_command_queue* queue;  ///< Optional. Each call starts after the commands in it.
  struct _cl_device_id* device;     ///< Null: the queue's, or else the context's only one.
} kerf_opencl_handles;

/// Creates a kerf context inside the application's OpenCL context. It retains the handles.
KERF_API kerf_status kerf_opencl_adopt(kerf_opencl_handles host,
                                       const kerf_context_options* options, kerf_context** context,
                                       kerf_error* error);

/// The OpenCL handles of any kerf context. They are not retained.
KERF_API kerf_status kerf_opencl_get_handles(const kerf_context* context,
                                             kerf_opencl_handles* handles, kerf_error* error);

/// Makes `buffer` the storage of a device array, which retains it, has as many items as fit, and
/// never grows beyond them.
KERF_API kerf_status kerf_opencl_attach(kerf_array* array, struct _cl_mem* buffer,
                                        kerf_error* error);

/// The buffer that holds a device array, from offset 0, not retained; null if it has no storage
/// yet.
KERF_API kerf_status kerf_opencl_buffer(const kerf_array* array, struct _cl_mem** buffer,
                                        kerf_error* error);

/// Waits for `events`. As an asynchronous call, it holds back the context's later calls.
KERF_API kerf_status kerf_opencl_wait_for(const kerf_context* context,
                                          struct _cl_event* const* events, size_t count,
                                          kerf_pending** pending, kerf_error* error);

/// An event that completes once the calls made so far have ended. The caller releases it.
KERF_API kerf_status kerf_opencl_signal_event(const kerf_context* context, struct _cl_event** event,
                                              kerf_error* error);

#ifdef __cplusplus
}
#endif
