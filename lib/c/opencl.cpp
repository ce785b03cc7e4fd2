#include "kerf/opencl.hpp"

#include "c/handles.hpp"

namespace c = kerf::c;

kerf_status kerf_opencl_adopt(kerf_opencl_handles host, const kerf_context_options* options,
                              kerf_context** context, kerf_error* error) {
  return c::create(context, "context", error, [&] {
    const kerf::ContextOptions chosen = c::context_options(options);
    return kerf_context(kerf::opencl::adopt({host.context, host.queue, host.device}, chosen),
                        chosen.cancel);
  });
}

kerf_status kerf_opencl_get_handles(const kerf_context* context, kerf_opencl_handles* handles,
                                    kerf_error* error) {
  return c::guard(error, [&] {
    const kerf::opencl::Handles all = kerf::opencl::handles(c::context_of(context));
    c::required(handles, "handles") = {all.context, all.queue, all.device};
  });
}

kerf_status kerf_opencl_attach(kerf_array* array, _cl_mem* buffer, kerf_error* error) {
  return c::guard(error, [&] { kerf::opencl::attach(*c::required(array, "array").items, buffer); });
}

kerf_status kerf_opencl_buffer(const kerf_array* array, _cl_mem** buffer, kerf_error* error) {
  return c::guard(error, [&] {
    c::required(buffer, "buffer") = kerf::opencl::buffer(*c::required(array, "array").items);
  });
}

kerf_status kerf_opencl_wait_for(const kerf_context* context, _cl_event* const* events,
                                 size_t count, kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool /*later*/) {
    return kerf::opencl::wait_for(c::context_of(context), events, count);
  });
}

kerf_status kerf_opencl_signal_event(const kerf_context* context, _cl_event** event,
                                     kerf_error* error) {
  return c::guard(error, [&] {
    _cl_event*& made = c::required(event, "event");
    made = nullptr;
    made = kerf::opencl::signal_event(c::context_of(context));
  });
}
